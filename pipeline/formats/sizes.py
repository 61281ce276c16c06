"""Infers a puzzle's size from its text, and reads the symbols of large grids."""

from pipeline.kinds import CLASSIC, KINDS
from pipeline.model.layout import SYMBOLS, Layout

# These kinds can be recognised by their size alone. Any other kind must be named.
SIZES = [KINDS[name].layout for name in ("9x9", "4x4", "6x6", "12x12", "16x16")]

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
    return CLASSIC.layout


def stated_kind(name: object, otherwise: Layout | None) -> Layout | None:
    """Returns the layout that the user gave or, failing that, the one that a record names."""
    kind = KINDS.get(str(name).strip().lower())
    return otherwise or (kind.layout if kind else None)


def as_symbol(cell: str) -> str:
    """Turns a cell's number into its symbol, such as 10 into A. Other text is left as it is."""
    return _NUMBERS.get(cell, cell)


def with_capitals(text: str, layout: Layout) -> str:
    return text.translate(_CAPITALS) if layout.size > 9 else text
