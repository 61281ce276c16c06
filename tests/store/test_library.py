import csv
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook
from PIL import Image

from pipeline import Filter, Press, PressError
from pipeline.formats import writing
from pipeline.formats.reading import read_chunks
from pipeline.press import exporting
from pipeline.store import queries
from tests.support.puzzles import AMBIGUOUS, CASES, CLASHING, PUZZLE, SOLUTION, disguise, dug


@pytest.fixture
def stocked(press):
    press.generate({"easy": 60, "hard": 40}, seed=1)
    return press


def read_back(*names):
    return [puzzle for chunk in read_chunks(names, None, 50) for puzzle in chunk.grids]


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        (Filter(level=["Difficult"]), lambda p: p.level == "hard"),
        (
            Filter(rating="1.5-2.6", clues=(0, 28)),
            lambda p: 1.5 <= p.rating <= 2.6 and p.clues <= 28,
        ),
        (Filter(minutes="15-"), lambda p: p.minutes >= 15),
        (
            Filter(needs="pointing", avoids="claiming"),
            lambda p: "pointing" in p.techniques and "claiming" not in p.techniques,
        ),
    ],
)
def test_a_filter_gives_just_what_matches(stocked, where, holds):
    expected = {puzzle for puzzle in stocked.query() if holds(puzzle)}
    assert 0 < len(expected) == stocked.count(where) < 100
    assert set(stocked.query(where)) == expected


@pytest.mark.parametrize("sort", ["id", "-rating", "clues", "minutes", "added"])
def test_pages_join_up(stocked, sort):
    everything, paged = list(stocked.query(sort=sort)), []
    while page := list(stocked.query(sort=sort, limit=7, after=paged[-1].id if paged else None)):
        paged += page
    assert paged == everything
    assert len(everything) == 100


@pytest.mark.parametrize("sort", ["id", "-rating", "clues", "minutes"])
def test_puzzles_come_in_the_order_of_the_field(stocked, sort):
    values = [getattr(puzzle, sort.lstrip("-")) for puzzle in stocked.query(sort=sort)]
    assert values == sorted(values, reverse=sort[0] == "-")
    assert values[0] != values[-1]


def test_puzzles_can_come_in_the_order_in_which_they_were_added(press):
    puzzles = dug(6)
    for puzzle in puzzles:
        press.import_puzzles([puzzle])
    assert [found.puzzle for found in press.query(sort="added")] == puzzles
    assert [found.puzzle for found in press.query(sort="-added")] == puzzles[::-1]
    assert [found.puzzle for found in press.query(sort="id")] != puzzles


def test_a_seed_fixes_a_sample(stocked):
    samples = [
        {p.id for p in stocked.query(Filter(level="easy"), sample=20, seed=seed)}
        for seed in (1, 1, 2, 3, 4)
    ]
    assert samples[0] == samples[1] != samples[2]
    assert {len(sample) for sample in samples} == {20}
    assert len(list(stocked.query(sample=500))) == 100


def test_a_puzzle_is_found_by_id_or_in_disguise_with_its_page(stocked, db, run):
    stocked.book(out="out", title="Found", sections=[{"level": "hard", "count": 1}])
    (puzzle,) = stocked.query(Filter(used=True))
    found = stocked.find(disguise(puzzle.puzzle, Random(1)))
    assert (found.record, found.book, found.page) == (puzzle, "Found", 6)
    assert "Found, volume 1, number 1, page 6" in run("show", puzzle.id.lower(), "--db", db).stdout
    assert stocked.find(PUZZLE) is None


@pytest.mark.parametrize(
    "name", ["a.txt", "a.sdm", "a.CSV", "a.jsonl", "a.csv.gz", "a.xlsx", "a.opensudoku"]
)
def test_every_export_comes_back_through_the_reader(name):
    with Press() as press:
        press.generate({"easy": 30})
        assert press.export(name) == 30
        assert read_back(name) == [puzzle.puzzle for puzzle in press.query()]
        assert press.import_puzzles([name]).outcomes == {"duplicate": 30}


def test_exports_match_query_and_keep_text_as_text(stocked, db, run):
    for form in ("csv", "jsonl"):
        run("export", f"a.{form}", "--level", "hard", "--db", db)
        assert (
            Path(f"a.{form}").read_text()
            == run("query", "--level=hard", "--format", form, "--db", db).stdout
        )
    stocked.export("a.xlsx")
    assert {cell.data_type for cell in load_workbook("a.xlsx").active["C"]} == {"s"}


def test_a_file_for_each_puzzle(stocked):
    puzzles = list(stocked.query(limit=2))
    for name in ("p.ipuz", "p.svg"):
        stocked.export(f"out/{name}", limit=2)
    stocked.export("one.png", limit=1, solved=True)
    assert read_back(*(f"out/p-{p.id}.ipuz" for p in puzzles)) == [p.puzzle for p in puzzles]
    assert Path(f"out/p-{puzzles[0].id}.svg").read_text().count("<text") == puzzles[0].clues
    assert Image.open("one.png").size == (1200, 1200)


def test_a_published_feed_never_repeats_itself_or_a_book(stocked):
    stocked.book(out="out", sections=[{"level": "hard", "count": 25}])
    counts = [
        stocked.export(f"{n}.txt", Filter(level="hard"), limit=10, publish="Post") for n in range(3)
    ]
    assert counts == [10, 5, 0]
    printed = [puzzle.puzzle for puzzle in stocked.query(Filter(book="Sudoku"))]
    assert len({*read_back("0.txt", "1.txt"), *printed}) == 40


def test_a_failed_export_leaves_the_old_file_and_uses_no_puzzles(stocked, monkeypatch):
    Path("a.txt").write_text("old")
    monkeypatch.setitem(writing.TEXTS, ".txt", ("head", lambda page: 1 / 0, ""))
    with pytest.raises(ZeroDivisionError):
        stocked.export("a.txt", publish="Post")
    assert [path.read_text() for path in Path().glob("*a.txt*")] == ["old"]
    assert stocked.count(Filter(used=True)) == 0
    with pytest.raises(PressError, match="extension"):
        stocked.export("a.docx")


AUDITED = [
    (f"{PUZZLE},{SOLUTION}", "new"),
    (f"{disguise(PUZZLE, Random(1))},", "duplicate"),
    (f"{dug(1)[0]},{SOLUTION}", "wrong-solution"),
    (f"{AMBIGUOUS},", "multiple"),
    (f"{CLASHING},", "invalid"),
    (f"{CASES[8]['puzzle']},", "unsolvable"),
    ("123,", "unreadable"),
]


@pytest.mark.parametrize("dry_run", [True, False])
def test_import_is_an_audit(press, dry_run):
    Path("=in.csv").write_text("\n".join(["puzzle,solution", *(row for row, _ in AUDITED)]))
    audit = press.import_puzzles(["=in.csv"], tag="old", report="report.csv", dry_run=dry_run)
    rows = list(csv.DictReader(Path("report.csv").read_text().splitlines()))
    assert [(row["line"], row["outcome"]) for row in rows] == [
        (str(line), outcome) for line, (_, outcome) in enumerate(AUDITED, 2)
    ]
    assert rows[0]["id"] == rows[1]["id"]
    assert rows[0]["source"] == "'=in.csv"
    assert set(audit.outcomes.values()) == {1}
    if dry_run:
        assert not Path("test.db").exists()
    else:
        assert (press.find(PUZZLE).source, press.count(Filter(tag="old")), press.count()) == (
            "=in.csv",
            1,
            1,
        )


def test_a_back_catalogue_enters_the_ledger(stocked):
    ours = next(stocked.query())
    Path("old.txt").write_text(f"{PUZZLE}\n{disguise(ours.puzzle, Random(1))}\n{PUZZLE}")
    stocked.import_puzzles(["old.txt"], published="Old Book")
    assert {p.puzzle for p in stocked.query(Filter(book="old book"))} == {PUZZLE, ours.puzzle}
    with pytest.raises(PressError, match="published"):
        stocked.release("Old Book")


def test_a_large_export_goes_in_the_order_stored(stocked, monkeypatch):
    monkeypatch.setattr(exporting, "_MOST_BY_INDEX", 99)
    monkeypatch.setattr(queries, "ROWS_AT_ONCE", 7)
    stocked.export("a.txt")
    assert read_back("a.txt") == [
        puzzle.puzzle for puzzle in stocked.query(sort="added", limit=100)
    ]
    assert len(read_back("a.txt")) == 100
