"""Symmetries of the clue pattern."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache

from pipeline.errors import PressError
from pipeline.model.geometry import Geometry
from pipeline.model.grid import BLANK


class Symmetry(StrEnum):
    ROTATE180 = "rotate180"
    ROTATE90 = "rotate90"
    MIRROR = "mirror"
    DIAGONAL = "diagonal"
    NONE = "none"


# Where each symmetry sends a cell, given its row, its column and the index of the last line.
_MOVES: dict[Symmetry, Callable[[int, int, int], tuple[int, int]]] = {
    Symmetry.ROTATE180: lambda row, column, last: (last - row, last - column),
    Symmetry.ROTATE90: lambda row, column, last: (column, last - row),
    Symmetry.MIRROR: lambda row, column, last: (row, last - column),
    Symmetry.DIAGONAL: lambda row, column, last: (column, row),
    Symmetry.NONE: lambda row, column, last: (row, column),
}


@cache
def orbits(geometry: Geometry, symmetry: Symmetry) -> list[list[int]]:
    """The groups of cells that are all clues or all blank."""
    size, found = geometry.size, []
    for start in geometry.cells:
        orbit: list[int] = []
        cell = start
        while cell not in orbit:
            orbit.append(cell)
            row, column = _MOVES[symmetry](cell // size, cell % size, size - 1)
            cell = row * size + column
        if start == min(orbit):
            found.append(orbit)
    return found


def clue_counts(geometry: Geometry, symmetry: Symmetry) -> set[int]:
    """The numbers of clues that a pattern with the symmetry can have."""
    counts = {0}
    for orbit in orbits(geometry, symmetry):
        counts |= {count + len(orbit) for count in counts}
    return counts


def symmetry_of(geometry: Geometry, puzzle: str) -> Symmetry:
    """The strongest symmetry that a puzzle's clues have."""
    blanks = [symbol == BLANK for symbol in puzzle]
    return next(
        symmetry
        for symmetry in (Symmetry.ROTATE90, *Symmetry)
        if all(blanks[cell] == blanks[o[0]] for o in orbits(geometry, symmetry) for cell in o)
    )


def parse_symmetry(name: str) -> Symmetry:
    try:
        return Symmetry(name.strip().lower())
    except ValueError:
        raise PressError(
            f"Unknown symmetry {name!r}. Choose from: {', '.join(Symmetry)}."
        ) from None
