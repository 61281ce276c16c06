"""The rules of each kind in a book, with a worked example that the rater itself solves."""

from pipeline.engine.kinds import kind_of
from pipeline.engine.wording import listing
from pipeline.figures.elements import WHITE, Box, Page, Shape
from pipeline.model.geometry import CLASSIC, Geometry, UnitKind, label
from pipeline.publishing.pages.examples import Example, example_for
from pipeline.publishing.pages.frame import Flow, Frame
from pipeline.publishing.pages.grids import SHADE, cell_box, grid
from pipeline.publishing.spec import BookSpec


def how_to_play(frame: Frame, first_page: int, spec: BookSpec) -> list[Page]:
    """Each kind starts on a page of its own, whose bookmark is its heading."""
    pages: list[Page] = []
    for geometry in spec.geometries:
        flow = Flow(frame, first_page + len(pages))
        is_plain = spec.geometries == [CLASSIC]
        flow.heading("How to play" + ("" if is_plain else f": {kind_of(geometry).caption}"))
        _explain(flow, geometry, spec.numbers)
        pages += flow.pages
    return pages


def _explain(flow: Flow, geometry: Geometry, numbers: bool) -> None:
    frame, example = flow.frame, example_for(geometry)
    flow.paragraphs(f"{_rules(geometry, numbers)}\n{_first_move(geometry, example, numbers)}")
    closing, size = _closing(geometry), frame.text_size
    closing_height = 1.35 * size * len(frame.fonts.wrap(closing, flow.body.width, size))
    spare = flow.body.bottom - flow.y - closing_height - 2 * size
    least = 14 / 9 * max(geometry.size, 9) * frame.fonts.size(11)
    side = min(flow.body.width, max(110 * geometry.size**0.5, least), max(spare, least))
    room = flow.take(side + 1.5 * size)
    figure = Box(room.centre - side / 2, room.y + 0.4 * size, side, side)
    if not geometry.diagonals:  # whose shading means something else
        shaded = sorted({cell for line in example.blockers for cell in line.cells})
        flow.add(*(Shape(cell_box(figure, geometry, cell), SHADE) for cell in shaded))
    ring, corner = (cell_box(figure, geometry, c) for c in (example.cell, example.box.cells[0]))
    box = corner._replace(
        width=geometry.box_width * corner.width, height=geometry.box_height * corner.width
    )
    flow.add(
        *grid(frame.fonts, figure, geometry, example.puzzle, numbers=numbers),
        Shape(ring.inset(0.14 * ring.width), WHITE, 1.5, oval=True),
        Shape(box, weight=5),
    )
    flow.paragraphs(closing)


def _rules(geometry: Geometry, numbers: bool) -> str:
    symbols = f"the {'digits' if geometry.size <= 9 else 'numbers'} 1 to {geometry.size}"
    if geometry.size > 9 and not numbers:
        symbols = f"the digits 1 to 9 and the letters A to {geometry.symbols[-1]}"
    diagonals = " So does each of the two shaded diagonals." * geometry.diagonals
    return (
        f"Fill the grid so that every row, every column and every {geometry.box_height} by "
        f"{geometry.box_width} box holds {symbols}, once each.{diagonals} "
        "There is one solution, and no need to guess."
    )


def _first_move(geometry: Geometry, example: Example, numbers: bool) -> str:
    symbol, (row, column) = label(example.symbol, numbers), divmod(example.cell, geometry.size)
    lines = [
        ("the falling diagonal" if unit.number == 1 else "the rising diagonal")
        if unit.kind is UnitKind.DIAGONAL
        else str(unit)
        for unit in example.blockers
    ]
    return (
        f"In this grid, the {'middle' if geometry == CLASSIC else 'outlined'} box still needs its "
        f"{symbol}. There is already one in {listing(lines)}"
        f"{'' if geometry.diagonals else ', which are shaded'}. That leaves one empty cell of the "
        f"box, so the {symbol} goes in row {row + 1}, column {column + 1}, where the ring is."
    )


def _closing(geometry: Geometry) -> str:
    if geometry.size < 6:
        return "Go on like this, a digit at a time, until the grid is full."
    par = " The par time above each puzzle is how long a typical solver takes."
    return (
        "Go on like this, a digit at a time. In harder puzzles, pencil in the digits that each "
        f"cell could still take.{par * kind_of(geometry).timed}"
    )
