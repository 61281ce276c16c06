"""However an input is divided, the answers and the messages are those of a local run."""

import gzip
from io import BytesIO
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from pipeline import Press, PressError
from pipeline.jobs.actions.shared.bulk import BulkAction
from tests.support.inputs import records, shapes
from tests.support.servers import wait_for

SPLIT = {"lines.txt", "titled.txt", "windows.txt", "mixed.txt", "plain.csv", "records.jsonl"}
SPLIT |= {"groups.parquet", "one-group.parquet", "jigsaws.csv", "killers.tsv"}


@pytest.fixture
def steps(monkeypatch):
    """The names of the steps that have been run."""
    names, honest = [], BulkAction.step

    def noted(self, name, task):
        names.append(name)
        return honest(self, name, task)

    monkeypatch.setattr(BulkAction, "step", noted)
    return names


@pytest.mark.parametrize("name", shapes())
def test_workers_read_a_shared_file(folder, press, locally, said, steps, name):
    path = folder.write(name, shapes()[name])
    answers, problems, outcomes = locally("solve", path)
    job = press().answer_on_storage("solve", path, folder / "out/")
    assert (folder.joined_parts("out"), said(), job.outcomes) == (answers, problems, outcomes)
    assert folder.read("out/_PROBLEMS").decode().splitlines() == problems != []
    assert (job.done, job.total) == (answers.count(b"\n"),) * 2
    assert steps.count("answer") > 3
    if name in SPLIT:
        assert "read" not in steps
    assert [n for n in folder.names() if "/part-" not in n] == sorted(
        [name, "out/_PROBLEMS", "out/_SUCCESS"]
    )


@pytest.mark.parametrize("name", shapes())
def test_the_producer_copies_in_and_out(folder, press, locally, said, steps, name):
    Path(name).write_bytes(shapes()[name])
    expected = locally("solve", name, "csv")
    job = press().answer_on_storage("solve", name, out := BytesIO(), "csv")
    assert (out.getvalue(), said(), job.outcomes) == expected
    assert steps.count("answer") > 3
    assert list(Path(folder.root).iterdir()) == []


def test_many_files_of_all_shapes_keep_their_order(shared, press, locally, said):
    for name in ("grids.txt", "groups.parquet", "lines.txt", "packed.txt.gz", "section.txt"):
        shared.write(f"in/{name}", shapes()[name])
    shared.write("in/one.txt", records()[0].encode())
    answers, problems, _ = locally("solve", shared / "in/", "jsonl")
    job = press().answer_on_storage("solve", shared / "in/", shared / "all.jsonl")
    assert (shared.read("all.jsonl"), said()) == (answers, problems)
    assert job.report == shared / "all.jsonl.problems.txt"
    assert [name for name in shared.names() if not name.startswith("in/")] == [
        "all.jsonl",
        "all.jsonl.problems.txt",
    ]


@pytest.mark.parametrize("out", ["out/", "out.parquet", "../here/", "../here.parquet", None])
def test_parquet_is_written_wherever_the_output_is(folder, press, locally, out):
    path = folder.write("in.txt", shapes()["lines.txt"])
    expected = pq.read_table(BytesIO(locally("rate", path, "parquet")[0]))
    target = BytesIO() if out is None else folder / out
    press().answer_on_storage("rate", path, target, "parquet")
    assert pq.read_table(target).equals(expected)
    assert expected.num_rows == len(records())
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("where", ["shared/", ""])
@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"Only words\n" * 900,
        gzip.compress(shapes()["lines.txt"])[:-900],
        b"PAR1" + bytes(9000),
    ],
    ids=["empty", "words", "damaged gzip", "damaged Parquet"],
)
def test_a_bad_input_stops_the_job_in_its_turn(folder, press, locally, where, data):
    good, bad = (str(Path(f"{where}{name}").absolute()) for name in ("good", "bad"))
    Path(good).write_bytes(shapes()["lines.txt"])
    Path(bad).write_bytes(data)
    with pytest.raises(PressError) as local:
        locally("solve", [good, bad, good])
    with pytest.raises(PressError) as error:
        press().answer_on_storage("solve", [good, bad, good], out := BytesIO())
    assert str(error.value) == str(local.value)
    assert out.getvalue() == locally("solve", good)[0]
    # A thread that was still at work on a later batch removes its own files when it is done.
    wait_for(lambda: not list(Path(folder.root).glob(".*")), "the job's folder to go")


def test_a_line_that_is_too_long_is_named_by_its_number(folder, press, monkeypatch):
    monkeypatch.setenv("SUDOKU_PRESS_BATCH_BYTES", "100000")
    path = folder.write("in.txt", shapes()["lines.txt"] * 20 + b"1" * 1_200_000 + b"\n")
    with pytest.raises(PressError, match=rf"in.txt:{20 * len(records()) + 1}: a line may have"):
        press().answer_on_storage("solve", path, folder / "out.txt")
    assert folder.names() == ["in.txt"]


@pytest.mark.parametrize(("where", "report"), [("shared/", "report.csv"), ("", "report.parquet")])
def test_an_import_stores_the_first_copy(folder, press, said, where, report):
    inputs = [f"{where}{name}" for name in ("mixed.txt", "groups.parquet")]
    for name in inputs:
        Path(name).write_bytes(shapes()[Path(name).name])
    found = []
    for opened in (Press("local.db", shared=""), press()):
        with opened:
            audit = opened.import_puzzles(inputs, report=report, published="Old", tag="t")
            stock = list(opened.query())
            origins = {(p.source, p.tag, p.number) for p in map(opened.find, (p.id for p in stock))}
        verdicts = (
            Path(report).read_text() if ".csv" in report else pq.read_table(report).to_pylist()
        )
        found.append((audit.outcomes, verdicts, stock, origins, said()))
    assert found[0] == found[1]
    assert audit.outcomes["duplicate"] > 240 < audit.outcomes["new"]
    assert not list(Path().rglob(".*"))
