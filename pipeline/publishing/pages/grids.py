"""A grid's lines and digits, and the pips that show a level."""

from collections.abc import Iterator

from pipeline.figures.elements import BLACK, Box, Colour, Element, Face, Line, Shape, Text
from pipeline.model.geometry import Geometry, label
from pipeline.model.grid import BLANK
from pipeline.model.levels import Level
from pipeline.publishing.printers import LEAST_LINE
from pipeline.publishing.typography import DIGIT_HEIGHT, Typography

SHADE = 0.86
_DIGIT_SHARE, _NUMBER_SHARE = 0.68, 0.58  # of a cell's side


def cell_box(box: Box, geometry: Geometry, cell: int) -> Box:
    inner = box.inset(_heavy(box) / 2)
    side, (row, column) = inner.width / geometry.size, divmod(cell, geometry.size)
    return Box(inner.x + column * side, inner.y + row * side, side, side)


def grid(
    fonts: Typography,
    box: Box,
    geometry: Geometry,
    puzzle: str,
    solution: str | None = None,
    colour: Colour = BLACK,
    *,
    numbers: bool = False,
) -> Iterator[Element]:
    """All its ink lies within the box. With a solution, the givens are bold."""
    yield from (Shape(cell_box(box, geometry, cell), SHADE) for cell in geometry.diagonal_cells)
    heavy = _heavy(box)
    inner = box.inset(heavy / 2)
    side, lines = inner.width / geometry.size, range(1, geometry.size)
    for weight, is_heavy in ((LEAST_LINE, False), (heavy, True)):
        for line in lines:
            x, y = inner.x + line * side, inner.y + line * side
            if (line % geometry.box_width == 0) == is_heavy:
                yield Line(x, inner.y, x, inner.bottom, weight, colour)
            if (line % geometry.box_height == 0) == is_heavy:
                yield Line(inner.x, y, inner.right, y, weight, colour)
    yield Shape(inner, weight=heavy, outline=colour)

    size = fonts.size(
        round((_NUMBER_SHARE if numbers and geometry.size > 9 else _DIGIT_SHARE) * side, 1)
    )
    left, top = inner.x + side / 2, inner.y + (side + DIGIT_HEIGHT * size) / 2
    givens = [(cell, symbol) for cell, symbol in enumerate(puzzle) if symbol != BLANK]
    found = [(cell, symbol) for cell, symbol in enumerate(solution or "") if symbol != puzzle[cell]]
    groups: list[tuple[Face, list[tuple[int, str]]]]
    groups = [("given", givens), ("digit", found)] if solution else [("digit", givens)]
    for face, symbols in groups:
        for cell, symbol in symbols:
            row, column = divmod(cell, geometry.size)
            yield Text(
                left + column * side,
                top + row * side,
                label(symbol, numbers),
                size,
                face,
                "centre",
                colour,
            )


def pips(
    x: float, middle: float, side: float, level: Level, colour: Colour = BLACK
) -> Iterator[Element]:
    """Seven dots, filled up to the level."""
    for index in range(len(Level)):
        box = Box(x + 1.45 * side * index, middle - side / 2, side, side)
        fill = colour if index <= list(Level).index(level) else None
        yield Shape(box.inset(LEAST_LINE / 2), fill, LEAST_LINE, colour, oval=True)


def pips_width(side: float) -> float:
    return side * (1.45 * (len(Level) - 1) + 1)


def _heavy(box: Box) -> float:
    return round(min(3, max(1.6, box.width / 105)), 2)
