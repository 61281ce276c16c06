"""Turns a layout and a grid into lines, shades, cages and digits. Every rendering starts here.

Lengths are in cells, from the top left corner of the grid.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from pipeline.figures.cages import Outline, outlines_of
from pipeline.figures.elements import Digit
from pipeline.model.grid import BLANK
from pipeline.model.layout import Layout, Position, Role, label


class Weight(StrEnum):
    THIN = "thin"  # The line runs between cells of one box.
    HEAVY = "heavy"  # It runs between two boxes.
    OUTLINE = "outline"  # It runs along the outside of the grid.


class GridLine(NamedTuple):
    """A straight line along the sides of cells, which runs to the right or downward."""

    x1: int
    y1: int
    x2: int
    y2: int
    weight: Weight


@dataclass(frozen=True)
class Figure:
    height: int
    width: int
    cells: tuple[Position, ...]
    shaded: tuple[Position, ...]
    lines: tuple[GridLine, ...]
    digits: list[Digit]  # They are in reading order.
    has_wide_digits: bool  # It is true if some cells may hold a number from 10 to 16.
    has_regions: bool  # It is true if irregular regions take the place of the boxes.
    cages: tuple[Outline, ...]

    @property
    def has_gaps(self) -> bool:
        return len(self.cells) < self.height * self.width

    @property
    def has_cages_in_pieces(self) -> bool:
        return not all(outline.label.isdecimal() for outline in self.cages)


def figure_of(
    layout: Layout, puzzle: str, filled: str | None = None, *, numbers: bool = False
) -> Figure:
    """Builds the figure of a puzzle. `filled` is the same grid with some or all blanks filled in.

    With `numbers`, a large grid shows 10 to 16 in place of letters.
    """
    cells = zip(_digits(layout.shared, numbers), puzzle, filled or puzzle, strict=True)
    return Figure(
        height=layout.height,
        width=layout.width,
        cells=layout.positions,
        shaded=tuple(layout.positions[cell] for cell in layout.shaded),
        lines=_lines(layout if layout.regions else layout.shared),
        digits=[digit for own, clue, symbol in cells if (digit := own[clue + symbol])],
        has_wide_digits=numbers and layout.size > 9,
        has_regions=layout.regions is not None,
        cages=outlines_of(layout),
    )


class _DigitsOfCell(dict[str, Digit | None]):
    """Gives a cell's digit by its clue and its symbol, and makes each only once."""

    def __init__(self, position: Position, numbers: bool) -> None:
        self._position, self._numbers = position, numbers

    def __missing__(self, pair: str) -> Digit | None:
        clue, symbol = pair[0], pair[1]
        if symbol == BLANK:
            return self.setdefault(pair, None)
        text = label(symbol, True) if self._numbers else symbol
        return self.setdefault(pair, Digit(*self._position, text, clue != BLANK))


@lru_cache(16)
def _digits(layout: Layout, numbers: bool) -> list[_DigitsOfCell]:
    return [_DigitsOfCell(position, numbers) for position in layout.positions]


@lru_cache(64)
def _lines(layout: Layout) -> tuple[GridLine, ...]:
    """Finds the longest lines of each weight, working inward from the top left corner."""
    boxes = {
        position: [unit for unit in units if unit.role is Role.BOX]
        for position, units in zip(layout.positions, layout.units_of, strict=True)
    }

    def between(one: Position, other: Position) -> Weight | None:
        if one in boxes and other in boxes:
            return Weight.THIN if boxes[one] == boxes[other] else Weight.HEAVY
        return Weight.OUTLINE if one in boxes or other in boxes else None

    lines, span = [], range(max(layout.height, layout.width) + 1)
    for at in span:
        down = [between(Position(row, at - 1), Position(row, at)) for row in span]
        across = [between(Position(at - 1, column), Position(at, column)) for column in span]
        lines += [GridLine(at, start, at, end, weight) for start, end, weight in _runs(down)]
        lines += [GridLine(start, at, end, at, weight) for start, end, weight in _runs(across)]
    return tuple(lines)


def _runs(weights: list[Weight | None]) -> Iterator[tuple[int, int, Weight]]:
    start = 0
    for weight, run in groupby(weights):
        end = start + len(list(run))
        if weight:
            yield start, end, weight
        start = end
