"""A reader writes in about a puzzle, and the publisher looks it up."""

import csv
import json
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook
from pyarrow import parquet

import pipeline
from pipeline import Filter, NotFound, Press, PressError
from pipeline.engine.solvers import SOLVERS
from pipeline.kinds import CLASSIC
from tests.support.books import ids, records
from tests.support.puzzles import AMBIGUOUS, CLASHING, dug, solution_of

SECTIONS = [{"level": "easy", "count": 3}, {"level": "easy", "count": 2, "kind": "4x4"}]


def miscopied(puzzle, cells, random):
    grid = list(puzzle)
    for cell in cells:
        grid[cell] = random.choice(
            [s for s in ".123456789"[: 5 if len(grid) == 16 else 10] if s != grid[cell]]
        )
    return "".join(grid)


def test_a_puzzle_is_found_by_its_book_and_number(press):
    press.book(out="a", title="Sunday", sections=SECTIONS, volumes=2)
    found, record = press.find_printed("sunday", volume=2, number=3), records("a")[7]
    assert (found.record.id, found.page, found.answer_page) == (
        record["id"],
        record["page"],
        record["answer_page"],
    )
    assert press.find_printed("Sunday", volume=2, number=10**30) is None
    with pytest.raises(PressError, match="--volume"):
        press.find_printed("Sunday", number=3)
    with pytest.raises(PressError, match="nearest names: 'Sunday'"):
        press.find_printed("Sundae", number=3)


def test_a_book_is_exported_in_printed_order_with_its_pages(press):
    press.book(out="a", title="Sunday", sections=SECTIONS, volumes=2)
    wanted = [(r["id"], 1 + n // 5, r["number"], r["page"]) for n, r in enumerate(records("a"))]
    readers = {
        "a.csv": lambda: csv.DictReader(Path("a.csv").read_text().splitlines()),
        "a.jsonl": lambda: map(json.loads, Path("a.jsonl").read_text().splitlines()),
        "a.parquet": lambda: parquet.read_table("a.parquet").to_pylist(),
        "a.xlsx": lambda: [
            dict(zip(rows[0], row, strict=True))
            for rows in [list(load_workbook("a.xlsx").active.values)]
            for row in rows[1:]
        ],
    }
    where = Filter(book="Sunday")
    for name, read in readers.items():
        press.export(name, where, sort="number")
        assert [
            (r["id"], *(int(r[key]) for key in ("volume", "number", "page"))) for r in read()
        ] == wanted
    after = press.query(where, sort="number", after=ids("a")[3], limit=3)
    assert [puzzle.id for puzzle in after] == ids("a")[4:7]
    assert [p.id for p in press.query(where, sort="-number", volume=1)] == ids("a")[4::-1]
    assert press.count(where, volume=2) == 5


def test_any_copy_with_two_mistakes_finds_its_puzzle(press):
    press.book(out="a", sections=SECTIONS)
    random = Random(1)
    for record in records("a") * 20:
        size = int(len(record["puzzle"]) ** 0.5)
        cells = sorted(random.sample(range(size * size), random.randint(1, 2)))
        matches = press.nearest(miscopied(record["puzzle"], cells, random))
        (match,) = (each for each in matches if each.found.record.id == record["id"])
        assert [d.cell for d in match.differences] == [
            f"r{c // size + 1}c{c % size + 1}" for c in cells
        ]
    assert press.nearest(miscopied(records("a")[0]["puzzle"], range(3), random)) == []


def test_show_and_explain_answer_a_reader(run):
    with Press() as press:
        press.book(out="a", title="Sunday", sections=SECTIONS)
        with pytest.raises(NotFound):
            press.explain("7K3M9QX2BVT4HZ0C")
        assert press.explain(ids("a")[0]).finished
    first, small = records("a")[0], records("a")[4]
    cell = first["puzzle"].index(".")
    copy = first["puzzle"].replace(".", first["solution"][cell], 1)
    (record,) = map(json.loads, run("show", copy, "--format=jsonl", code=1).stdout.splitlines())
    assert (record["id"], record["number"]) == (first["id"], 1)
    assert record["differences"] == [
        {"cell": f"r1c{cell + 1}", "printed": ".", "copied": copy[cell]}
    ]
    said = run("show", copy, code=1).stdout
    assert "Sunday, volume 1, number 1, page" in said
    assert "is blank in print" in said
    assert small["id"] in run("show", small["puzzle"].replace(".", "0")).stdout
    assert small["id"] in run("show", "--book=Sunday", "--number=5").stdout
    assert "at least 100 solutions" in run("show", AMBIGUOUS, code=1).stderr
    assert "no solution" in run("show", CLASHING, code=1).stderr
    assert run("explain", first["id"].lower()).stdout == run("explain", first["puzzle"]).stdout
    assert "100 solutions" in run("explain", AMBIGUOUS, "--format=table", code=1).stdout
    assert "no stored puzzle" in run("explain", "7K3M9QX2BVT4HZ0C", code=2).stderr


def test_solutions_are_counted_as_another_solver_counts_them():
    counts = set()
    for puzzle in dug(12):
        grid = puzzle.replace(puzzle.strip(".")[0], ".", 1)
        digits = [0 if symbol == "." else int(symbol) for symbol in grid]
        solutions = SOLVERS["propagation"](CLASSIC.layout, digits, 31)
        found = pipeline.count_solutions(grid, limit=30)
        assert (found.solutions, found.lower_bound) == (
            min(len(solutions), 30),
            len(solutions) > 30,
        )
        if not found.lower_bound:
            open_cells = [c for c in range(81) if len({each[c] for each in solutions}) > 1]
            assert list(found.cells) == list(map(CLASSIC.layout.cell_name, open_cells))
        counts.add(found.solutions)
    assert len(counts) > 3
    assert str(pipeline.count_solutions(solution_of(puzzle))) == "It has exactly one solution."
