"""Draws the cards on a cover, each of which shows one of the book's puzzles."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.figures.elements import Box, Dashes, Element, Line, Shape, Text, with_single_digits
from pipeline.figures.figure import Figure, figure_of
from pipeline.kinds import kind_named, layout_of
from pipeline.model.layout import Layout, Position, Role
from pipeline.publishing.art import blur_warnings, cropped
from pipeline.publishing.covers.canvas import Canvas
from pipeline.publishing.covers.colours import PAPER, Palette, Rgb, mix
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.grids import cell_box, grid, with_pale_lines
from pipeline.publishing.shapes import SHAPES, with_shapes

# Nobody writes on a cover, so a cell need only be so many ems wide, or more if a sum has a letter.
_LEAST_CELL, _LEAST_CAGED_CELL, _LEAST_LETTERED_CELL = 1.2, 1.85, 2.1
_CORNER = 5  # An enlarged corner is at most so many cells wide.
_SMALLEST = 54  # A card that would be narrower than so many points is left out.
_TINY_CELL = 19  # The thin lines of smaller cells are paler, or they would darken the card.
_MOST_KINDS = 6
_NEIGHBOURS = (0, 1), (1, 0), (0, -1), (-1, 0)
_SHAPE_COLOURS = [
    *((226, 48, 66), (24, 140, 70), (30, 104, 214), (240, 150, 0), (214, 40, 140)),
    *((112, 64, 190), (0, 140, 150), (230, 90, 20), (120, 80, 50)),
]


class Sample(NamedTuple):
    position: int  # This is the puzzle's place in the manuscript.
    label: str


def front_samples(manuscript: Manuscript) -> list[Sample]:
    """Gives the first puzzle of each kind. A book of one kind needs no label."""
    firsts: dict[str, int] = {}
    for index, puzzle in enumerate(manuscript.puzzles):
        firsts.setdefault(puzzle.kind, index)
    name = manuscript.spec.words.kind
    samples = [
        Sample(at, name(kind_named(kind)) * (len(firsts) > 1)) for kind, at in firsts.items()
    ]
    return samples[:_MOST_KINDS]


def showcase(canvas: Canvas, room: Box, paper: Rgb = PAPER) -> Box:
    """Shows the book's kinds, or else its `cover_image`, and gives the box that they take."""
    if not canvas.spec.cover_image:
        return cards(canvas, room, front_samples(canvas.manuscript), paper)
    if room.height >= _SMALLEST:
        picture = cropped("cover_image", canvas.spec.cover_image, room)
        canvas.warnings += blur_warnings("cover_image", picture, canvas.spec.rules.least_dpi)
        canvas.add(picture)
    return room


def side_for(canvas: Canvas, room: Box, samples: Sequence[Sample]) -> tuple[float, int]:
    """Gives the widest that the cards can be, and the number of columns that allows it."""
    gap, tab = _gap(canvas, room), _tab(canvas, samples)

    def side(columns: int) -> float:
        rows = math.ceil(len(samples) / columns)
        return min((room.width + gap) / columns - gap, (room.height + gap) / rows - gap - tab)

    even = {math.ceil(len(samples) / rows) for rows in range(1, len(samples) + 1)}
    return max((side(columns), columns) for columns in even)


def cards(canvas: Canvas, room: Box, samples: Sequence[Sample], paper: Rgb = PAPER) -> Box:
    """Sets cards in the middle of the room, and gives the box that they take."""
    (side, columns), gap, tab = (
        side_for(canvas, room, samples),
        _gap(canvas, room),
        _tab(canvas, samples),
    )
    if side < _SMALLEST:
        return (
            cards(canvas, room, samples[:-1], paper) if samples[1:] else room.strip(room.middle, 0)
        )
    rows = [samples[at : at + columns] for at in range(0, len(samples), columns)]
    height = len(rows) * (side + tab + gap) - gap
    taken = room.strip(room.middle - height / 2, height).narrowed(columns * (side + gap) - gap)
    for row, some in enumerate(rows):
        left, y = (
            room.centre - (len(some) * (side + gap) - gap) / 2,
            taken.y + row * (side + tab + gap),
        )
        for column, (index, label) in enumerate(some):
            box = Box(left + column * (side + gap), y, side, side)
            radius = 0.05 * side * canvas.spec.design.pages.round_corners
            canvas.add(Shape(box._replace(height=side + tab), paper, radius=radius))
            canvas.add(*_card(canvas, box, index, may_crop=len(samples) == 1 and not label))
            words = box.strip(box.bottom + 0.04 * tab - 0.01 * side, 0.76 * tab).narrowed(
                0.94 * side
            )
            if canvas.face_for(label, words.width, "title"):
                canvas.line(label, words, canvas.palette.deep)
    return taken


def _gap(canvas: Canvas, room: Box) -> float:
    return min(1.6 * canvas.unit, room.width / 30)


def _tab(canvas: Canvas, samples: Sequence[Sample]) -> float:
    """Gives the height that a card needs for its label."""
    return 1.3 * canvas.fonts.size(2.3 * canvas.unit) * any(sample.label for sample in samples)


def _card(canvas: Canvas, box: Box, index: int, *, may_crop: bool) -> Iterator[Element]:
    """If type would not fit, a lone killer shows a corner enlarged, and others are drawn as art."""
    puzzle, fonts, palette = canvas.manuscript.puzzles[index], canvas.fonts, canvas.palette
    figure = figure_of(layout := layout_of(puzzle), puzzle.puzzle, numbers=canvas.spec.numbers)
    if has_shapes := canvas.manuscript.shaped[index]:
        figure = with_shapes(figure)
    window = place = box.inset(0.03 * box.width + 1)
    ems = _LEAST_CELL * (1.2 if figure.has_wide_digits else 1)
    if figure.cages:
        ems = _LEAST_LETTERED_CELL if figure.has_cages_in_pieces else _LEAST_CAGED_CELL
    span = int(window.width / fonts.size(0) / ems)
    if is_cropped := may_crop and bool(figure.cages) and span < figure.width:
        side = window.width * figure.width / min(max(1, span), _CORNER)
        place = Box(window.x, window.y, side, side)
    is_art = span < figure.width and not is_cropped
    is_tiny = window.width / figure.width < _TINY_CELL and not is_cropped
    tints = {} if has_shapes else _tints(figure, layout, palette)
    elements: list[Element] = [Shape(cell_box(place, figure, at), tints[at]) for at in tints]
    drawn = grid(
        fonts.unlimited() if is_art else fonts, place, figure, palette.deep, bold_clues=True
    )
    if is_tiny:
        drawn = with_pale_lines(drawn, mix(palette.deep, PAPER, 0.55))
    # The tint replaces any grey.
    for element in with_single_digits(islice(drawn, len(figure.shaded), None)):
        if isinstance(element, Text) and has_shapes:
            element = element._replace(colour=_SHAPE_COLOURS[SHAPES.index(element.text)])
        elements.append(
            fonts.outlines(element) if isinstance(element, Text) and is_art else element
        )
    yield from _cropped(elements, window, box) if is_cropped else elements


def _tints(figure: Figure, layout: Layout, palette: Palette) -> dict[Position, Rgb]:
    """Tints what marks the kind: its shading, its cages, its regions or else its clues."""
    if figure.shaded or not (figure.cages or figure.has_regions):
        clues = [Position(row, column) for row, column, *_ in figure.digits]
        return dict.fromkeys(figure.shaded or clues, palette.tint)
    boxes = (unit.cells for unit in layout.units if unit.role is Role.BOX)
    areas = [cage.cells for cage in layout.cages or ()] or boxes
    colours = palette.tint, mix(palette.deep, PAPER, 0.82), mix(palette.tint, PAPER, 0.6)
    tints: dict[Position, Rgb] = {}
    for area in sorted(areas):
        cells = [layout.positions[cell] for cell in area]
        near = {tints.get(Position(r + a, c + b)) for r, c in cells for a, b in _NEIGHBOURS}
        if colour := next((each for each in colours if each not in near), None):
            tints |= dict.fromkeys(cells, colour)
    return tints


def _cropped(elements: Iterable[Element], window: Box, edge: Box) -> Iterator[Element]:
    """Keeps what starts in the window. Lines and tints run on to the edge of the card."""
    for element in elements:
        match element:
            case Text(x, y) if x < window.right and y < window.bottom:
                yield element
            case Line(x1, y1, x2, y2, weight) if x1 < edge.right and y1 < edge.bottom:
                right, bottom = edge.right - weight / 2, edge.bottom - weight / 2
                yield element._replace(x2=min(x2, max(x1, right)), y2=min(y2, max(y1, bottom)))
            case Dashes(lines):
                kept = (
                    line._replace(x2=min(line.x2, edge.right), y2=min(line.y2, edge.bottom))
                    for line in lines
                    if line.x1 < window.right and line.y1 < window.bottom
                )
                yield element._replace(lines=tuple(kept))
            case Shape(Box(x, y), None, weight, colour):
                yield Line(x, y, edge.right - weight / 2, y, weight, colour)
                yield Line(x, y, x, edge.bottom - weight / 2, weight, colour)
            case Shape(box) if part := box.within(edge):
                yield element._replace(box=part)
