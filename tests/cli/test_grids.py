import csv
import json
from pathlib import Path

import pytest

from tests.support.puzzles import AMBIGUOUS, CLASHING, PUZZLE, RATED, SOLUTION, dug, solution_of


@pytest.mark.parametrize("engine", ["native", "backtracking", "propagation", "dancing-links"])
def test_solve_takes_a_puzzle_itself(run, engine):
    assert run("solve", PUZZLE, "--engine", engine).stdout == SOLUTION + "\n"


def test_solve_carries_on_past_a_bad_line_and_keeps_its_place(run):
    Path("in.txt").write_text("\n".join([PUZZLE, "123", CLASHING, AMBIGUOUS, PUZZLE]))
    result = run("solve", "in.txt", code=1)
    assert result.stdout.split() == [SOLUTION, "unreadable", "invalid", "multiple", SOLUTION]
    assert result.stderr == "in.txt:2: expected 81 cells, found 3\n"


def test_output_is_in_input_order_across_batches_and_threads(run):
    puzzles = dug(9000)
    result = run("solve", "-", "--threads", 3, stdin="\n".join(puzzles))
    assert result.stdout.split() == [solution_of(puzzle) for puzzle in puzzles]


def test_csv_and_json_lines_carry_the_same_records(run):
    text = f"{PUZZLE}\n{AMBIGUOUS}\n"
    rows = list(
        csv.DictReader(run("rate", "-", "--format", "csv", stdin=text, code=1).stdout.splitlines())
    )
    lines = run("rate", "-", "--format", "jsonl", stdin=text, code=1).stdout.splitlines()
    records = [json.loads(line) for line in lines]
    assert [list(row) for row in rows] == [list(record) for record in records]
    assert [(r["status"], r["rating"]) for r in records] == [("unique", 1.2), ("multiple", None)]


def test_validate_reads_json_rows_and_names_clashes(run):
    rows = [list(CLASHING[start : start + 9]) for start in range(0, 81, 9)]
    result = run("validate", json.dumps(rows), code=1)
    assert "8 appears twice in column 1 (r1c1, r4c1)" in result.stdout


def test_a_missing_file_stops_everything_before_any_output(run):
    result = run("solve", PUZZLE, "nowhere.txt", code=2)
    assert (result.stdout, result.stderr) == ("", "Error: nowhere.txt: no such file.\n")


def test_explain_tells_every_step_and_a_hint_just_two(run):
    puzzle = next(puzzle for puzzle, rating in RATED if rating == 4.2)
    steps = [
        json.loads(line) for line in run("explain", puzzle, "--format", "jsonl").stdout.splitlines()
    ]
    assert sum(step["placement"] is not None for step in steps) == puzzle.count(".")
    assert max(step["rating"] for step in steps) == 4.2
    advanced = next(step for step in steps if step["rating"] not in (1.0, 1.2, 1.5, 2.3))
    _, first, second = run("explain", puzzle, "--hint").stdout.splitlines()
    assert first.endswith(steps[0]["text"])
    assert second.endswith(advanced["text"])


def test_explain_gives_an_improper_grid_its_status(run):
    assert run("explain", AMBIGUOUS, code=1).stdout == f"{AMBIGUOUS} multiple\n"
