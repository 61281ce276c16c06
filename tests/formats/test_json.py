"""Puzzles anywhere in JSON, in Python's values and in ipuz."""

import json
from pathlib import Path

import pytest

from pipeline import PressError, solve
from pipeline.formats.reading import read_chunks
from tests.support.puzzles import PUZZLE, SOLUTION
from tests.support.readings import ANSWER, BOTH, IPUZ, OTHER, SOLVED, found, numbers

DOCUMENTS = [
    {"api": {"grids": [{"value": numbers(p), "solution": numbers(s)} for p, s in SOLVED]}},
    {
        "count": 2,
        "tags": ["x-wing", "naked-pair", "swordfish"] * 3,
        "Quizzes": [PUZZLE, OTHER],
        "solutions": [SOLUTION, ANSWER],
    },
    {"puzzle": {"0": PUZZLE, "1": OTHER}, "answer": {"0": SOLUTION, "1": ANSWER}},
    {"columns": ["id", "a", "b"], "data": [[7, s, p, "easy"] for p, s in SOLVED]},
    [{"puzzle": 12, "solved_grid": s, "start": p} for p, s in SOLVED],
    [[numbers(s), numbers(p)] for p, s in SOLVED],
    [{"board": s[:30] + p[30:], "initial": p, "solution": {"grid": s}} for p, s in SOLVED],
    [{"grid": s, "clues": p, "fixed": [int(cell != ".") for cell in p]} for p, s in SOLVED],
    {"x": [PUZZLE, OTHER], "y": [SOLUTION, ANSWER]},
    {"today": {"board": PUZZLE, "answer": SOLUTION}, "puzzles": [[OTHER, ANSWER]]},
    [
        {"puzzle": [dict(zip("ABCDEFGHI", row, strict=True)) for row in numbers(p)], "answer": s}
        for p, s in SOLVED
    ],
]


@pytest.mark.parametrize("number", range(len(DOCUMENTS)))
def test_puzzles_are_found_anywhere_in_json(number):
    document = DOCUMENTS[number]
    indented = f"My puzzles\n\ndata = {json.dumps(document, indent=2)};\n\nBye\n"
    for text in (json.dumps(document), repr(document), indented):
        assert found(text)[0] == SOLVED


def test_other_code_round_an_array_is_passed_over():
    rows = ",\n".join(map(str, numbers(PUZZLE)))
    python = f"NAMES = [\n 'a',\n]\nboard = [\n{rows}\n]\nkeys = {{\n 'q': quit(1),\n}}\n"
    c = f'int g[9][9] = {{\n{rows}\n}};\nint main()\n{{\n  puts(ok ? "yes" : "no");\n}}\n'
    assert found(python)[0] == found(c.replace("\n[", "\n{").replace("],", "},"))[0] == BOTH[:1]


def test_an_object_with_a_key_for_each_line_must_say_that_they_are_rows():
    assert found({f"row{n}": row for n, row in enumerate(numbers(PUZZLE))})[0] == BOTH[:1]
    assert "either rows or columns" in found(dict(enumerate(numbers(PUZZLE))))[0][0]
    cells = [{"value": int(d), "given": c == d} for c, d in zip(PUZZLE, SOLUTION, strict=True)]
    assert found({"board": cells})[0] == BOTH[:1]


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"kind": "9x9", "techniques": ["hidden-single"], "rating": 1.2},
        {"kind": "9x9-x"},
        {"solution": SOLUTION},
        {"solution": SOLUTION[1:]},
        {"answer": SOLUTION},
        {"puzzle": SOLUTION, "solution": PUZZLE},
        {"puzzle": PUZZLE.replace("9", "0")},
        {"puzzle": 1, "grid": PUZZLE},
        {"other": OTHER},
        {"other": numbers(OTHER)},
        {"book": "A"},
    ],
    ids=range(12),
)
def test_json_lines_are_the_same_read_at_once_or_one_by_one(more):
    lines = f"{json.dumps({'puzzle': PUZZLE} | more)}\n" * 2
    Path("at-once").write_text(lines)
    Path("in").write_text(f"{lines}\n")  # An empty line rules out the shortcut.
    quick, slow = (
        vars(chunk) | {"source": "", "lines": list(chunk.lines)}
        for name in ("at-once", "in")
        for chunk in read_chunks([name], None, 9)
    )
    assert quick == slow


def test_grids_beside_a_named_puzzle_are_left_out_with_a_word():
    assert found({"puzzle": PUZZLE, "archive": [OTHER]}) == (
        BOTH[:1],
        ["1: the grids under 'archive' were not read"],
    )
    techniques = (
        "hidden-single naked-single pointing claiming naked-pair last-in-cage cage-combinations "
        "rule-of-45 combination-filter cage-pointing cage-claiming innies-and-outies"
    )
    assert found({"puzzle": PUZZLE, "techniques": techniques.split()}) == (BOTH[:1], [])


def test_a_bad_puzzle_in_json_is_named_by_its_keys_or_its_line():
    assert found({"easy": [PUZZLE, PUZZLE[1:], OTHER]})[0] == [
        BOTH[0],
        "1: 'easy', item 2: expected 81 cells, found 80",
        BOTH[1],
    ]
    rows = numbers(PUZZLE)
    rows[3].pop()
    assert found(str(rows).replace("],", "],\n"))[0] == ["4: row 4 does not have 9 cells"]


def test_json_may_be_one_line_longer_than_other_lines_may_be():
    records = [{"sudoku": PUZZLE, "note": "n" * 5000}] * 250
    Path("in").write_text(json.dumps({"kind": "9x9-x", "data": {"easy": records}, "ids": [1]}))
    assert [
        (chunk.grids.layout.kind, len(chunk.grids)) for chunk in read_chunks(["in"], None, 999)
    ] == [("9x9-x", 250)]


@pytest.mark.parametrize("charset", ["WORDGAMES", "ABCDEFGHI", "123456789"])
def test_an_ipuz_charset_names_the_digits(charset):
    def rows(grid):
        return [[charset[digit - 1] if digit else "#" for digit in row] for row in numbers(grid)]

    grids = {"puzzle": rows(PUZZLE), "solution": rows(SOLUTION), "saved": rows(SOLUTION)}
    assert found(IPUZ | {"charset": charset, "empty": "#"} | grids)[0] == SOLVED[:1]


def test_ipuz_zones_may_be_diagonals_with_or_without_the_boxes():
    diagonals = [{"cells": [[n, n] for n in range(1, 10)]}, {"line": [1, 9, 9, 1]}]
    boxes = [{"rect": [x, y, x + 2, y + 2]} for x in (1, 4, 7) for y in (1, 4, 7)]
    for zones in (diagonals, diagonals + boxes, boxes + diagonals):
        for rule in ({}, {"boxes": zones is diagonals}, {"boxes": True}):
            found(IPUZ | {"puzzle": numbers(PUZZLE), "zones": zones} | rule)
            assert [chunk.grids.layout.kind for chunk in read_chunks(["in"], None, 9)] == ["9x9-x"]


def test_a_kind_that_holds_grids_is_only_an_unknown_kind():
    records, _ = found({"kind": {"a": [PUZZLE], "b": [OTHER]}, "easy": [PUZZLE]})
    assert [record[:28] for record in records] == ["1: 'easy', item 1: the kind "]


def test_a_value_that_holds_itself_is_refused():
    value = {"easy": [PUZZLE]}
    value["again"] = value
    with pytest.raises(PressError, match="exactly one grid"):
        solve(value)
