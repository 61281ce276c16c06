"""Infers a puzzle's size from its text, and reads the symbols of large grids."""

from pipeline.kinds import CLASSIC, KINDS, SAMURAI
from pipeline.model.layout import SYMBOLS, Layout

# These square grids can be recognised by their size alone, as can a samurai.
SIZES = [KINDS[name].layout for name in ("9x9", "4x4", "6x6", "12x12", "16x16")]

_SAMURAI_LENGTHS = range(350, 445)  # It may be written with 369, 405 or 441 cells.
_NUMBERS = {str(number): symbol for number, symbol in enumerate(SYMBOLS, 1)}
_NUMBERS |= {f"0{number}": str(number) for number in range(10)}
_CAPITALS = str.maketrans("abcdefg", "ABCDEFG")


def size_near(text: str) -> Layout:
    """Returns the size that a puzzle was meant to have, even if cells are missing or added.

    A piece of a larger puzzle is not taken for a small one if it has digits that are too high.
    """
    for layout in SIZES:
        fits = layout.size >= 9 or set(text).isdisjoint(SYMBOLS[layout.size :])
        if fits and -2 * layout.size < len(text) - layout.cell_count <= 3:
            return layout
    return SAMURAI.layout if len(text) in _SAMURAI_LENGTHS else CLASSIC.layout


def as_symbol(cell: str) -> str:
    """Turns a cell's number into its symbol, such as 10 into A. Other text is left as it is."""
    return _NUMBERS.get(cell, cell)


def with_capitals(text: str, layout: Layout) -> str:
    return text.translate(_CAPITALS) if layout.size > 9 else text
