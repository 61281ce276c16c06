"""A series keeps its puzzles through every edition, and its ledger is hard to harm."""

import json
from pathlib import Path

import pytest

from pipeline import FailedProof, Filter, ImpossibleOrder, JobStopped, Press, PressError
from pipeline.publishing import volume
from tests.support.books import files, ids, records, stock, text_of

EASY, MEDIUM = [{"level": "easy", "count": 5}], [{"level": "medium", "count": 3}]


@pytest.fixture
def local():
    with Press(threads=1) as press:
        yield press


def failing_at(monkeypatch, number):
    honest = volume.faults_of
    monkeypatch.setattr(
        volume, "faults_of", lambda m, *pdfs: ["spoilt"] if m.volume == number else honest(m, *pdfs)
    )


def test_each_edition_keeps_its_pages_its_spec_and_its_folder(press):
    press.book(out="de", title="Rätsel", language="de", sections=EASY)
    other = {"title": "Grilles", "language": "fr", "trim": "5x8", "large_print": True}
    press.book(out="fr", series="rätsel", sections=EASY, **other)
    assert ids("de") == ids("fr")
    (book,) = press.books()
    assert [(e.title, e.language, e.trim, e.folder) for e in book.editions] == [
        ("Rätsel", "de", "a4", str(Path("de/volume-01").absolute())),
        ("Grilles", "fr", "5x8", str(Path("fr/volume-01").absolute())),
    ]
    pages = {name: [(r["page"], r["answer_page"]) for r in records(name)] for name in ("de", "fr")}
    assert pages["de"] != pages["fr"]
    for name, edition, folder in [
        ("Rätsel", None, "de"),
        ("Rätsel", "fr", "fr"),
        ("Grilles", None, "fr"),
    ]:
        found = press.query(Filter(book=name), sort="number", edition=edition)
        assert [(p.page, p.answer_page) for p in found] == pages[folder]
    printings = press.find(ids("de")[-1]).printings
    assert [(p.page, p.answer_page) for p in printings] == [pages["de"][-1], pages["fr"][-1]]
    press.book(out="again", **book.editions[1].spec)
    assert files("again") == files("fr")


def test_a_typo_in_a_title_is_mended_without_new_puzzles(press):
    press.book(out="a", title="Sundy", sections=EASY)
    before = ids("a")
    press.book(out="a", title="Sunday", series="Sundy", sections=EASY)
    assert [edition.title for edition in press.books()[0].editions] == ["Sunday"]
    press.rename("sundy", "Sunday")
    assert [proof.faults for proof in press.proof("a")] == [()]
    press.book(out="a", title="Sunday", sections=EASY)
    assert (ids("a"), stock(press), [b.title for b in press.books()]) == (
        before,
        (5, 5),
        ["Sunday"],
    )


def test_a_series_cannot_take_the_name_of_another(local):
    for title in "AB":
        local.book(out=title, title=title, sections=EASY)
    with pytest.raises(PressError, match="already has 'b'"):
        local.rename("A", "b")


def test_a_published_editions_files_are_overwritten_only_when_asked(local):
    local.book(out="a", title="Sundy", sections=EASY)
    local.publish("Sundy")
    before = files("a")
    for change in ({"title": "Sunday"}, {"title": "Sundy", "trim": "6x9"}):
        with pytest.raises(PressError, match=r"published.*--overwrite"):
            local.book(out="a", sections=EASY, **change)
    assert (files("a"), stock(local)) == (before, (5, 5))
    local.book(out="a", title="Sundy", author="A correction", sections=EASY)
    local.book(out="a", title="Sunday", sections=EASY, overwrite=True)
    assert [bool(book.editions[0].folder) for book in local.books()] == [True, False]


def test_another_unpublished_series_is_overwritten_with_a_warning(local, caplog):
    local.book(out="a", title="One", sections=EASY)
    local.book(out="a", title="Two", sections=EASY)
    assert "holds another series, 'One'" in caplog.text


def test_a_failed_replacement_leaves_the_old_book_as_it_was(press, monkeypatch):
    press.book(out="a", sections=EASY, volumes=2)
    before = files("a"), press.books()
    with pytest.raises(ImpossibleOrder):
        press.book(out="a", sections=[{"tag": "none", "count": 1}], replace=True)
    failing_at(monkeypatch, 2)
    with Press(press._backend.location, threads=1) as one, pytest.raises(FailedProof):
        one.book(out="a", sections=[*EASY, *MEDIUM], volumes=2, replace=True)
    assert (files("a"), press.books()) == before
    assert {p.id for p in press.query(Filter(used=True))} == set(ids("a"))


def test_a_failed_build_frees_all_but_its_finished_volumes(local, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(FailedProof):
        failing_at(patch, 2)
        local.book(out="a", sections=EASY, volumes=3)
    assert ([book.volume for book in local.books()], stock(local)) == ([1], (15, 5))
    assert local.resume(1).state == "done"
    assert stock(local) == (15, 15)


@pytest.mark.parametrize(("verb", "used"), [("cancel", 5), ("pause", 15)])
def test_a_cancelled_build_frees_them_and_a_paused_one_does_not(local, verb, used):
    with pytest.raises(JobStopped, match="Job 1 was"):
        local.book(out="a", sections=EASY, volumes=3, on_volume=lambda _: getattr(local, verb)(1))
    assert stock(local) == (15, used)


def test_released_files_fail_their_proof_with_the_reason(local):
    local.book(out="a", title="Old", sections=EASY)
    local.release("Old")
    assert "released from the ledger, and may be used again" in local.proof("a")[0].faults[0]
    local.book(out="b", title="New", sections=EASY)
    assert "some are now in 'New'" in local.proof("a")[0].faults[0]


def test_a_forced_release_says_what_it_frees(run):
    run("generate", "--level=easy:3")
    run("export", "week.txt", "--publish=Post")
    assert "--force" in run("books", "release", "Post", code=2).stderr
    said = run("books", "release", "Post", "--force").stderr
    assert said.startswith("Freeing the 3 puzzles of Post, volume 1 (published).")
    assert run("query", "--unused", "--count").stdout == "3\n"


@pytest.mark.parametrize("nothing", [[], (), ""])
def test_an_empty_list_of_ids_matches_nothing(press, nothing):
    press.generate({"easy": 3})
    assert press.export("none.txt", Filter(id=nothing), publish="Post") == 0
    assert (press.count(Filter(id=nothing)), press.count(Filter()), press.books()) == (0, 3, [])


def test_a_section_reprints_only_when_it_says_so(press):
    press.book(out="a", title="A", sections=EASY, volumes=2)
    press.book(out="b", title="B", sections=MEDIUM)
    best = [{"count": 4, "level": "easy", "reprint": "a"}, {"count": 9, "reprint": ["A", "B"]}]
    press.book(out="best", title="Best", sections=[*best, *EASY])
    assert sorted(ids("best")[:13]) == sorted(ids("a") + ids("b"))
    assert stock(press) == (18, 18)
    assert [p.id for p in press.query(Filter(book="Best"), sort="number")] == ids("best")
    with pytest.raises(ImpossibleOrder, match="lacks 1 puzzles to reprint"):
        press.book(out="c", title="C", sections=[{"count": 4, "reprint": "B"}])
    with pytest.raises(
        PressError, match=r"reprint: The ledger has no 'Bset'. The nearest names: 'Best'"
    ):
        press.book(out="c", title="C", sections=[{"count": 1, "reprint": "Bset"}])
    press.release("A")
    assert stock(press) == (18, 18)
    assert [proof.faults for proof in press.proof("best")] == [()]


def test_the_levels_of_a_section_share_its_count_in_rising_order(local):
    local.generate({"easy": 20})
    local.book(out="a", sections=[{"level": ["hard", "easy", "medium"], "count": 8}])
    assert [r["level"] for r in records("a")] == 3 * ["easy"] + 3 * ["medium"] + 2 * ["hard"]
    assert "Easy, Medium, and Hard" in text_of("a/volume-01/interior.pdf")[2]


def test_a_hardcover_wraps_round_its_boards(local):
    order = {"printer": "kdp", "sections": [{"level": "easy", "count": 70, "puzzles_per_page": 1}]}
    local.book(out="hard", binding="hardcover", **order)
    assert json.loads(Path("hard/volume-01/manifest.json").read_text())["binding"] == "hardcover"
    assert local.books()[0].editions[0].binding == "hardcover"
    with pytest.raises(PressError, match="hardcover needs at least 76"):
        local.book(out="thin", title="Thin", binding="hardcover", printer="kdp", sections=EASY)


def test_the_command_line_lists_editions_and_suggests_names(run):
    order = ["book", "--level=easy:2", "--series=Sunday Sudoku"]
    run(*order, "--title=Dimanche", "--language=fr", "--out=fr")
    assert "Dimanche (fr, home, a4, paperback), 8 pages" in run("books", "list").stdout
    assert "Dimanche (fr" in run("books", "list", "--format=table").stdout
    assert json.loads(run("books", "list", "--format=jsonl").stdout)["editions"][0]["spec"]
    result = run("query", "--book=Sundy Sudoku", "--count")
    assert (result.stdout, "nearest names: 'Sunday Sudoku'" in result.stderr) == ("0\n", True)
    run("books", "rename", "Sunday Sudoku", "Weekend")
    assert run("query", "--book=weekend", "--count").stdout == "2\n"
