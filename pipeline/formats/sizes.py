"""Tells a puzzle's size from its text, and reads the symbols of large grids."""

from pipeline.model.geometry import CLASSIC, KINDS, SIZES, SYMBOLS, Geometry

_NUMBERS = {str(number): symbol for number, symbol in enumerate(SYMBOLS, 1)}
_NUMBERS |= {f"0{number}": str(number) for number in range(10)}
_CAPITALS = str.maketrans("abcdefg", "ABCDEFG")


def size_near(text: str) -> Geometry:
    """The size that a puzzle was meant to have, even with cells missing or added.

    A piece of a larger puzzle is not taken for a small one if it has digits that are too high.
    """
    for geometry in SIZES:
        fits = geometry.size >= 9 or set(text).isdisjoint(SYMBOLS[geometry.size :])
        if fits and -2 * geometry.size < len(text) - geometry.cell_count <= 3:
            return geometry
    return CLASSIC


def stated_kind(name: object, otherwise: Geometry | None) -> Geometry | None:
    """A record may name its own kind, as our exports do. The user's word comes first."""
    return otherwise or KINDS.get(str(name).strip().lower())


def as_symbol(cell: str) -> str:
    """One cell, in which a large grid may have a number from 10 to 16."""
    return _NUMBERS.get(cell, cell)


def with_capitals(text: str, geometry: Geometry) -> str:
    return text.translate(_CAPITALS) if geometry.size > 9 else text
