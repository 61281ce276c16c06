"""Typesets the rules of each kind in a book, with a worked example that the rater solves."""

from pipeline.figures.elements import WHITE, Box, Page, Shape
from pipeline.figures.figure import figure_of
from pipeline.kinds import CLASSIC, Kind
from pipeline.model.layout import Role, Unit, label
from pipeline.publishing.pages.examples import Example, example_for
from pipeline.publishing.pages.frame import Flow, Frame
from pipeline.publishing.pages.grids import SHADE, cell_box, grid
from pipeline.publishing.phrases import Phrases
from pipeline.publishing.spec import BookSpec


def how_to_play(frame: Frame, first_page: int, spec: BookSpec) -> list[Page]:
    """Typesets the rules. Each kind starts a new page, whose bookmark is its heading."""
    pages: list[Page] = []
    for kind in spec.kinds:
        flow = Flow(frame, first_page + len(pages))
        key = "how-to-play" if spec.kinds == [CLASSIC] else "how-to-play-kind"
        flow.heading(frame.words(key, kind=frame.words.kind(kind)))
        _explain(flow, kind, spec.numbers)
        pages += flow.pages
    return pages


def _explain(flow: Flow, kind: Kind, numbers: bool) -> None:
    frame, example = flow.frame, example_for(kind)
    layout, words = example.layout, frame.words
    flow.paragraphs(words.sentences(rules_of(words, kind, numbers), words("rules-end")))
    flow.paragraphs(_first_move(words, kind, example, numbers))
    closing, size = _closing(words, kind), frame.text_size
    closing_height = frame.leading * size * len(frame.fonts.wrap(closing, flow.body.width, size))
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


def rules_of(words: Phrases, kind: Kind, numbers: bool) -> str:
    layout = kind.layout
    key = "rules-digits" if layout.size <= 9 else "rules-numbers" if numbers else "rules-letters"
    sizes = {"height": kind.box_height, "width": kind.box_width, "size": layout.size}
    rules = words(key, **sizes, letter=layout.symbols[-1])
    return words.sentences(rules, words.get(f"rule-{kind.name}"))


def _first_move(words: Phrases, kind: Kind, example: Example, numbers: bool) -> str:
    def name_of(unit: Unit) -> str:
        key = f"{unit.noun}-{unit.number}" if unit.role is Role.EXTRA else unit.noun
        return words.get(key, str(unit), number=unit.number)

    digit, (row, column) = label(example.symbol, numbers), example.layout.positions[example.cell]
    places = words.listing(map(name_of, example.blockers))
    keys = (
        "example-middle-box" if kind is CLASSIC else "example-outlined-box",
        "example-lines" if example.layout.shaded else "example-shaded-lines",
        "example-end",
    )
    values = {"digit": digit, "places": places, "row": row + 1, "column": column + 1}
    return words.sentences(*(words(key, **values) for key in keys))


def _closing(words: Phrases, kind: Kind) -> str:
    if kind.layout.size < 6:
        return words("go-on-small")
    return words.sentences(words("go-on"), words("about-par") * kind.timed)
