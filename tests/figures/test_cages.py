from collections import Counter
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from pipeline.figures.cages import dashed_lines
from pipeline.figures.figure import figure_of
from pipeline.figures.pictures import as_png, as_svg
from pipeline.figures.text import as_text
from pipeline.model.records import Deduction, Mark
from pipeline.web.boards import board_svg
from pipeline.web.scenes import scene_at
from tests.support.cages import ODD_KILLER
from tests.support.puzzles import PUZZLE

BLANK = "." * 81
FIGURE = figure_of(ODD_KILLER, PUZZLE)
LABELS = ["14", "4", "17a", "a", "a", "13b", "b", "40", "40", "3"]


def test_the_pieces_of_a_cage_share_a_letter_and_one_sum():
    assert [outline.label for outline in FIGURE.cages] == LABELS
    corners = [9 * row + column for row, column in (each.corner for each in FIGURE.cages)]
    assert corners == [0, 2, 3, 13, 23, 6, 72, 30, 61, 70]


@pytest.mark.parametrize("outline", FIGURE.cages, ids=LABELS)
def test_whole_dashes_meet_at_every_corner_but_that_of_the_sum(outline):
    lines = dashed_lines([outline], 2, 8)
    ends = Counter(end for line in lines for end in (line[:2], line[2:4]))
    top, left = (8 * at + 1 for at in outline.corner)
    below_sum, beside_sum = sorted(end for end, count in ends.items() if count != 2)
    assert below_sum[0] == left and below_sum[1] > top + 1
    assert beside_sum[1] == top and beside_sum[0] > left + len(outline.label)
    for x1, y1, x2, y2, dash, gap in lines:
        dashes = (x2 - x1 + y2 - y1 + gap) / (dash + gap)
        assert dashes == pytest.approx(round(dashes))
        assert 0.4 < dash < 0.8
        assert {(int(y // 8), int(x // 8)) for x, y in ((x1, y1), (x2, y2))} <= outline.cells


def test_text_has_walls_and_sums():
    lines = as_text(FIGURE).splitlines()
    assert [line[:37] for line in lines[:5]] == [
        "#14---------+4----#17a--+-----------#",
        "|  5     3  |  .  |  .  |  7     .  |",
        "|     +-----+-----+-----+a----+     +",
        "|  6  |  .     .  :  1  |  9  |  5  :",
        "+-----+                 +-----+a----+",
    ]
    assert len(lines) == 19


def test_pictures_have_the_dashes_and_the_sums():
    svg = ElementTree.fromstring(as_svg(figure_of(ODD_KILLER, BLANK), "", bold_clues=False))
    assert [text.text for text in svg.findall(".//{*}text")] == LABELS
    assert len(svg.findall(".//{*}path[@stroke-dasharray]")) > 1
    image = Image.open(BytesIO(as_png(FIGURE, bold_clues=False)))
    inner_corner, uncaged = (6 + 132 * cells - 17 for cells in (1, 2))
    side = [image.getpixel((x, inner_corner)) for x in range(inner_corner, inner_corner + 20)]
    assert (side[0], min(side), max(side)) == (0, 0, 255)
    assert image.getpixel((uncaged, uncaged)) == 255


def test_the_desk_keeps_candidates_out_of_a_digits_cage_and_below_the_sums():
    five = Deduction(
        **dict.fromkeys(["removals", "cells", "digits", "units", "chains"], ()),
        **{"step": 1, "technique": "", "rating": 1, "text": ""},
        placement=Mark(cell="r1c8", digit="5"),
    )
    scene = scene_at(ODD_KILLER, "......9".ljust(81, "."), [five], 2, 1)
    assert scene.candidates[72] == {1, 2, 3, 4, 6, 7, 8}
    board = ElementTree.fromstring(board_svg(ODD_KILLER, BLANK, "", scene))
    sums, marks = (board.findall(f"text[@class='{name}']") for name in ("sum", "candidate "))
    assert [text.text for text in sums] == LABELS
    tops = (float(mark.get("y")) % 60 - 0.7 * float(mark.get("font-size")) for mark in marks)
    assert min(tops) > max(float(text.get("y")) % 60 for text in sums)
