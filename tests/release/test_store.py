"""A store that an earlier release made opens whole, and its unfinished work goes on."""

import json
import shutil
from pathlib import Path

import pytest

from pipeline import Press, PressError
from tests.release import stores
from tests.release.stores import cut_to


@pytest.fixture(params=stores.RELEASES, ids=lambda release: release.name)
def expected(request, db, tmp_path):
    """Unpacks the store and its files, and gives what the release itself said of them."""
    stores.unpack(request.param, db, tmp_path)
    return json.loads((request.param / "expected.json").read_text())[stores.sort_of(db)]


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
    assert cut_to(expected["resumed"][action], found) == expected["resumed"][action]


def test_a_desk_takes_up_abandoned_jobs_and_revives_a_cancelled_one(db, expected, tmp_path):
    found = stores.open_desk(db, tmp_path, expected["jobs"])
    wanted = expected["desk"]
    for report in (wanted, found):
        # A book's unfinished order goes on now, where 3b36816 cancelled it and placed another. So
        # only the jobs of note are compared, and a printed puzzle may come from either order.
        report["jobs"] = [job for job in report["jobs"] if job["id"] in expected["jobs"].values()]
        report["puzzles"] = [p | {"job": None} if p["book"] else p for p in report["puzzles"]]
        del report["counts"]["jobs"]
    assert cut_to(wanted, found) == wanted
