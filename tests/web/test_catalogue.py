"""A series on the desk, from its first build to its release."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from pipeline import Press
from pipeline.publishing.printers import PRINTERS
from pipeline.publishing.renderings import page_pngs
from tests.support.sql import sql
from tests.web.test_book_form import ISBNS, png

DB = "sudoku-press.db"
SMALL = {"printer": "home", "trim": "a5", "count": ["2", "", "1"]}


@pytest.fixture
def desk(start_desk):
    with Press(DB) as press:
        press.generate({"easy": 30, "hard": 10}, seed=1)
    return start_desk("--threads=1")


def built(desk, form, **changes):
    job = form.submit(do="build", **changes).job
    assert desk.ended(job)["state"] == "done"
    return job


def ids(desk, name):
    return [each["id"] for each in desk.get("puzzles", book=name, sort="number")["items"]]


def standings(desk, job):
    return [volume["standing"] for volume in desk.get(f"jobs/{job}/volumes")["items"]]


def editions(desk):
    (series,) = desk.get("series")["items"]
    return [[edition["title"] for edition in volume["editions"]] for volume in series["volumes"]]


def test_a_book_is_corrected_extended_published_and_released(desk):
    form = desk.open("/make")
    first = built(desk, form, title="Sundya", isbn=ISBNS[0], rising="true", **SMALL)
    assert (
        form.submit(do="build", title="Sundya", isbn=ISBNS[0], rising="true", **SMALL).job == first
    )
    puzzles, page = ids(desk, "Sundya"), desk.open("/series", name="sundya")
    interior = desk.http.get(page.address_of("Interior"))
    assert "sundya-volume-01-en-home-a5-interior.pdf" in interior.headers["content-disposition"]

    edit = page.follow("Edit and build again")
    second = built(desk, edit, title="Sunday")
    stale = edit.submit(do="preview", title="Sunday")
    assert (stale.mistakes, stale.values["series"]) == ({}, ["Sunday"])
    loaded = stale.submit(files={"upload_spec": ("s.toml", b"title = 'Loaded'")}, do="preview")
    assert (loaded.values["title"], loaded.values["series"]) == (["Loaded"], ["Sunday"])
    assert (editions(desk), ids(desk, "Sunday")) == ([["Sunday"]], puzzles)
    assert (standings(desk, first), standings(desk, second)) == (["replaced"], ["proofed"])
    old = desk.open(f"/jobs/{first}")
    assert "Interior" not in old.text and "proofed" not in old.text
    assert "REPLACED-" in desk.http.get(interior.url).headers["content-disposition"]

    more = old.follow("Sunday").follow("Add volumes")
    assert list(more.mistakes) == ["isbn-2"]
    built(desk, more, isbn=ISBNS)
    assert standings(desk, second) == ["proofed"]
    german = desk.open("/series", name="Sunday").follow("Add an edition")
    assert "this edition already" in german.submit(do="build", isbn=ISBNS).mistakes["title"]
    last = built(desk, german, title="Sonntag", language="de")
    assert editions(desk) == [["Sunday", "Sonntag"]] * 2
    assert ids(desk, "Sunday")[:3] == puzzles

    page = desk.open("/series", name="Sunday").form("/series/rename")
    assert list(page.submit(new_name=" ").mistakes) == ["new_name"]
    page = page.submit(new_name="A/B?").form("/series/publish").submit(volume="")
    edit = page.follow("Edit and build again")
    assert "all the same" not in edit.text
    for changes, words in [({"hints": "true"}, "is published"), ({"title": "Other"}, "ISBN too")]:
        asked = edit.submit(do="build", **changes)
        assert list(asked.mistakes) == ["confirmed"] and words in asked.text
    changed = page.follow("Edit and build again").submit(
        do="build", count=["3", "1"], replace="true"
    )
    assert "is published" in changed.mistakes["series"]
    confirm = page.follow("Release…")
    assert list(confirm.submit().mistakes) == ["force"]
    assert confirm.submit(force="true").path == "/books"
    assert standings(desk, last) == ["released"] * 2
    assert "Do not print" in desk.open(f"/jobs/{last}").text


def test_other_sections_need_leave_to_replace_the_book(desk):
    first = built(desk, desk.open("/make"), title="Mine", rising="true", **SMALL)
    assert list(desk.open("/make").submit(do="build", title="MINE").mistakes) == ["title"]
    form = desk.open("/series", name="Mine").follow("Edit and build again")
    refused = form.submit(do="build", count=["4", "1"])
    assert list(refused.mistakes) == ["replace"]
    built(desk, refused, replace="true")
    assert (len(ids(desk, "Mine")), standings(desk, first)) == (5, ["replaced"])


def test_a_build_asks_before_it_drops_an_edition_or_revives_a_volume(desk):
    built(desk, desk.open("/make"), title="Mine", volumes="2", rising="true", **SMALL)
    other = desk.open("/make").submit(do="build", title="Mine", replace="true", printer="home")
    assert list(other.mistakes) == ["confirmed"]
    assert "leave the catalogue: Mine (English, At home, A5, paperback)." in other.text
    desk.post("series/release", name="Mine", volume=1)
    asked = desk.open("/series", name="Mine").follow("Edit and build again").submit(do="build")
    assert "Volume 1 was released" in asked.text
    built(desk, asked, confirmed=re.search(r'name="confirmed" value="(\w+)"', asked.html)[1])
    assert editions(desk) == [["Mine"]] * 2


def test_the_preview_is_the_book_that_is_built(desk):
    keys = {"title": "Same", "printer": "home", "trim": "a5", "hints": True, "rising": False}
    keys |= {"sections": [{"level": "easy", "count": 3}, {"level": "hard", "count": 1}]}
    keys |= {"volumes": 2, "also_in_series": True, "logo": desk.upload("logo.png", png())}
    keys |= {"front_matter": desk.upload("thanks.md", b"# Thanks\n\nTo all.")}

    def previewed(pages):
        shown = {}
        for page in pages:
            answer = desk.http.post("/api/books/preview", params={"page": page}, json=keys).json()
            shown |= {int(n): desk.http.get(at).content for n, at in answer["pictures"].items()}
        return shown, desk.http.get(answer["front"]).content, answer

    _, _, estimate = previewed([0])
    parts = {part["name"]: part["page"] for part in estimate["parts"]}
    assert {"Thanks", "Easy", "Hard", "Hints", "Answers"} <= set(parts)
    without_grids = [1, parts["Contents"], parts["Thanks"], list(parts.values())[-1]]
    before, _, _ = previewed(without_grids)
    job = desk.ended(desk.post("books", **keys)["id"])["id"]
    files = f"/api/jobs/{job}/volumes/1"
    pages = page_pngs(desk.http.get(f"{files}/interior.pdf").content, PRINTERS["home"])
    assert len(pages) == estimate["pages"]
    assert all(before[page] == pages[page - 1] for page in without_grids)
    after, front, estimate = previewed([*range(1, len(pages), 2), len(pages)])
    assert list(after.values()) == pages and not estimate["has_stand_ins"]
    assert front == desk.http.get(f"{files}/front.png").content


def test_a_book_from_the_terminal_keeps_its_files_to_itself(desk):
    Path("logo.png").write_bytes(png())
    with Press(DB) as press:
        sections = [{"level": "easy", "count": 2}]
        press.book(out="mine", title="Mine", logo="logo.png", rising=False, sections=sections)
    page = desk.open("/series", name="Mine")
    assert "does not have its files" in page.text and "Interior" not in page.text
    form = page.follow("Edit and build again")
    assert (form.values["logo"], list(form.mistakes)) == (["logo.png"], ["logo"])
    assert str(desk.folder) not in form.html + desk.http.get(page.address_of("Spec")).text
    # The first release kept no spec, and no more of an edition than its title.
    sql(DB, "UPDATE editions SET spec = NULL, folder = NULL")
    recovered = page.follow("Edit and build again")
    assert (recovered.values["count"], recovered.mistakes) == (["2"], {})
    assert "very puzzles" in recovered.text


def test_files_that_the_first_release_built_at_the_desk_are_found(desk):
    job = built(desk, desk.open("/make"), title="Old", rising="true", **SMALL)
    desk.stop()
    unknown = ", ".join(
        f"{name} = NULL" for name in ("spec", "folder", "printer", "trim", "binding", "pages")
    )
    sql(DB, f"UPDATE editions SET {unknown}")
    sql(DB, "UPDATE jobs SET settings = json_remove(settings, '$.claim', '$.downloadable')")
    desk.start()
    assert standings(desk, job) == ["proofed"]
    assert desk.open("/series", name="Old").address_of("Cover").startswith(f"/api/jobs/{job}/")


def test_a_feed_has_a_calendar_and_is_extended_and_cut_short(desk):
    week = {"day_level": ["easy"] * 6 + ["none"]}
    first = built(
        desk, desk.open("/feed"), title="Daily", start="2027-01-30", end="2027-02-01", **week
    )
    page = desk.open("/series", name="Daily", date="2027-01")
    assert "January 2027" in page.text and "February 2027" in page.follow("Later →").text
    archive = ZipFile(BytesIO(desk.http.get(page.address_of("Download this month")).content))
    assert sorted({name[:10] for name in archive.namelist()}) == ["2027-01-30"]
    assert len(archive.namelist()) == 9

    more = page.follow("Add days")
    assert (more.values["start"], more.values["day_level"]) == (["2027-02-02"], week["day_level"])
    built(desk, more, end="2027-02-02")
    days = desk.get("series/days", name="Daily")["items"]
    assert [day["puzzle"]["date"][5:] for day in days] == ["01-30", "02-01", "02-02"]
    found = desk.open("/puzzles", book="daily", date="2027-02-01")
    assert found.path == f"/puzzles/{days[1]['puzzle']['id']}"

    assert page.follow("Release…").submit(start="2027-02-01", force="true").path == "/series"
    assert [desk.http.get(day["files"]["panel.pdf"]).status_code for day in days] == [200, 404, 404]
    assert f"/jobs/{first}/" in days[0]["files"]["puzzle.svg"]
