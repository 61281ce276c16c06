"""Renders a puzzle's figure as the elements of a page."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pipeline.figures.cages import SUM_INSET, dashed_lines, sum_depth
from pipeline.figures.elements import (
    BLACK,
    MM,
    Box,
    Colour,
    Dashes,
    Digits,
    Element,
    Face,
    Line,
    Shape,
    Text,
)
from pipeline.figures.figure import Figure, GridLine, Weight, figure_of
from pipeline.kinds import layout_of
from pipeline.model.layout import Position
from pipeline.model.records import Puzzle
from pipeline.publishing.printers import LARGE_TYPE, LEAST_LINE
from pipeline.publishing.shapes import SHAPES, with_shapes
from pipeline.publishing.typography import Typography

SHADE = 0.86
_ANSWER_GREY = 0.55  # A shape has no bold, so those that a solver fills in are grey.
_CROWDED = 0.853  # Digits are so much smaller where a cell may hold two of them, or a sum.
_SHAPE_SHARE, _SUM_SHARE, _LARGE_SUM_SHARE = 0.72, 0.25, 0.35  # Type is this share of a cell.
_SHAPE_HEIGHT = 0.68  # A shape's middle is half this many ems above its baseline.
_LARGE_THIN_LINE, _LARGE_HEAVY_LINES = 1.25, 1.3  # These are a weight in points and a factor.
_TINY_CELL, _HEAVIEST = 12, 5.5  # These are in points.
_DASH_SHARE = 1 / 50  # A cage's line is this share of a cell's side, if the printer allows.


def least_caged_cell(least_type: float) -> float:
    """Gives the smallest cell that has room for a sum in that type, and for writing below it."""
    return (13 if least_type >= LARGE_TYPE else 9) * MM


def puzzle_grid(
    fonts: Typography, box: Box, puzzle: Puzzle, numbers: bool, shapes: bool = False
) -> Iterator[Element]:
    figure = figure_of(layout_of(puzzle), puzzle.puzzle, numbers=numbers)
    is_bold = fonts.is_large or fonts.theme.pages.bold_clues
    return grid(fonts, box, with_shapes(figure) if shapes else figure, bold_clues=is_bold)


def answer_grid(
    fonts: Typography, box: Box, puzzle: Puzzle, numbers: bool, shapes: bool = False
) -> Iterator[Element]:
    """Draws a solution. A killer's has no cages if its sums would crowd its digits."""
    layout, least = layout_of(puzzle), fonts.size(0)
    is_crowded = least >= LARGE_TYPE or box.width < layout.width * least_caged_cell(least)
    if layout.packed_cages and is_crowded:
        layout = layout.shared
    figure = figure_of(layout, puzzle.puzzle, puzzle.solution, numbers=numbers)
    return grid(fonts, box, with_shapes(figure) if shapes else figure, bold_clues=True)


def with_pale_lines(elements: Iterable[Element], colour: Colour) -> Iterator[Element]:
    """Recolours a grid's thin lines, which in black would crowd the digits of tiny cells."""
    for each in elements:
        if isinstance(each, Line | Dashes) and each.weight <= LEAST_LINE:
            each = each._replace(colour=colour)
        yield each


def cell_box(box: Box, figure: Figure, cell: Position) -> Box:
    """Finds where a cell lies when the figure is drawn in the box."""
    inner = _within_frame(box, figure)
    side = inner.width / figure.width
    return Box(inner.x + cell.column * side, inner.y + cell.row * side, side, side)


def grid(
    fonts: Typography, box: Box, figure: Figure, colour: Colour = BLACK, *, bold_clues: bool = False
) -> Iterator[Element]:
    """Draws a figure. Its ink lies within the box, but for what a theme adds to the frame."""
    yield from (Shape(cell_box(box, figure, cell), SHADE) for cell in figure.shaded)
    yield from _lines(fonts, box, figure, colour)
    inner = _within_frame(box, figure)
    side, height = inner.width / figure.width, fonts.digit_height
    share = fonts.theme.pages.digit_size / height
    share *= _CROWDED if figure.has_wide_digits or figure.cages else 1
    if has_shapes := bool(figure.digits) and figure.digits[0].text in SHAPES:
        share, height = _SHAPE_SHARE, _SHAPE_HEIGHT
    size = fonts.size(round(share * side, 1))
    left, top = inner.x + side / 2, inner.y + (side + height * size) / 2
    if figure.cages:
        sum_size = fonts.size(round(_SUM_SHARE * side, 1))
        # Small sums are bold. Large ones leave that to the clues, and push them down.
        is_large = sum_size > _LARGE_SUM_SHARE * side
        yield from _cages(inner, figure, sum_size, "plain" if is_large else "plain-bold", colour)
        bold_clues |= is_large
        top = max(top, inner.y + sum_depth(sum_size, side) + side / 25 + height * size)
    for are_clues in (True, False):
        face: Face = "given" if are_clues and bold_clues else "digit"
        ink = _ANSWER_GREY if has_shapes and not are_clues else colour
        if cells := [digit for digit in figure.digits if digit.is_clue is are_clues]:
            yield Digits(left, top, side, tuple(cells), size, "shape" if has_shapes else face, ink)


def _cages(
    inner: Box, figure: Figure, sum_size: float, face: Face, colour: Colour
) -> Iterator[Element]:
    side = inner.width / figure.width
    lines = dashed_lines(figure.cages, sum_size, side, inner.x, inner.y)
    yield Dashes(lines, max(LEAST_LINE, round(_DASH_SHARE * side, 2)), colour)
    left, top = inner.x + SUM_INSET * side, inner.y + sum_depth(sum_size, side)
    for outline in figure.cages:
        row, column = outline.corner
        x, y = left + column * side, top + row * side
        yield Text(x, y, outline.label, sum_size, face, "left", colour)


def _lines(fonts: Typography, box: Box, figure: Figure, colour: Colour) -> Iterator[Element]:
    style, inner = fonts.theme.pages, _within_frame(box, figure)
    side = inner.width / figure.width
    thin, heavy = LEAST_LINE, _heavy_line_width(box, figure)
    if side > _TINY_CELL:
        heavy *= style.box_lines
    if fonts.is_large and side > fonts.size(0):
        thin, heavy = _LARGE_THIN_LINE, heavy * _LARGE_HEAVY_LINES
    heavy = round(min(heavy, _HEAVIEST), 2)
    # A frame takes the place of the outline, unless the figure has gaps.
    lines = [each for each in figure.lines if each.weight is not Weight.OUTLINE]
    yield from _scaled(
        figure.lines if figure.has_gaps else tuple(lines), inner, side, thin, heavy, colour
    )
    if not figure.has_gaps:
        is_round = style.round_corners and not (figure.shaded or figure.cages)
        yield Shape(inner, weight=heavy, outline=colour, radius=is_round * min(side / 5, 9))


@lru_cache(64)
def _scaled(
    lines: tuple[GridLine, ...], inner: Box, side: float, thin: float, heavy: float, colour: Colour
) -> list[Line]:
    """Gives the thin lines first. A line's square ends close the corners."""
    x, y = inner[:2]
    return [
        Line(x + x1 * side, y + y1 * side, x + x2 * side, y + y2 * side, thickness, colour)
        for wanted, thickness in zip(Weight, (thin, heavy, heavy), strict=True)
        for x1, y1, x2, y2, weight in lines
        if weight is wanted
    ]


def _within_frame(box: Box, figure: Figure) -> Box:
    return box.inset(_heavy_line_width(box, figure) / 2)


def _heavy_line_width(box: Box, figure: Figure) -> float:
    """Irregular regions and small boxes must stand out more. A samurai has one grid's lines."""
    if figure.has_regions:
        return round(min(3.6, max(2, box.width / 85)), 2)
    if figure.width < 9:
        return round(min(4.2, max(2, box.width / 60)), 2)
    least = 1.4 if box.width < 9 * figure.width else 1.6
    return round(min(3, max(least, box.width / (210 if figure.has_gaps else 105))), 2)
