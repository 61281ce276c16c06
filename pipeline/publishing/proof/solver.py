"""Solves printed puzzles for the proof, as an exact cover on Python's long integers.

The kernel's two solvers both took part in making the puzzles, and the readable ones are too slow
for a thousand puzzles. The *move* `cell * size + digit` puts that digit in that
cell. A killer's sums rule out further moves, as `sums.py` describes.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from pipeline.model.layout import Layout
from pipeline.publishing.proof.exact_cover import ExactCover
from pipeline.publishing.proof.sums import Sum, sums_of, with_cages

_MOST_GUESSES = 10_000  # This limits the search of a killer, and takes some seconds.


class TooHard(Exception):
    """The search of a killer has used up its guesses."""


def solutions(layout: Layout, puzzle: str) -> list[str]:
    """Returns up to two solutions."""
    size, symbols = layout.size, layout.symbols
    clues = [at * size + symbols.index(symbol) for at, symbol in enumerate(puzzle) if symbol != "."]
    covers = _killer_covers(layout, clues) if layout.cages else _cover_of(layout).covers(clues)
    return ["".join([symbols[move % size] for move in sorted(each)]) for each in islice(covers, 2)]


def _killer_covers(layout: Layout, clues: list[int]) -> Iterator[list[int]]:
    """Here a set of moves is an integer with a bit for each."""
    needs, rivals = _tables(layout.shared)
    rivals = with_cages(rivals, layout.cages or ())
    moves, made = (1 << len(rivals)) - 1, 0
    for move in clues:
        if not moves >> move & 1:
            return
        moves, made = moves & ~rivals[move], made | 1 << move
    search = _KillerSearch(sums_of(layout, rivals), needs, rivals)
    yield from (list(_each(cover)) for cover in search.covers(needs, moves, made, -1))


def _forced(
    needs: list[int], rivals: list[int], moves: int, made: int
) -> tuple[list[int], int, int] | int:
    """Makes every forced move, and returns what is left, or else a need that cannot be met."""
    while True:
        unmet, before = [], made
        for need in needs:
            if need & made:
                continue
            options = need & moves
            if options.bit_count() > 1:
                unmet.append(need)
            elif options:
                moves, made = moves & ~rivals[options.bit_length() - 1], made | options
            else:
                return need
        needs = unmet
        if made == before:
            return needs, moves, made


class _KillerSearch:
    """It guesses in a cell that has few digits left, and that has often been at a dead end."""

    def __init__(self, sums: list[Sum], needs: list[int], rivals: list[int]) -> None:
        self._sums, self._rivals, self._guesses = sums, rivals, 0
        self._cells = needs[-81:]
        self._dead_ends = dict.fromkeys(needs, 1)

    def covers(self, needs: list[int], moves: int, made: int, seen: int) -> Iterator[int]:
        """The sums last looked when the moves in `seen` were possible. It is -1 at the start."""
        while moves | made != seen:
            changed, seen = -1 if seen < 0 else seen & ~(moves | made), moves | made
            for each in (each for each in self._sums if each.moves & changed):
                wrong = each.rules_out(moves | made)
                if wrong & made or not (moves | made) & each.moves & ~wrong:
                    for cell in each.cells:
                        self._dead_ends[self._cells[cell]] += 1
                    return
                moves &= ~wrong
            if isinstance(left := _forced(needs, self._rivals, moves, made), int):
                self._dead_ends[left] += 1
                return
            needs, moves, made = left
        if not needs:
            yield made
            return
        empty = (cell for cell in self._cells if not cell & made)
        cell = min(empty, key=lambda cell: (cell & moves).bit_count() / self._dead_ends[cell])
        for move in _each(cell & moves):
            self._guesses += 1
            if self._guesses > _MOST_GUESSES:
                raise TooHard
            yield from self.covers(needs, moves & ~self._rivals[move], made | 1 << move, seen)


def _each(moves: int) -> Iterator[int]:
    while moves:
        yield (move := moves.bit_length() - 1)
        moves ^= 1 << move


def _needs_of(layout: Layout) -> list[list[int]]:
    """Lists the groups of moves of which exactly one is made. Those of the cells come last."""
    size, digits = layout.size, range(layout.size)
    in_units = [[cell * size + d for cell in unit.cells] for unit in layout.units for d in digits]
    return in_units + [[cell * size + digit for digit in digits] for cell in layout.cells]


@lru_cache(16)
def _cover_of(layout: Layout) -> ExactCover:
    return ExactCover(_needs_of(layout))


@lru_cache(4)
def _tables(layout: Layout) -> tuple[list[int], list[int]]:
    """Returns the needs as sets, and the moves that each move excludes."""
    groups = _needs_of(layout)
    needs = [sum(1 << move for move in group) for group in groups]
    rivals = [0] * (layout.cell_count * layout.size)
    for group, need in zip(groups, needs, strict=True):
        for move in group:
            rivals[move] |= need
    return needs, rivals
