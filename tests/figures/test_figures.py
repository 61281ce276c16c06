from collections import Counter
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from pipeline.figures.figure import GridLine, Weight, figure_of
from pipeline.figures.pictures import as_png
from pipeline.figures.text import as_text
from pipeline.kinds import JIGSAW, KINDS
from pipeline.model.layout import Position, Role, numbered_units
from tests.support.puzzles import PUZZLE, REGIONS, SOLUTION


@pytest.mark.parametrize("name", [name for name in KINDS if name not in ("jigsaw", "samurai")])
def test_a_boxed_grid_has_lines_from_side_to_side(name):
    kind = KINDS[name]
    size = kind.layout.size
    figure = figure_of(kind.layout, "." * size * size)
    assert {(x2 - x1) + (y2 - y1) for x1, y1, x2, y2, _ in figure.lines} == {size}
    heavy = [line for line in figure.lines if line.weight is Weight.HEAVY]
    assert [line.y1 for line in heavy if line.y1] == list(range(size))[:: kind.box_height][1:]
    assert [line.x1 for line in heavy if line.x1] == list(range(size))[:: kind.box_width][1:]


def test_clues_are_told_from_the_digits_that_were_found():
    figure = figure_of(KINDS["9x9"].layout, PUZZLE, SOLUTION)
    assert "".join(digit.text for digit in figure.digits) == SOLUTION
    assert "".join(d.text if d.is_clue else "." for d in figure.digits) == PUZZLE


def test_text_has_rules_between_the_boxes():
    assert as_text(figure_of(KINDS["4x4"].layout, "..34...21...34..")).splitlines() == [
        ". . | 3 4",
        ". . | . 2",
        "----+----",
        "1 . | . .",
        "3 4 | . .",
    ]


def test_every_rendering_follows_irregular_regions():
    figure = figure_of(JIGSAW.layout_with(REGIONS[0], None), PUZZLE)
    assert GridLine(4, 0, 4, 1, Weight.HEAVY) in figure.lines
    assert GridLine(3, 0, 3, 1, Weight.THIN) in figure.lines
    assert as_text(figure).splitlines()[0] == "5 3   .   . | 7 . | . . ."
    image = Image.open(BytesIO(as_png(figure, bold_clues=False)))
    beside_lines = [image.getpixel((6 + 132 * column + 4, 20)) for column in (3, 4)]
    assert beside_lines == [255, 0]


def test_the_outline_goes_round_a_gap():
    corner = replace(
        KINDS["4x4"].layout,
        kind="corner",
        positions=(Position(0, 0), Position(0, 1), Position(1, 0)),
        kind_units=numbered_units(Role.BOX, "box", [range(3)]),
    )
    weights = Counter(line.weight for line in figure_of(corner, "...").lines)
    assert weights == {Weight.OUTLINE: 6, Weight.THIN: 2}
