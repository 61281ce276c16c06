"""Finished files never hold a puzzle that was freed while they were being made."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from pipeline import Filter, Press, PressError
from pipeline.errors import Outage
from pipeline.formats import writing
from pipeline.jobs.actions import rounds
from pipeline.jobs.backend import Backend
from pipeline.publishing import series, volume
from pipeline.storage import open_storage
from pipeline.storage.folder import Folder
from pipeline.store.catalogue import Catalogue
from tests.support.servers import PROGRAM, children_of, has_ended, wait_for

EASY, MEDIUM = [{"level": "easy", "count": 2}], [{"level": "medium", "count": 1}]


@pytest.fixture(params=["book", "shared/book", "copied"])
def out(request, monkeypatch):
    """A local build, one into shared storage, and one that is copied out of it."""
    if request.param != "book":
        request.getfixturevalue("folder")
        monkeypatch.setattr(Backend, "storage", lambda b: b.shared and open_storage(b.shared))
    return request.param


@pytest.fixture
def press(out):
    with Press("test.db", threads=1) as opened:
        yield opened


def printed(folder):
    manifests = Path(folder).glob("*/manifest.json")
    return {p["id"] for path in manifests for p in json.loads(path.read_text())["puzzles"]}


def while_typesetting(monkeypatch, number, interruption):
    honest, left = volume.typeset, [interruption]

    def typeset(plan, manuscript):
        if manuscript.volume == number and left:
            with Press("test.db", threads=1, shared="") as other:
                left.pop()(other)
        return honest(plan, manuscript)

    monkeypatch.setattr(volume, "typeset", typeset)


@pytest.mark.parametrize("number", [1, 2])
def test_a_release_during_a_build_leaves_no_files(press, out, number, monkeypatch):
    while_typesetting(monkeypatch, number, lambda other: other.release("Sudoku"))
    with pytest.raises(PressError, match="released or replaced"):
        press.book(out=out, sections=EASY, volumes=2)
    assert list(Path(out).iterdir()) == []
    assert press.resume(1).state == "done"
    assert [proof.faults for proof in press.proof(out)] == [(), ()]


def test_a_volume_that_is_released_after_it_was_written_is_removed(press, out, monkeypatch):
    while_typesetting(monkeypatch, 3, lambda other: other.release("Sudoku", volume=1))
    with pytest.raises(PressError, match="Volume 1 of 'Sudoku' was released"):
        press.book(out=out, sections=EASY, volumes=3)
    assert not Path(out, "volume-01").exists()
    assert printed(out) <= {p.id for p in press.query(Filter(used=True))}


@pytest.mark.parametrize("same_folder", [True, False])
def test_a_replacement_during_a_build_wins(press, out, same_folder, monkeypatch):
    other_out = out if same_folder else "other"
    while_typesetting(
        monkeypatch, 2, lambda other: other.book(out=other_out, sections=MEDIUM, replace=True)
    )
    with pytest.raises(PressError, match="released or replaced"):
        press.book(out=out, sections=EASY, volumes=2)
    wait_for(lambda: press.job(3).state == "done", "the other")
    assert printed(out) | printed(other_out) == {p.id for p in press.query(Filter(used=True))}
    assert [proof.faults for proof in press.proof(other_out)] == [()]


def test_a_shorter_replacement_removes_the_volumes_that_it_lacks(press, out):
    press.book(out=out, sections=EASY, volumes=2)
    with Press("another.db", shared="") as another:
        another.book(out="theirs", sections=EASY)
    Path("theirs/volume-01").rename(f"{out}/volume-09")
    press.book(out=out, sections=MEDIUM, replace=True)
    assert sorted(path.name for path in Path(out).iterdir()) == ["volume-01", "volume-09"]


def test_a_build_waits_out_an_outage_at_any_step(press, out, monkeypatch):
    honest, calls = Catalogue.changing, []
    failing = {1, 3, 7, 10, 12, 15, 18}

    def changing(catalogue):
        calls.append(1)
        if len(calls) in failing:
            raise Outage("It is away.")
        return honest(catalogue)

    monkeypatch.setattr(Catalogue, "changing", changing)
    assert len(press.book(out=out, sections=EASY, volumes=2)) == 2
    assert len(calls) > 15
    assert [proof.faults for proof in press.proof(out)] == [(), ()]


def test_files_take_their_names_only_while_the_ledger_is_locked(press, out, monkeypatch):
    honest, locked = Folder.move, []

    def move(storage, source, target):
        locked.append(press._backend.store().database._turn.locked())
        honest(storage, source, target)

    monkeypatch.setattr(Folder, "move", move)
    press.book(out=out, sections=EASY)
    assert len(locked) >= len(series.FILES)
    assert all(locked)


@pytest.mark.parametrize("name", ["a.csv", "a.svg"])
def test_a_release_during_an_export_leaves_no_files(db, name, monkeypatch):
    function = "write_rows" if name == "a.csv" else "write_each"
    honest = getattr(writing, function)

    def write(*arguments):
        honest(*arguments)
        monkeypatch.setattr(writing, function, honest)
        with Press(db) as other:
            other.release("Post")
            other.export("other.txt", limit=2, publish="Post")

    monkeypatch.setattr(writing, function, write)
    with Press(db) as press:
        press.generate({"easy": 3})
        with pytest.raises(PressError, match="released while"):
            press.export(f"out/{name}", publish="Post")
        assert [(book.puzzles, book.published) for book in press.books()] == [(2, True)]
    assert list(Path("out").iterdir()) == []


def test_a_killed_typesetter_is_named_and_the_others_end():
    command = [PROGRAM, "book", "--level=easy:50", "--volumes=99", "--threads=2", "--out=book"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: len(children_of(process.pid)) == 2, "the typesetters")
        first, second = children_of(process.pid)
        os.kill(first, signal.SIGKILL)
        said = process.communicate(timeout=60)[1]
    assert "was killed by signal 9" in said
    assert ("Traceback" in said, process.returncode, has_ended(second)) == (False, 2, True)


def test_typesetters_are_not_forked_and_pass_their_warnings_on(monkeypatch, caplog):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    monkeypatch.setattr("pipeline.publishing.typesetters._SECONDS_WORTH_SHARING", 0)
    Image.new("RGB", (40, 40)).save("art.png")
    with Press(threads=2) as press:
        assert len(press.book(out="book", sections=EASY, volumes=2, cover_image="art.png")) == 2
    assert "dots an inch" in caplog.text


@pytest.mark.parametrize("verb", ["pause", "cancel"])
def test_a_resumed_build_whose_title_was_taken_removes_its_files(press, out, verb, monkeypatch):
    def stop(other):
        wait_for(Path(out, "volume-01/manifest.json").exists, "the first volume")
        getattr(other, verb)(1)

    while_typesetting(monkeypatch, 2, stop)
    with pytest.raises(PressError, match="Job 1 was"):
        press.book(out=out, sections=EASY, volumes=3)
    press.book(out="other", sections=MEDIUM, replace=True)
    assert (press.resume(1).state, printed(out)) == ("failed", set())


def quiet_book(**spec):
    with Press("quiet.db", threads=1, shared="") as press:
        press.book(out="quiet", **spec)
    return printed("quiet")


def test_an_order_that_fails_again_is_not_placed_anew(press, out, monkeypatch):
    spec = {"sections": MEDIUM, "seed": 1}
    with monkeypatch.context() as patch:
        patch.setattr(rounds, "rate_proved", lambda *_: 1 / 0)
        with pytest.raises(PressError, match="Job 2 ended failed"):
            press.book(out=out, **spec)
        assert press.resume(1).state == "failed"
    assert press.resume(1).state == "done"
    assert (len(press.jobs()), printed(out)) == (2, quiet_book(**spec))


@pytest.mark.usefixtures("few_tries")
def test_a_build_that_stopped_after_a_section_ran_out_orders_the_same(press, out, monkeypatch):
    scarce = {"kind": "4x4", "level": "easy", "count": 16, "clues": 4, "symmetry": "none"}
    spec = {"sections": [scarce, *EASY, *MEDIUM], "seed": 1, "repeats": True}
    honest = rounds.rate_proved

    def rate(proved, *rest):
        if proved.puzzles.layout.size == 9:
            press.pause(1)
        return honest(proved, *rest)

    with monkeypatch.context() as patch, pytest.raises(PressError, match="was paused"):
        patch.setattr(rounds, "rate_proved", rate)
        press.book(out=out, **spec)
    assert press.resume(1).state == "done"
    assert printed(out) == quiet_book(**spec)
