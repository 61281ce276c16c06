"""The proof's own solver: an exact cover on Python's long integers.

The kernel's two solvers both took part in making the puzzles, and the readable ones are too slow
for a thousand. Bit `cell * size + digit` of a set stands for putting that digit in that cell.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from pipeline.model.geometry import Geometry


def solutions(geometry: Geometry, puzzle: str) -> list[str]:
    """Up to two."""
    needs, rivals = _tables(geometry)
    moves, made = (1 << len(rivals)) - 1, 0
    for cell, symbol in enumerate(puzzle):
        if symbol != ".":
            move = cell * geometry.size + geometry.symbols.index(symbol)
            if not moves >> move & 1:
                return []
            moves, made = moves & ~rivals[move], made | 1 << move
    return [_as_text(geometry, cover) for cover in islice(_covers(needs, rivals, moves, made), 2)]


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


@cache
def _tables(geometry: Geometry) -> tuple[list[int], list[int]]:
    """The sets of moves of which exactly one is made, and for each move those that it excludes."""
    size, digits = geometry.size, range(geometry.size)
    groups = [
        [cell * size + digit for cell in unit.cells] for unit in geometry.units for digit in digits
    ]
    groups += [[cell * size + digit for digit in digits] for cell in geometry.cells]
    needs = [sum(1 << move for move in group) for group in groups]
    rivals = [0] * (geometry.cell_count * size)
    for group, need in zip(groups, needs, strict=True):
        for move in group:
            rivals[move] |= need
    return needs, rivals


def _as_text(geometry: Geometry, made: int) -> str:
    size, mask = geometry.size, (1 << geometry.size) - 1
    return "".join(
        geometry.symbols[(made >> cell * size & mask).bit_length() - 1] for cell in geometry.cells
    )
