"""Draws an example's grid, with its rows and columns numbered and all that its text cites marked.

Pencil marks go in their cells if they all fit there. If they do not, the cells have only their
letters, and the marks are listed next to the grid.
"""

import math
from collections.abc import Iterator
from functools import cached_property

from pipeline.figures.elements import Box, Element, Point, Shape, Text, with_single_digits
from pipeline.figures.figure import figure_of
from pipeline.model.layout import SYMBOLS, Position
from pipeline.model.steps import Candidate
from pipeline.publishing.lessons import signs
from pipeline.publishing.lessons.example import Arrow, Example
from pipeline.publishing.lessons.signs import (
    BORDER,
    DARK,
    DARKER,
    LETTER_HEIGHT,
    LIGHT,
    Mark,
)
from pipeline.publishing.lessons.wording import Wording
from pipeline.publishing.pages.grids import cell_box, grid
from pipeline.publishing.printers import LEAST_LINE
from pipeline.publishing.typography import Typography

# A mark's type is at most this share of a cell, so that it cannot be taken for a placed digit.
_LARGEST_MARK, _LARGEST_CAGED_MARK = 0.4, 0.36
_ROW_GAP = 0.2  # Rows of marks are this many ems apart.
_PAD = 2.0  # An outline may reach this many points beyond the grid.
_RULER_GAP = 4  # The numbers of the lines stand this many points from it.
_BENDS = 0.3, -0.3, 0.5, -0.5, 0.75, -0.75


class Diagram:
    def __init__(
        self, fonts: Typography, wording: Wording, example: Example, cell: float, room: float
    ) -> None:
        """The cells have about the side `cell`, unless the width `room` is too little for that."""
        self._fonts, self._wording, self._example = fonts, wording, example
        board, ringed = example.board, example.ringed
        self._layout, digits = board.layout, list(board.grid)
        self._has_large_ring = bool(ringed and ringed.cell not in example.lettered)
        if ringed and self._has_large_ring:
            digits[ringed.cell] = SYMBOLS[ringed.digit - 1]
        self._figure = figure_of(board.layout, "".join(digits), numbers=wording.numbers)
        self._ruler_size = fonts.size(min(8, 0.3 * cell))
        across, size = self._layout.width, self._ruler_size
        self._left = fonts.width(str(across), size, "digit") + _RULER_GAP + 0.5
        self._top = signs.digit_height(fonts, size) + _RULER_GAP + 0.5
        # The numbers of the rows give way where they would make the cells too small for their type.
        if room - self._left - _PAD < across * min(cell, least_cell(fonts, example)):
            self._left = _PAD
        self._side = min(across * cell, room - self._left - _PAD)
        self._cell = cell_box(Box(0, 0, self._side, self._side), self._figure, Position(0, 0)).width
        self.width, self.height = (before + self._side + _PAD for before in (self._left, self._top))

    @property
    def listed(self) -> list[tuple[str, list[Mark]]]:
        """Gives the letter and the marks of each cell, if they must be listed next to the grid."""
        if self._mark_size:
            return []
        return [(letter, self._marks(cell, 0)) for cell, letter in self._wording.letters.items()]

    def drawn(self, x: float, y: float) -> Iterator[Element]:
        example, layout = self._example, self._layout
        place = Box(x + self._left, y + self._top, self._side, self._side)
        boxes = [cell_box(place, self._figure, position) for position in layout.positions]
        origin, outlined = cell_box(place, self._figure, Position(0, 0)), example.outlined
        if layout.shaded:  # Shading already shows a rule, so it cannot also point out units.
            outlined = outlined + example.shaded
        else:
            yield from (Shape(boxes[c], LIGHT) for c in sorted(set().union(*example.shaded)))
        ruled = list(with_single_digits(grid(self._fonts, place, self._figure)))
        own_shading = [each for each in ruled if isinstance(each, Shape) and not each.weight]
        yield from own_shading
        dark = DARKER if layout.shaded else DARK
        yield from (Shape(boxes[cell], dark, LEAST_LINE) for cell in sorted(example.dark))
        band = min(6.5, max(0.22 * self._cell + self._figure.has_regions, 4))
        for cells in outlined:
            positions = {layout.positions[cell] for cell in cells}
            yield from signs.outline(positions, origin, band, place.inset(-_PAD))
        tinted = example.dark.union(*([] if layout.shaded else example.shaded))
        for cell in (cell for cell in example.lettered if cell not in tinted):
            yield Shape(boxes[cell].inset(0.05 * self._cell), None, 0.1 * self._cell, BORDER)
        digits = [each for each in ruled if isinstance(each, Text)]
        yield from (e for e in ruled if not isinstance(e, Text) and e not in own_shading)
        weight = max(1.15, self._cell / 22)
        taken: list[Point] = []
        for each in example.arrows:
            taken += (points := self._route(each, boxes, weight, taken))
            yield from signs.arrow(points, weight, each.forces)
        if example.ringed and self._has_large_ring:
            yield self._large_ring(boxes[example.ringed.cell], digits)
        yield from digits
        for cell in self._shown if self._mark_size else self._wording.letters:
            yield from self._contents(cell, boxes[cell])
        yield from self._rulers(place, origin)

    @cached_property
    def _shown(self) -> list[int]:
        """Lists the cells that have marks or a letter in them, if there is room for the marks."""
        example, board = self._example, self._example.board
        if not example.has_marks:
            return []
        if digit := example.only_digit:
            return sorted({*board.places(board.layout.cells, digit), *example.lettered})
        return sorted({*example.lettered, *(cell for cell, _ in example.checked)})

    def _marks(self, cell: int, only_digit: int) -> list[Mark]:
        example = self._example
        marks = (Candidate(cell, digit) for digit in sorted(example.board.marks(cell)))
        return [
            Mark(
                self._wording.digit(each.digit),
                each in example.bold and each not in example.struck,
                each in example.struck,
                each == example.ringed,
            )
            for each in marks
            if only_digit in (0, each.digit)
        ]

    @cached_property
    def _mark_size(self) -> float | None:
        """Gives the largest type in which every cell's marks fit, if there is any."""
        least = self._fonts.size(0)
        most = round((_LARGEST_CAGED_MARK if self._figure.cages else _LARGEST_MARK) * self._cell, 1)
        sizes = [most - n / 2 for n in range(int(2 * (most - least)))] + [least] * (most >= least)
        for size in sizes:
            if all(self._rows(cell, size) is not None for cell in self._shown):
                return size
        return None

    @property
    def _letter_size(self) -> float:
        return self._fonts.size(round((0.26 if self._figure.cages else 0.33) * self._cell, 1))

    def _room(self, cell: int, box: Box) -> Box:
        """Gives the part of a cell that its marks may take, below any letter or sum."""
        inner = box.inset((0.16 if self._figure.cages else 0.08) * self._cell)
        if cell in self._example.lettered or self._figure.cages:
            return inner.below(inner.y + LETTER_HEIGHT * self._letter_size + 0.06 * self._cell)
        return inner

    def _gap(self, size: float) -> float:
        return size * (0.35 if self._figure.has_wide_digits else 0.1)

    def _rows(self, cell: int, size: float) -> list[list[Mark]] | None:
        """Shares a cell's marks evenly among as few rows as will hold them."""
        room = self._room(cell, Box(0, 0, self._cell, self._cell))
        marks, height = self._marks(cell, self._example.only_digit), self._height(size)
        for count in range(1, int((room.height + _ROW_GAP * size) / height) + 1):
            each = math.ceil(len(marks) / count) or 1
            rows = [marks[start : start + each] for start in range(0, len(marks), each)]
            if all(
                signs.width_of(self._fonts, r, size, self._gap(size)) <= room.width for r in rows
            ):
                return rows
        return None

    def _height(self, size: float) -> float:
        return signs.digit_height(self._fonts, size) + _ROW_GAP * size

    def _contents(self, cell: int, box: Box) -> Iterator[Element]:
        fonts, size, letter = self._fonts, self._mark_size, self._wording.letters.get(cell)
        if not size:
            size, depth = fonts.size(round(0.55 * self._cell, 1)), 0.5
            if self._figure.cages:
                size = fonts.size(round(0.42 * self._cell, 1))
                depth = max(0.58, 0.11 + (0.66 * fonts.size(0) + 0.58 * size) / self._cell)
            yield from signs.badge(letter or "", (box.centre, box.y + depth * box.height), size)
            return
        if letter and cell in self._example.lettered:
            inner = box.inset((0.18 if self._figure.cages else 0.11) * self._cell)
            baseline = inner.y + LETTER_HEIGHT * self._letter_size
            if self._figure.cages:
                yield Text(inner.right, baseline, letter, self._letter_size, "given", "right")
            else:
                yield Text(inner.x, baseline, letter, self._letter_size, "given")
        elif self._example.only_digit:
            size = min(size, fonts.size(round(0.26 * self._cell, 1)))
        room, rows = self._room(cell, box), self._rows(cell, size) or []
        for index, row in enumerate(rows):
            spare = room.width - signs.width_of(fonts, row, size, self._gap(size))
            gap = self._gap(size) + min(0.14 * size, spare / len(row))
            x = room.centre - signs.width_of(fonts, row, size, gap) / 2
            y = room.y + room.height / 2 + (index - (len(rows) - 1) / 2) * self._height(size)
            yield from signs.row_of_marks(fonts, row, (x, y), size, gap)

    def _large_ring(self, box: Box, texts: list[Text]) -> Shape:
        y = box.y + box.height / 2
        for text in texts:
            if (
                text.align == "centre"
                and box.x < text.x < box.right
                and box.y < text.baseline < box.bottom
            ):
                y = text.baseline - signs.digit_height(self._fonts, text.size) / 2
        radius = min((0.3 if self._figure.cages else 0.4) * box.width, box.bottom - y - 1)
        return signs.ring((box.centre, y), radius, max(1.2, box.width / 20))

    def _route(
        self, arrow: Arrow, boxes: list[Box], weight: float, taken: list[Point]
    ) -> list[Point]:
        """Chooses the bend that stays in the grid and crosses the least that is printed."""
        board, first, last = self._example.board, boxes[0], boxes[-1]
        busy = {cell: 1 for cell in board.layout.cells if board.digit(cell)}
        busy |= dict.fromkeys(self._shown, 3) | dict.fromkeys(self._example.lettered, 6)
        costs = {board.layout.positions[c]: n for c, n in busy.items() if c not in arrow[:2]}

        def spot(point: Point) -> tuple[int, ...]:
            return tuple(round(4 * at / self._cell) for at in point)

        spots = set(map(spot, taken))

        def cost(points: list[Point]) -> float:
            total = 0.3 * sum(map(math.dist, points, points[1:])) / weight
            for x, y in points:
                (row, down), (column, along) = (
                    divmod(at / self._cell, 1) for at in (y - first.y, x - first.x)
                )
                is_central = max(abs(down - 0.5), abs(along - 0.5)) < 0.35
                total += costs.get(Position(int(row), int(column)), 0) * is_central
                total += 2 * (spot((x, y)) in spots)
                margin = 2 * weight
                is_inside = first.x + margin < x < last.right - margin
                total += 100 * (not is_inside or not first.y + margin < y < last.bottom - margin)
            return total

        ends = boxes[arrow.start], boxes[arrow.end]
        distance = math.dist(ends[0][:2], ends[1][:2]) / self._cell
        if distance < 1.2:
            return signs.hop(*ends, bool(self._figure.cages))
        bends = (0.05,) if distance < 1.5 else (*_BENDS, 0.05)
        return min((signs.curve(*ends, bend, weight) for bend in bends), key=cost)

    def _rulers(self, place: Box, origin: Box) -> Iterator[Element]:
        size, side = self._ruler_size, origin.width
        gap, height = _RULER_GAP, signs.digit_height(self._fonts, size)
        for index in range(self._layout.width):
            number, along = str(index + 1), (index + 0.5) * side
            yield Text(origin.x + along, place.y - gap, number, size, "digit", "centre")
            if self._left > _PAD:
                yield Text(
                    place.x - gap, origin.y + along + height / 2, number, size, "digit", "right"
                )


def least_cell(fonts: Typography, example: Example) -> float:
    """Gives the side of the smallest cell that has room for its digit, and for any sum."""
    return fonts.size(0) * (2.04 if example.board.layout.cages else 1.45)
