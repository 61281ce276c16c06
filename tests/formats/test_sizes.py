import json
import re
from itertools import product
from pathlib import Path

import pytest
from openpyxl import Workbook

from pipeline import Filter, Press, PressError, solve_all
from pipeline.figures.figure import figure_of
from pipeline.figures.text import as_text
from pipeline.formats.reading import read_chunks
from pipeline.kinds import KINDS
from pipeline.model.layout import label
from tests.support.puzzles import PUZZLE, made

SIZES = ["4x4", "6x6", "12x12", "16x16"]


def read(name, kind=None):
    chunks = list(read_chunks([str(name)], kind, 100))
    assert [cause for chunk in chunks for cause in chunk.causes.values()] == []
    return [(chunk.grids.layout.kind, grid) for chunk in chunks for grid in chunk.grids]


def rows(puzzle, blank="."):
    size, cells = round(len(puzzle) ** 0.5), [blank if c == "." else label(c, True) for c in puzzle]
    return [cells[at : at + size] for at in range(0, len(cells), size)]


def joined(puzzle, between, blank="."):
    return "".join(between.join(row) + "\n" for row in rows(puzzle, blank))


def bare_rows(puzzle):
    size = round(len(puzzle) ** 0.5)
    return "".join(f"{puzzle[at : at + size]}\n" for at in range(0, len(puzzle), size))


def ruled(puzzle, numbers):
    size = round(len(puzzle) ** 0.5)
    return as_text(figure_of(KINDS[f"{size}x{size}"].layout, puzzle, numbers=numbers)) + "\n"


WAYS = {
    "line": lambda p: f"{p}\n",
    "zeros and lower case": lambda p: p.replace(".", "0").lower() + "\n",
    "numbered line": lambda p: f"17 {p} easy\n",
    "spaced line": lambda p: joined(p, " ", "0").replace("\n", " ") + "\n",
    "bare rows": bare_rows,
    "titled rows": lambda p: f"Grid 01\n{bare_rows(p)}",
    "spaced rows": lambda p: joined(p, " ", "0") + "\n",
    "ruled": lambda p: ruled(p, False),
    "ruled numbers": lambda p: ruled(p, True),
    "a cell a column": lambda p: joined(p, ";", ""),
    "floats": lambda p: re.sub(r"(\d+)", r"\1.0", joined(p, ",", "")),
    "table": lambda p: f"Name,Puzzle\none,{p}\n",
    "arrays": lambda p: json.dumps([list(map(int, row)) for row in rows(p, "0")]) + "\n",
    "record": lambda p: json.dumps({"puzzle": p}) + "\n",
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", SIZES)
def test_the_size_is_told_from_the_input(kind, way):
    puzzles = made(kind, "beginner")[:2]
    Path("in").write_text("".join(map(WAYS[way], puzzles)))
    assert read("in") == read("in", kind) == [(kind, puzzle) for puzzle in puzzles]


@pytest.mark.parametrize("kind", SIZES)
def test_a_sheet_and_an_argument_show_their_size(kind):
    puzzle, book = made(kind, "beginner")[0], Workbook()
    for row in rows(puzzle, ""):
        book.active.append([int(cell) if cell else None for cell in row])
    book.save("in.xlsx")
    assert read("in.xlsx") == read(puzzle) == [(kind, puzzle)]


def test_sixteen_small_puzzles_are_not_one_giant():
    Path("in").write_text("".join(f"{puzzle}\n" for puzzle in made("4x4", "beginner", 16)) + "\n")
    assert [kind for kind, _ in read("in")] == ["4x4"] * 16


def test_digits_from_0_to_f_are_read():
    puzzle = made("16x16", "easy")[0]
    assert read(puzzle.replace("G", "0")) == [("16x16", puzzle)]


def test_solo_ids_name_their_kind():
    assert read("2x2:a1c2_3d4d") == [("4x4", ".1...23....4....")]
    assert read("2x2:1d2c3e4") == [("4x4", "1....2...3.....4")]
    assert read("3x3x:1zzzb") == [("9x9-x", "1" + "." * 80)]
    assert read("4x4:16_10" + "z" * 9 + "t") == [("16x16", "GA" + "." * 254)]


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("123456" * 5 + "12345", None, "expected 36 cells, found 35"),
        ("1.G" * 48, None, "'G' at r1c3 is not a digit"),
        (PUZZLE[:36], None, "expected 81 cells, found 36"),
        (PUZZLE, "6x6", "expected 36 cells, found 81"),
        ("12..56\n" * 5, None, "hold 5 rows, which do not make whole grids of 6"),
    ],
)
def test_a_bad_record_is_told_what_its_size_needs(text, kind, cause):
    Path("in").write_text(text)
    (chunk,) = read_chunks(["in"], kind, 10)
    assert cause in chunk.causes[0]


def test_values_of_several_sizes_keep_their_order():
    puzzles = [made(kind, "easy")[0] for kind in ["16x16", "4x4", "9x9", "4x4", "6x6"]]
    assert [(s.puzzle, s.status) for s in solve_all(puzzles)] == [(p, "unique") for p in puzzles]


def test_a_mixed_stock_is_read_back_from_its_exports():
    with Press() as press:
        for kind in KINDS:
            press.generate({"easy": 2}, kind=kind, seed=1)
        stock = [(puzzle.kind, puzzle.puzzle) for puzzle in press.query()]
        for name in ("all.csv", "all.jsonl", "all.xlsx", "all.txt"):
            press.export(name)
            unsaid = (
                {"9x9-x": "9x9", "hyper": "9x9", "6x6-tall": "6x6"} if name == "all.txt" else {}
            )
            assert read(name) == [(unsaid.get(kind, kind), puzzle) for kind, puzzle in stock]
        for kind, name in product(KINDS.keys() - {"samurai"}, ("one.ipuz", "one.fpuzzles")):
            press.export(name, Filter(kind=kind), limit=1)
            assert read(name) == [next(item for item in stock if item[0] == kind)]
        for name in ("one.ipuz", "one.fpuzzles"):
            with pytest.raises(PressError, match="cannot hold a samurai"):
                press.export(name)
        with pytest.raises(PressError, match="only 9x9"):
            press.export("all.opensudoku")
        press.export("x.svg", Filter(kind="9x9-x"), limit=1)
        press.export("giant.svg", Filter(kind="16x16"), limit=1, solved=True, numbers=True)
    assert Path("x.svg").read_text().count('fill="#d9d9d9"') == 17
    assert Path("giant.svg").read_text().count(">16<") == 16
