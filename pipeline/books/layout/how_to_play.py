"""The rules, with a worked example that the rater itself solves."""

from pipeline.books.layout.frame import Flow, Frame
from pipeline.books.layout.grids import cell_box, grid
from pipeline.books.marks import WHITE, Box, Page, Shape
from pipeline.engine import kernel
from pipeline.engine.geometry import CLASSIC, Unit, UnitKind
from pipeline.engine.grid import BLANK
from pipeline.engine.wording import listing

# Its first step is a single in the middle box.
EXAMPLE = "81..34..94..8.....926.......49.68..75.......26..72.85.......368.....5..11..38..75"
_SHADE = 0.86


def how_to_play(frame: Frame, first_page: int) -> list[Page]:
    step = kernel.solution_path(CLASSIC, EXAMPLE)[0]
    assert step.placement
    (target, digit), (box,) = step.placement, step.units
    lines = _blocking_lines(box, target, str(digit))
    row, column = divmod(target, CLASSIC.size)

    flow = Flow(frame, first_page)
    flow.heading("How to play")
    flow.paragraphs(
        "Fill the grid so that every row, every column and every 3 by 3 box holds the digits "
        "1 to 9, once each. There is one solution, and no need to guess.\n"
        f"In this grid, the middle box still needs its {digit}. There is already one in "
        f"{listing(lines)}, which are shaded. That leaves one empty cell of the box, so the "
        f"{digit} goes in row {row + 1}, column {column + 1}, where the ring is."
    )
    closing = (
        "Go on like this, a digit at a time. In harder puzzles, pencil in the digits that each "
        "cell could still take. The par time above each puzzle is how long a typical solver takes."
    )
    size = frame.text_size
    closing_height = 1.35 * size * len(frame.fonts.wrap(closing, flow.body.width, size))
    spare = flow.body.bottom - flow.y - closing_height - 2 * size
    side = min(flow.body.width, 330, max(spare, 14 * frame.fonts.size(11)))
    room = flow.take(side + 1.5 * size)
    figure = Box(room.centre - side / 2, room.y + 0.4 * size, side, side)
    shaded = sorted({cell for line in lines for cell in line.cells})
    flow.add(*(Shape(cell_box(figure, CLASSIC, cell), _SHADE) for cell in shaded))
    ring, corner = cell_box(figure, CLASSIC, target), cell_box(figure, CLASSIC, box.cells[0])
    flow.add(
        Shape(ring.inset(0.14 * ring.width), WHITE, 1.5, oval=True),
        *grid(frame.fonts, figure, CLASSIC, EXAMPLE),
        Shape(Box(corner.x, corner.y, 3 * corner.width, 3 * corner.width), weight=4),
    )
    flow.paragraphs(closing)
    return flow.pages


def _blocking_lines(box: Unit, target: int, symbol: str) -> list[Unit]:
    """The rows and columns that keep the symbol out of the box's other empty cells."""
    others = {cell for cell in box.cells if EXAMPLE[cell] == BLANK} - {target}
    return [
        unit
        for kind in (UnitKind.ROW, UnitKind.COLUMN)
        for unit in CLASSIC.units
        if unit.kind is kind
        and others & set(unit.cells)
        and symbol in (EXAMPLE[c] for c in unit.cells)
    ]
