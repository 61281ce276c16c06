"""Renders a puzzle's figure as the elements of a page, and draws the dots that show a level."""

from collections.abc import Iterator

from pipeline.figures.elements import BLACK, Box, Colour, Element, Face, Line, Shape, Text
from pipeline.figures.figure import Figure, GridLine, Weight
from pipeline.model.layout import Position
from pipeline.model.levels import Level
from pipeline.publishing.printers import LEAST_LINE
from pipeline.publishing.typography import DIGIT_HEIGHT, Typography

SHADE = 0.86
_DIGIT_SHARE, _NUMBER_SHARE = 0.68, 0.58  # Type is this share of a cell's side.


def cell_box(box: Box, figure: Figure, cell: Position) -> Box:
    """Finds where a cell lies when the figure is drawn in the box."""
    inner = box.inset(_heavy_line_width(box, figure) / 2)
    side = inner.width / figure.width
    return Box(inner.x + cell.column * side, inner.y + cell.row * side, side, side)


def grid(
    fonts: Typography, box: Box, figure: Figure, colour: Colour = BLACK, *, bold_clues: bool = False
) -> Iterator[Element]:
    """Draws a figure so that all its ink lies within the box."""
    yield from (Shape(cell_box(box, figure, cell), SHADE) for cell in figure.shaded)
    yield from _lines(box, figure, colour)
    inner = box.inset(_heavy_line_width(box, figure) / 2)
    side = inner.width / figure.width
    size = fonts.size(round((_NUMBER_SHARE if figure.has_wide_digits else _DIGIT_SHARE) * side, 1))
    left, top = inner.x + side / 2, inner.y + (side + DIGIT_HEIGHT * size) / 2
    # The clues come first, so that the PDF changes its font only once.
    for are_clues in (True, False):
        face: Face = "given" if are_clues and bold_clues else "digit"
        for row, column, text, is_clue in figure.digits:
            if is_clue == are_clues:
                yield Text(
                    left + column * side, top + row * side, text, size, face, "centre", colour
                )


def _lines(box: Box, figure: Figure, colour: Colour) -> Iterator[Element]:
    heavy = _heavy_line_width(box, figure)
    inner = box.inset(heavy / 2)
    side = inner.width / figure.width

    def drawn(line: GridLine, thickness: float) -> Line:
        """Scales a line. Its square ends close the corners."""
        x1, y1, x2, y2 = (at * side for at in line[:4])
        return Line(inner.x + x1, inner.y + y1, inner.x + x2, inner.y + y2, thickness, colour)

    for weight, thickness in ((Weight.THIN, LEAST_LINE), (Weight.HEAVY, heavy)):
        yield from (drawn(line, thickness) for line in figure.lines if line.weight is weight)
    if not figure.has_gaps:
        yield Shape(inner, weight=heavy, outline=colour)
    else:
        yield from (drawn(line, heavy) for line in figure.lines if line.weight is Weight.OUTLINE)


def pips(
    x: float, middle: float, side: float, level: Level, colour: Colour = BLACK
) -> Iterator[Element]:
    """Draws a dot for each of the seven levels, and fills those up to this level."""
    for index in range(len(Level)):
        box = Box(x + 1.45 * side * index, middle - side / 2, side, side)
        fill = colour if index <= list(Level).index(level) else None
        yield Shape(box.inset(LEAST_LINE / 2), fill, LEAST_LINE, colour, oval=True)


def pips_width(side: float) -> float:
    return side * (1.45 * (len(Level) - 1) + 1)


def _heavy_line_width(box: Box, figure: Figure) -> float:
    """Irregular regions must stand out more. A samurai has the lines of one of its grids."""
    if figure.has_regions:
        return round(min(3.6, max(2, box.width / 85)), 2)
    return round(min(3, max(1.6, box.width / (210 if figure.has_gaps else 105))), 2)
