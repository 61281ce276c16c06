"""Wherever a file is written, a URL is either used or refused. It is never taken for a path."""

from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import load_workbook

from pipeline import Press, PressError
from tests.support.puzzles import PUZZLE


@pytest.fixture
def stocked():
    with Press("local.db", shared="") as press:
        press.generate({"easy": 2}, seed=1)
        yield press


@pytest.mark.parametrize("name", ["a.csv", "a.txt.gz", "a.parquet", "a.svg"])
def test_an_export_to_s3_is_the_local_one(bucket, stocked, name):
    assert stocked.export(bucket / name) == stocked.export(f"here/{name}") == 2
    expected = {path.name: path.read_bytes() for path in Path("here").iterdir()}
    assert {file: bucket.read(file) for file in bucket.names()} == expected


def test_a_workbook_can_be_exported_to_s3(bucket, stocked):
    stocked.export(bucket / "a.xlsx")
    assert load_workbook(BytesIO(bucket.read("a.xlsx"))).active.max_row == 3


@pytest.mark.parametrize("name", ["report.csv", "report.jsonl", "report.parquet"])
def test_a_report_in_s3_is_the_local_one(bucket, stocked, name):
    stocked.import_puzzles([PUZZLE], report=name, dry_run=True)
    stocked.import_puzzles([PUZZLE], report=bucket / name)
    assert bucket.read(name) == Path(name).read_bytes()


def test_a_report_never_overwrites_an_input_in_s3(bucket, stocked):
    name = bucket.write("in.csv", PUZZLE.encode())
    with pytest.raises(PressError, match="would overwrite an input"):
        stocked.import_puzzles([name], report=name)


def test_a_book_in_s3_can_be_proofed(bucket, press):
    sections = [{"level": "easy", "count": 2}]
    made = press(1).book(out=bucket / "books", title="Far", volumes=2, sections=sections)
    proofs = press().proof(bucket / "books")
    assert [(proof.folder, proof.faults) for proof in proofs] == [(v.folder, ()) for v in made]
    bucket.write("books/volume-02/interior.pdf", bucket.read("books/volume-01/interior.pdf"))
    (spoiled,) = press().proof(made[1].folder)
    assert spoiled.faults


@pytest.mark.parametrize(
    "write",
    [
        lambda press, url: press.export(url),
        lambda press, url: press.solve_files([PUZZLE], out=url),
        lambda press, url: press.import_puzzles([PUZZLE], report=url),
        lambda press, url: press.book(out=url, title="T", sections=[{"level": "easy", "count": 2}]),
    ],
)
def test_other_urls_are_refused(stocked, write):
    with pytest.raises(PressError, match="Cannot write to gs:// URLs"):
        write(stocked, "gs://bucket/out.csv")
    assert not Path("gs:").exists()


def test_the_desk_refuses_a_url_for_its_books(run):
    assert "cannot be a URL" in run("serve", "--books=s3://bucket/books", code=2).stderr
