"""`--out` and Parquet, on one machine."""

import gzip
import json
import subprocess
from io import BytesIO
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline import Press, PressError, errors
from pipeline.formats import outputs
from tests.support.inputs import as_parquet, records, shapes
from tests.support.puzzles import PUZZLE, SOLUTION
from tests.support.servers import PROGRAM


@pytest.fixture
def press():
    Path("in.txt").write_bytes(shapes()["lines.txt"])
    with Press("test.db") as opened:
        yield opened


def printed(press, name="in.txt", form=None):
    press.solve_files(name, out=(out := BytesIO()), format=form)
    return out.getvalue()


def test_a_file_takes_the_format_of_its_name(press):
    for name, form in {"a.txt": "line", "b.CSV": "csv", "new/c.jsonl.gz": "jsonl"}.items():
        audit = press.solve_files(["in.txt"], out=Path(name))
        data = Path(name).read_bytes()
        assert (gzip.decompress(data) if ".gz" in name else data) == printed(press, form=form)
    assert audit.outcomes == {"invalid": 1, "multiple": 1, "unique": 241, "unreadable": 2}
    assert not Path("test.db").exists()


def test_a_file_is_written_whole_or_not_at_all(press):
    Path("out.txt").write_text("old")
    Path("bad.txt").write_text("no puzzles")
    with pytest.raises(PressError, match="holds no puzzles"):
        press.solve_files(["in.txt", "bad.txt"], out="out.txt")
    assert Path("out.txt").read_text() == "old"
    assert not list(Path().glob(".*"))


def test_a_folder_gets_parts_that_can_be_read_again(press, monkeypatch):
    monkeypatch.setattr(outputs, "PART_BYTES", 1000)
    monkeypatch.setattr("pipeline.press.files.RATE_BATCH", 64)
    press.rate_files("in.txt", out="out/", format="parquet")
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "_SUCCESS",
        *(f"part-00000{number}.parquet" for number in range(4)),
    ]
    assert printed(press, "out/") == printed(press)


@pytest.mark.parametrize(
    ("out", "form", "cause"),
    [
        ("in.txt", None, "would overwrite an input"),
        ("out.xlsx", None, "answers go to"),
        ("out.csv", "jsonl", "does not suit"),
        (".", None, "is a folder"),
        ("in.txt/", None, "overwrite an input"),
        ("out.txt", "yaml", "Unknown format"),
    ],
)
def test_a_bad_output_is_refused(press, out, form, cause):
    with pytest.raises(PressError, match=cause):
        press.solve_files("in.txt", out=out, format=form)
    assert [path.name for path in Path().iterdir()] == ["in.txt"]


def test_an_export_in_parquet_has_the_records_and_comes_back(press):
    press.import_puzzles("in.txt")
    for name in ("all.parquet", "all.jsonl"):
        assert press.export(name) == 240
    lines = Path("all.jsonl").read_text().splitlines()
    assert pq.read_table("all.parquet").to_pylist() == list(map(json.loads, lines))
    assert press.import_puzzles("all.parquet").outcomes == {"duplicate": 240}


def test_parquet_goes_through_pipes_and_every_command_can_print_it(press):
    press.import_puzzles("in.txt")
    key = next(press.query()).id
    commands = {"validate -": 245, "query --limit 3": 3, f"show {key}": 1, "jobs show 1": 1}
    for command, count in (commands | {f"explain {PUZZLE} --hint": 1}).items():
        result = subprocess.run(
            [PROGRAM, *command.split(), "--format=parquet"],
            input=as_parquet(records(), 100),
            env={"SUDOKU_PRESS_DB": "test.db"},
            capture_output=True,
        )
        assert pq.read_table(BytesIO(result.stdout)).num_rows == count, result.stderr


DIGITS = [int(cell) for cell in PUZZLE.replace(".", "0")]


@pytest.mark.parametrize(
    "column",
    [
        pa.array([PUZZLE.replace(".", "0"), None], pa.large_string()),
        pa.array([PUZZLE.encode(), b"\xff"]),
        pa.array([PUZZLE, ""]).dictionary_encode(),
        pa.array([DIGITS, DIGITS[1:]]),
        pa.array([[DIGITS[at : at + 9] for at in range(0, 81, 9)], []]),
    ],
    ids=["text", "bytes", "dictionary", "cells", "rows"],
)
def test_a_column_of_any_likely_type_is_read(press, column, caplog):
    pq.write_table(pa.table({"level": [1, 2], " Quizzes": column}), "in.parquet")
    assert printed(press, "in.parquet") == f"{SOLUTION}\nunreadable\n".encode()
    assert "in.parquet:2: " in caplog.text


def test_parquet_that_cannot_be_read_says_why(press):
    pq.write_table(pa.table({"a": [PUZZLE], "b": [PUZZLE]}), "in.parquet")
    with pytest.raises(PressError, match="no column is named puzzle, only a, b"):
        printed(press, "in.parquet")
    Path("cut.parquet").write_bytes(shapes()["groups.parquet"][:-50])
    with pytest.raises(PressError, match=r"cut\.parquet: not a readable Parquet file"):
        printed(press, "cut.parquet")


def test_a_missing_extra_gives_the_command_that_installs_it(press, monkeypatch):
    Path("in.parquet").write_bytes(shapes()["groups.parquet"])
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    for source, out, extra in [
        ("in.parquet", "out.txt", "parquet"),
        ("in.txt", "out.parquet", "parquet"),
        ("s3://bucket/in.txt", "out.txt", "s3"),
    ]:
        with pytest.raises(PressError, match=rf"pip install 'sudoku-press\[{extra}\]'"):
            press.solve_files(source, out=out)
