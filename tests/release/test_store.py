"""A store that an earlier release made opens whole, and its unfinished work goes on."""

import json
import re
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from pipeline import Filter, Press, PressError, rate
from pipeline.stages.rate import RATER_VERSION
from tests.release import stores
from tests.release.stores import cut_to
from tests.support.sql import sql


@pytest.fixture(params=stores.RELEASES, ids=lambda release: release.name)
def expected(request, db, tmp_path):
    """Unpacks the store and its files, and gives what the release itself said of them."""
    stores.unpack(request.param, db, tmp_path)
    return json.loads((request.param / "expected.json").read_text())[stores.sort_of(db)]


def without_minutes(report):
    """Today's rater has another model of the minutes. They are the last column of `rate`."""
    if isinstance(report, dict):
        return {key: without_minutes(value) for key, value in report.items() if key != "minutes"}
    if isinstance(report, list):
        return list(map(without_minutes, report))
    return re.sub(r",[0-9.]+\n", "", report) if isinstance(report, str) else report


def assert_rated_anew(db):
    """A batch that the release had rated is not stored under today's version with old minutes."""
    current = sql(db, "SELECT id FROM puzzles WHERE rater_version = ?", RATER_VERSION)
    with Press(db) as press:
        for puzzle in press.query(Filter(id=[key for (key,) in current])):
            assert puzzle.minutes == rate(asdict(puzzle)).minutes


def test_the_store_opens_whole(db, expected):
    assert cut_to(expected["contents"], stores.contents(db)) == expected["contents"]


def test_a_published_series_is_rebuilt_as_it_was_and_its_old_manifests_pass(db, expected):
    def proofs():
        return [(proof.puzzles, proof.faults) for proof in press.proof("rebuilt")]

    with Press(db, threads=1) as press:
        volumes = press.book("book.toml", out="rebuilt")
        assert proofs() == [(6, ()), (6, ())]
        for volume in volumes:
            new = Path(volume.folder, "manifest.json")
            old = Path("series", new.relative_to("rebuilt"))
            kept = json.loads(old.read_text())
            del kept["format"], kept["recipe"], kept["files"]  # These change with the code.
            assert cut_to(kept, json.loads(new.read_text())) == kept
            shutil.copy(old, new)
        assert proofs() == [(6, ()), (6, ())]
    found = stores.contents(db)
    assert found["jobs"].pop(0)["action"] == "book"  # The rebuild is a job, and orders nothing.
    assert cut_to(expected["contents"], found) == expected["contents"]


def test_rating_the_stock_again_changes_only_minutes_and_a_book_keeps_its_order(db, expected):
    def rebuilt(out):
        manifests = (Path(v.folder, "manifest.json") for v in press.book("book.toml", out=out))
        return [json.loads(each.read_text())["puzzles"] for each in manifests]

    with Press(db, threads=1) as press:
        stock, books = list(press.query()), rebuilt("before")
        press.rerate()
        for old, new in zip(stock, press.query(), strict=True):
            assert new == replace(old, minutes=rate(asdict(old)).minutes)
        assert books != (again := rebuilt("after"))
        assert without_minutes(books) == without_minutes(again)


def test_the_files_of_an_old_published_series_are_protected(db, expected):
    with Press(db, threads=1) as press:
        with pytest.raises(PressError, match="which is published"):
            press.book("book.toml", out="series", title="Another")
        (first, _) = press.book("book.toml", out="series")
        book = next(book for book in press.books() if book.title == first.title)
    assert [(edition.published, bool(edition.trim)) for edition in book.editions] == [(True, True)]


@pytest.mark.parametrize("action", stores.PAUSED)
def test_a_paused_job_resumes_to_what_the_release_gave(db, expected, tmp_path, action):
    found = stores.resume(db, tmp_path, action, expected["jobs"][action])
    wanted = expected["resumed"][action]
    if action == "rerate":  # Far more is stale now than the six that the release counted.
        (job,), stale = found["jobs"], {each["record"]["id"] for each in wanted["puzzles"]}
        assert job["done"] == job["total"] > len(stale)
        found["jobs"] = [job | {"done": len(stale), "total": len(stale)}]
        found["puzzles"] = [each for each in found["puzzles"] if each["record"]["id"] in stale]
    if action != "book":  # That takes only puzzles that were rated before.
        assert_rated_anew(db)
        wanted, found = without_minutes(wanted), without_minutes(found)
    assert cut_to(wanted, found) == wanted


def test_a_desk_takes_up_abandoned_jobs_and_revives_a_cancelled_one(db, expected, tmp_path):
    found = stores.open_desk(db, tmp_path, expected["jobs"])
    wanted = expected["desk"]
    for report in (wanted, found):
        # A book's unfinished order goes on now, where 3b36816 cancelled it and placed another. So
        # only the jobs of note are compared, and a printed puzzle may come from either order.
        report["jobs"] = [job for job in report["jobs"] if job["id"] in expected["jobs"].values()]
        report["puzzles"] = [p | {"job": None} if p["book"] else p for p in report["puzzles"]]
        del report["counts"]["jobs"]
    wanted, found = without_minutes(wanted), without_minutes(found)
    assert cut_to(wanted, found) == wanted
