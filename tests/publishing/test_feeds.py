import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

from pipeline import FailedProof, Filter, JobStopped, Press, PressError
from pipeline.publishing.feeds import days
from pipeline.publishing.proof.grids import read_grids
from pipeline.publishing.proof.ink import read_ink
from tests.support.books import files, ids, records, stock, text_of

WEEK = "easy,easy,medium,medium,hard,hard,expert"
EXAMPLE = Path(__file__).parents[2] / "examples/feed.toml"


@pytest.fixture
def local():
    with Press(threads=1) as press:
        yield press


def feed(press, first, last, out="out", **keys):
    """The days are in March 2027, which begins on a Monday."""
    dates = {"start": date(2027, 3, first), "end": date(2027, 3, last)}
    return press.feed(out=out, **{"title": "Post", "week": WEEK} | dates | keys)


def grids_in(pdf):
    return [grid.cells for ink in read_ink(Path(pdf).read_bytes()) for grid in read_grids(ink)]


def test_a_week_in_one_command(run):
    run(
        "feed",
        "--title=Post",
        "--from=2027-03-01",
        "--to=2027-03-07",
        "--week",
        WEEK,
        "--out=out",
        "--credit=By <us> & co",
    )
    listed = records("out")
    assert [(r["date"][-1], r["level"]) for r in listed] == list(
        zip("1234567", WEEK.split(","), strict=True)
    )
    assert len(files("out")) == 7 * 9 + 1
    assert grids_in("out/2027-03-01-panel.pdf") == [listed[0]["puzzle"]]
    assert grids_in("out/2027-03-03-panel.pdf") == [listed[2]["puzzle"], listed[1]["solution"]]
    (text,) = text_of("out/2027-03-03-panel.pdf")
    assert all(words in text for words in ("Medium", "March 3, 2027", "Yesterday", "By <us> & co"))
    assert run("books", "list").stdout.count("\n") == 1
    assert run("books", "list", "--format=table").stdout.endswith(
        "Post, 2027-03-01 to 2027-03-07\n"
    )
    assert "passed, with 7 puzzles" in run("proof", "out").stdout
    assert listed[4]["id"] in run("show", "--book=post", "--date=2027-03-05").stdout


def test_the_files_are_plain_black_in_column_widths_and_need_no_font(local):
    feed(local, 1, 2, column_width=50, column_gap=5, columns=3, title='"A" <b>')
    for piece, millimetres in {"puzzle": 160, "solution": 50, "panel": 215}.items():
        name = f"out/2027-03-02-{piece}"
        (page,) = PdfReader(f"{name}.pdf").pages
        assert page.mediabox.width == pytest.approx(millimetres * 72 / 25.4, abs=0.02)
        paints = re.findall(rb"([\d. ]+) (g|G|rg|RG|k|K)\b", page.get_contents().get_data())
        assert {(float(value.split()[-1]), operator.lower()) for value, operator in paints} <= {
            (0, b"g")
        }
        svg = ElementTree.parse(f"{name}.svg").getroot()
        assert not [each for each in svg.iter() if each.tag.endswith(("text", "style", "}b"))]
        assert Image.open(f"{name}.png").width == pytest.approx(millimetres * 300 / 25.4, abs=1)
    svg = ElementTree.parse("out/2027-03-02-puzzle.svg").getroot()
    digits = [each.get("aria-label") for each in svg if each.tag.endswith("}g") and len(each) == 1]
    assert "".join(digits) == records("out")[1]["puzzle"].replace(".", "")


def test_a_date_keeps_its_puzzle_and_its_bytes(press, caplog):
    feed(press, 2, 4)
    before, written = files("out"), Path("out/2027-03-03-panel.pdf").stat().st_mtime_ns
    feed(press, 2, 4)
    assert (files("out"), stock(press)) == (before, (3, 3))
    feed(press, 3, 5, out="other")
    assert all(
        files("other")[name] == before[name]
        for name in before
        if name.name > "2027-03-03" and name.suffix != ".json"
    )
    feed(press, 1, 3, week="hard," * 6 + "hard")
    assert "would not give them: 2, from 2027-03-02" in caplog.text
    assert Path("out/2027-03-03-panel.pdf").stat().st_mtime_ns == written
    assert [r["level"] for r in records("out")] == ["hard", "easy", "medium", "medium"]
    assert grids_in("out/2027-03-02-panel.pdf")[1] == records("out")[0]["solution"]
    assert [p.date[-1] for p in press.query(Filter(book="Post"), sort="number")] == list("12345")
    assert [proof.faults for proof in press.proof("out")] == [()]


def test_runs_at_once_agree(db, run):
    run("generate", "--level=easy:9", "--db", db)
    order = ["feed", "--week", "easy," * 6 + "easy", "--out=out", "--db", db]
    ranges = [(f"--from=2027-03-0{first}", f"--to=2027-03-0{first + 2}") for first in (1, 3)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda dates: run(*order, *dates), ranges))
    assert len(set(ids("out"))) == len(ids("out")) == 5
    assert run("query", "--used", "--count", "--db", db).stdout == "5\n"


def test_a_day_may_have_any_filter_or_kind_or_no_puzzle(local):
    local.feed(EXAMPLE, out="out", start="2027-03-06", end="2027-03-09")
    saturday, monday, tuesday = records("out")
    assert (saturday["kind"], monday["date"], tuesday["minutes"] >= 12) == (
        "9x9-x",
        "2027-03-08",
        True,
    )
    assert "Solution for 6 March" in text_of("out/2027-03-08-panel.pdf")[0]


@pytest.mark.parametrize(
    "keys",
    [
        {"columns": 1, "language": "de", "title": "Ein sehr langer Titel " * 8},
        {"columns": 4, "column_gap": 0, "language": "pt"},
        {
            "week": [
                {"kind": "16x16", "level": "easy"},
                {"kind": "4x4", "level": "easy"},
                *["none"] * 5,
            ],
            "numbers": True,
        },
    ],
)
def test_other_designs_pass_their_proof(local, keys):
    assert feed(local, 1, 2, **keys).days == 2


def test_the_proof_finds_a_swapped_a_missing_and_a_released_day(local):
    feed(local, 1, 3)
    shutil.copy("out/2027-03-01-puzzle.pdf", "out/2027-03-02-puzzle.pdf")
    Path("out/2027-03-01-panel.svg").unlink()
    with pytest.raises(PressError, match="--force"):
        local.release("Post", start="2027-03-03")
    local.release("Post", start="2027-03-03", force=True)
    faults = "\n".join(local.proof("out")[0].faults)
    assert "2027-03-02: the grid of the puzzle is not the one" in faults
    assert "2027-03-01-panel.svg is missing" in faults
    assert "2027-03-03: its puzzles were released" in faults
    feed(local, 1, 3)
    assert local.proof("out")[0].faults == ()


def test_a_failed_feed_writes_nothing_and_frees_its_days(local, monkeypatch):
    honest = days.bare_grid
    monkeypatch.setattr(days, "bare_grid", lambda *a, solved, **k: honest(*a, solved=True, **k))
    with pytest.raises(FailedProof, match="the grid of the puzzle"):
        feed(local, 1, 2)
    assert (files("out"), local.books(), stock(local)) == ({}, [], (2, 0))


def test_a_feed_that_is_cancelled_while_it_generates_resumes(local):
    with pytest.raises(JobStopped):
        feed(local, 1, 2, watch=lambda job: job.action == "generate" and local.cancel(1))
    assert (local.job(1).total, local.books()) == (2, [])
    assert (local.resume(1).done, len(ids("out"))) == (2, 2)


def test_feeds_and_books_keep_out_of_each_others_way(local):
    feed(local, 1, 1)
    local.book(out="book", title="Book", sections=[{"level": "easy", "count": 1}])
    with pytest.raises(PressError, match=r"published.*--overwrite"):
        feed(local, 1, 1, title="Another")
    with pytest.raises(PressError, match="'Book' is not a feed"):
        feed(local, 1, 1, title="Book", out="new")
    with pytest.raises(PressError, match="'Post' is a feed"):
        local.book(out="new", title="Post", sections=[{"level": "easy", "count": 1}])
    feed(local, 1, 1, series="Post", title="Poste", language="fr", out="fr")
    assert ids("fr") == ids("out")
    feed(local, 2, 2, title="Another", overwrite=True)
    assert [record["date"] for record in records("out")] == ["2027-03-02"]


def test_a_feed_goes_to_s3(local, bucket):
    feed(local, 1, 2, out=f"{bucket.root}/feed")
    assert [(p.puzzles, p.faults) for p in local.proof(f"{bucket.root}/feed")] == [(2, ())]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"week": "easy,hard"}, "week: needs 7 days from Monday, not 2"),
        ({"week": WEEK.replace("expert", "tricky")}, r"week\[7\].level: Unknown level"),
        ({"end": "2027-02-01"}, "no day from 2027-03-01 to 2027-02-01"),
        ({"end": "01/04/2027"}, "to: '01/04/2027' is not a date such as"),
        ({"end": "2999-01-01"}, "a range may have 5,000 days"),
        ({"end": None}, "to: needed"),
        ({"columns": 1, "column_width": 30}, "columns: a 9x9 grid needs at least 2 columns"),
        ({"column_width": float("nan")}, "column_width"),
    ],
)
def test_a_bad_spec_is_refused_before_any_work(keys, message):
    with pytest.raises(PressError, match=message):
        feed(Press(), 1, 2, **keys)
    assert list(Path().iterdir()) == []


def test_a_dated_book_rises_through_each_week(press):
    order = {"title": "Year", "start": "2027-02-22", "end": "2027-03-07", "week": WEEK}
    press.book(out="a", **order)
    listed = records("a")
    assert [r["level"] for r in listed] == 2 * WEEK.split(",")
    assert all(listed[n]["minutes"] <= listed[n + 1]["minutes"] for n in (0, 2, 4, 7, 9, 11))
    pages = text_of("a/volume-01/interior.pdf")
    assert all(month in pages[2] for month in ("February 2027", "March 2027"))
    assert re.search("Mon.*Mar.* 1", pages[listed[7]["page"] - 1])
    assert press.find_printed("Year", date="2027-03-01").record.id == listed[7]["id"]
    press.book(out="de", language="de", trim="5x8", puzzles_per_page=6, **order)
    assert ids("de") == ids("a")


@pytest.mark.parametrize("solved", [False, True])
def test_export_writes_a_pdf_for_each_puzzle(local, solved):
    local.generate({"easy": 2})
    assert local.export("p.pdf", solved=solved) == 2
    for puzzle in local.query():
        assert grids_in(f"p-{puzzle.id}.pdf") == [puzzle.solution if solved else puzzle.puzzle]
        assert not next(read_ink(Path(f"p-{puzzle.id}.pdf").read_bytes())).loose_fonts


def test_the_starter_spec_makes_a_feed(run):
    run("feed", "--init")
    run("feed", "feed.toml", "--to=2027-01-01", "--out=out")
    assert json.loads(Path("out/manifest.json").read_text())["title"] == "Daily Sudoku"
