"""Turns the longer ways of writing a samurai into its 369 cells."""

from collections import Counter
from itertools import chain

from pipeline.formats.rules import Refused
from pipeline.kinds import SAMURAI

GRID_CELLS = 81

_LAYOUT = SAMURAI.layout
_ORDER = "top left", "top right", "centre", "bottom left", "bottom right"
_GRID_BY_GRID = list(chain.from_iterable(map(SAMURAI.cells_of_grids.__getitem__, _ORDER)))
SHARED_CELLS = [cell for cell, count in Counter(_GRID_BY_GRID).items() if count > 1]


def own_cells(text: str) -> str:
    """Takes the whole square with anything in its gaps, or the five grids in turn."""
    if len(text) == _LAYOUT.height * _LAYOUT.width:
        return "".join(text[row * _LAYOUT.width + column] for row, column in _LAYOUT.positions)
    if len(text) != len(_GRID_BY_GRID):
        return text
    symbols: dict[int, str] = {}
    for cell, symbol in zip(_GRID_BY_GRID, text, strict=True):
        if symbols.setdefault(cell, symbol) != symbol:
            raise Refused(f"two grids of the samurai disagree at {_LAYOUT.cell_name(cell)}")
    return "".join(symbols[cell] for cell in _LAYOUT.cells)
