"""Solves printed puzzles for the proof, as an exact cover on Python's long integers.

The kernel's two solvers both took part in making the puzzles, and the readable ones are too slow
for a thousand puzzles. Bit `cell * size + digit` of a set stands for putting that digit in that
cell.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from pipeline.model.layout import Layout


def solutions(layout: Layout, puzzle: str) -> list[str]:
    """Returns up to two solutions."""
    needs, rivals = _tables(layout)
    moves, made = (1 << len(rivals)) - 1, 0
    for cell, symbol in enumerate(puzzle):
        if symbol != ".":
            move = cell * layout.size + layout.symbols.index(symbol)
            if not moves >> move & 1:
                return []
            moves, made = moves & ~rivals[move], made | 1 << move
    return [_as_text(layout, cover) for cover in islice(_covers(needs, rivals, moves, made), 2)]


def _covers(needs: list[int], rivals: list[int], moves: int, made: int) -> Iterator[int]:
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
                return
        needs = unmet
        if made == before:
            break
    if not needs:
        yield made
        return
    options = min((need & moves for need in needs), key=int.bit_count)
    while options:
        move = options.bit_length() - 1
        options ^= 1 << move
        yield from _covers(needs, rivals, moves & ~rivals[move], made | 1 << move)


@lru_cache(64)
def _tables(layout: Layout) -> tuple[list[int], list[int]]:
    """Returns the sets of moves of which exactly one is made, and the moves that each excludes."""
    size, digits = layout.size, range(layout.size)
    groups = [
        [cell * size + digit for cell in unit.cells] for unit in layout.units for digit in digits
    ]
    groups += [[cell * size + digit for digit in digits] for cell in layout.cells]
    needs = [sum(1 << move for move in group) for group in groups]
    rivals = [0] * (layout.cell_count * size)
    for group, need in zip(groups, needs, strict=True):
        for move in group:
            rivals[move] |= need
    return needs, rivals


def _as_text(layout: Layout, made: int) -> str:
    size, mask = layout.size, (1 << layout.size) - 1
    return "".join(
        layout.symbols[(made >> cell * size & mask).bit_length() - 1] for cell in layout.cells
    )
