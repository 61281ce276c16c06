"""Typesets the rules of each kind in a book, with a worked example that the rater solves."""

from pipeline.engine.wording import listing
from pipeline.figures.elements import WHITE, Box, Page, Shape
from pipeline.figures.figure import figure_of
from pipeline.kinds import CLASSIC, Kind
from pipeline.model.layout import label
from pipeline.publishing.pages.examples import Example, example_for
from pipeline.publishing.pages.frame import Flow, Frame
from pipeline.publishing.pages.grids import SHADE, cell_box, grid
from pipeline.publishing.spec import BookSpec


def how_to_play(frame: Frame, first_page: int, spec: BookSpec) -> list[Page]:
    """Typesets the rules. Each kind starts a new page, whose bookmark is its heading."""
    pages: list[Page] = []
    for kind in spec.kinds:
        flow = Flow(frame, first_page + len(pages))
        flow.heading("How to play" + ("" if spec.kinds == [CLASSIC] else f": {kind.caption}"))
        _explain(flow, kind, spec.numbers)
        pages += flow.pages
    return pages


def _explain(flow: Flow, kind: Kind, numbers: bool) -> None:
    frame, example = flow.frame, example_for(kind)
    layout = example.layout
    flow.paragraphs(f"{_rules(kind, numbers)}\n{_first_move(kind, example, numbers)}")
    closing, size = _closing(kind), frame.text_size
    closing_height = 1.35 * size * len(frame.fonts.wrap(closing, flow.body.width, size))
    spare = flow.body.bottom - flow.y - closing_height - 2 * size
    least = 14 / 9 * max(layout.width, 9) * frame.fonts.size(11)
    side = min(flow.body.width, max(110 * layout.width**0.5, least), max(spare, least))
    room = flow.take(side + 1.5 * size)
    place = Box(room.centre - side / 2, room.y + 0.4 * size, side, side)
    figure = figure_of(layout, example.puzzle, numbers=numbers)

    def box_of(cell: int) -> Box:
        return cell_box(place, figure, layout.positions[cell])

    if not layout.shaded:  # If shading already shows a rule, it cannot also point out lines.
        shaded = sorted({cell for line in example.blockers for cell in line.cells})
        flow.add(*(Shape(box_of(cell), SHADE) for cell in shaded))
    ring, first, last = map(box_of, (example.cell, example.box.cells[0], example.box.cells[-1]))
    flow.add(
        *grid(frame.fonts, place, figure),
        Shape(ring.inset(0.14 * ring.width), WHITE, 1.5, oval=True),
        Shape(Box(first.x, first.y, last.right - first.x, last.bottom - first.y), weight=5),
    )
    flow.paragraphs(closing)


def _rules(kind: Kind, numbers: bool) -> str:
    layout = kind.layout
    symbols = f"the {'digits' if layout.size <= 9 else 'numbers'} 1 to {layout.size}"
    if layout.size > 9 and not numbers:
        symbols = f"the digits 1 to 9 and the letters A to {layout.symbols[-1]}"
    return (
        f"Fill the grid so that every row, every column and every {kind.box_height} by "
        f"{kind.box_width} box holds {symbols}, once each. {kind.extra_rule} "
        "There is one solution, and no need to guess."
    )


def _first_move(kind: Kind, example: Example, numbers: bool) -> str:
    symbol, (row, column) = label(example.symbol, numbers), example.layout.positions[example.cell]
    return (
        f"In this grid, the {'middle' if kind is CLASSIC else 'outlined'} box still needs its "
        f"{symbol}. There is already one in {listing(map(kind.describe, example.blockers))}"
        f"{'' if example.layout.shaded else ', which are shaded'}. That leaves one empty cell of "
        f"the box, so the {symbol} goes in row {row + 1}, column {column + 1}, where the ring is."
    )


def _closing(kind: Kind) -> str:
    if kind.layout.size < 6:
        return "Go on like this, a digit at a time, until the grid is full."
    par = " The par time above each puzzle is how long a typical solver takes."
    return (
        "Go on like this, a digit at a time. In harder puzzles, pencil in the digits that each "
        f"cell could still take.{par * kind.timed}"
    )
