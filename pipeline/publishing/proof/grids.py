"""Finds the grids on a page from its lines, and reads their digits by where they stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pipeline.model.layout import SYMBOLS, Layout, Role
from pipeline.publishing.proof.ink import Ink, Stroke, Word

_SMALLEST = 60  # A grid is wider than this many points.
_RECTANGLE = 5  # PDFium counts this many segments in a rectangle.
_NEAR = 3
_SYMBOLS = {text: symbol for n, symbol in enumerate(SYMBOLS, 1) for text in (symbol, str(n))}


Cell = tuple[int, int]  # A cell is a row and a column.


@dataclass(frozen=True)
class PrintedGrid:
    cells: str  # It has `.` for a blank, and `?` where a cell holds anything but one symbol.
    borders: frozenset[tuple[Cell, Cell]]  # These neighbours have a heavy line between them.
    shaded: frozenset[Cell]
    number: int | None  # It is read from the caption above the left corner.
    caption: list[str]  # These are the words just above the grid, from the left.
    notes: list[str]  # These are the words below it.
    pointer: str  # These words stand below its right corner.

    def has_boxes_of(self, layout: Layout) -> bool:
        return len(self.cells) == layout.cell_count and self.borders == _borders_of(layout)

    def has_shading_of(self, layout: Layout) -> bool:
        return self.shaded == {layout.positions[cell] for cell in layout.shaded}


@lru_cache(64)
def _borders_of(layout: Layout) -> set[tuple[Cell, Cell]]:
    """Returns the pairs of neighbouring cells that are in different boxes."""
    boxes = [{layout.positions[c] for c in u.cells} for u in layout.units if u.role is Role.BOX]
    return {
        ((row, column), neighbour)
        for row, column in layout.positions
        for neighbour in ((row, column + 1), (row + 1, column))
        if neighbour in layout.cell_at
        and not any((row, column) in box and neighbour in box for box in boxes)
    }


def read_grids(ink: Ink) -> list[PrintedGrid]:
    frames = [
        stroke
        for stroke in ink.strokes
        if stroke.segments == _RECTANGLE
        and stroke.right - stroke.left > _SMALLEST
        and abs((stroke.right - stroke.left) - (stroke.bottom - stroke.top)) < 0.5
    ]
    ruled = ((frame, _lines_within(ink, frame)) for frame in frames)
    return [_read(ink, frame, lines) for frame, lines in ruled if lines]


def _lines_within(ink: Ink, frame: Stroke) -> list[Stroke]:
    left, top = frame.left - _NEAR, frame.top - _NEAR
    right, bottom = frame.right + _NEAR, frame.bottom + _NEAR
    return [
        stroke
        for stroke in ink.strokes
        if left < stroke.left < stroke.right < right
        and top < stroke.top < stroke.bottom < bottom
        and stroke.segments == 2
    ]


def _borders(frame: Stroke, lines: list[Stroke], side: float) -> Iterator[tuple[Cell, Cell]]:
    """Yields the two cells on either side of each piece of a line as heavy as the frame."""
    for line in lines:
        if line.weight == frame.weight:
            x1, x2 = (round((x - frame.left) / side) for x in (line.left, line.right))
            y1, y2 = (round((y - frame.top) / side) for y in (line.top, line.bottom))
            yield from (((y1 - 1, column), (y1, column)) for column in range(x1, x2))
            yield from (((row, x1 - 1), (row, x1)) for row in range(y1, y2))


def _shaded(ink: Ink, frame: Stroke, side: float) -> Iterator[Cell]:
    for fill in ink.others:
        if frame.left <= fill.left < frame.right and frame.top <= fill.top < frame.bottom:
            yield round((fill.top - frame.top) / side), round((fill.left - frame.left) / side)


def _read(ink: Ink, frame: Stroke, lines: list[Stroke]) -> PrintedGrid:
    across = [line for line in lines if line.right - line.left > line.bottom - line.top]
    heights = sorted((line.top + line.bottom) / 2 for line in across)
    size = 2 + sum(lower - upper > _NEAR for upper, lower in pairwise(heights))
    left, top, right, bottom = frame[:4]
    scale, reach = size / (right - left), 3 * max(7, min(ink.sizes, default=0))
    cells = ["."] * size * size
    above: list[Word] = []
    below: list[Word] = []
    for word in ink.words:
        x = (word.left + word.right) / 2
        if not left < x < right:
            continue
        y = (word.top + word.bottom) / 2
        if top < y < bottom:
            cell = int((y - top) * scale) * size + int((x - left) * scale)
            cells[cell] = _SYMBOLS.get(word.text, "?") if cells[cell] == "." else "?"
        elif top - 2 * _NEAR - 2 < word.bottom < top + _NEAR:
            above.append(word)
        elif bottom - _NEAR < word.top < bottom + reach:
            below.append(word)
    at_right = [word for word in below if word.right > right - reach / 2]
    first = min(above, default=None)
    number = int(first.text) if first and re.fullmatch("[0-9]{1,9}", first.text) else None
    return PrintedGrid(
        "".join(cells),
        frozenset(_borders(frame, lines, 1 / scale)),
        frozenset(_shaded(ink, frame, 1 / scale)),
        number,
        [word.text for word in sorted(above)],
        [word.text for word in below],
        min(at_right, key=lambda word: word.top).text if at_right else "",
    )
