"""The form of a book, sent as a browser without scripts would send it."""

import ast
import re
import tomllib
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

import pipeline
from pipeline.publishing.feeds.spec import FeedSpec
from pipeline.publishing.font_files import built_in_fonts
from pipeline.publishing.printers import BINDINGS
from pipeline.publishing.sections import Choice, Section
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.spec_files import load
from pipeline.web.forms.book import BookForm
from pipeline.web.forms.feed import FeedForm
from pipeline.web.forms.rows import DAYS, SECTIONS
from pipeline.web.wording import for_page
from tests.web.conftest import MARKUP

SOURCE = Path(pipeline.__file__).parent
ISBNS = ["978-0-00-000000-2", "9780000000019"]
JARGON = r"--\w|[a-z]:\d+[,)]|PDFium|`|\w\[\d|sudoku-press|\b[a-z]+_[a-z]+\b|Input should|ledger"

FULL_SPEC = """
Title = "All of It"
series = "All"
subtitle = "Every key"
author = "The Editors"
language = "de"
seed = 5
volumes = 2
isbn = ["978-0-00-000000-2", "9780000000019"]
printer = "KDP"
trim = "150x220mm"
paper = "cream"
price = { usd = 9.99, uk = 7.5 }
keywords = "one; two"
description = "First.\\n\\nSecond."
introduction = "# Hello\\n\\nSome *words*."
hide = []
rising = false
hints = true
answers_per_page = 12
phrases = { easy = "Sanft" }
theme = { based_on = "classic", cover = { capitals = true } }

[[sections]]
level = ["easy", "hard"]
count = 30
title = "Mixed"
minutes = [5, 90]
avoids = ["x-wing", "swordfish"]

[[sections]]
kind = "6x6"
level = "Easy"
count = 20
shapes = true
puzzles_per_page = 4
"""


def png(size=(600, 600)):
    Image.new("RGB", size, "teal").save(file := BytesIO(), "PNG")
    return file.getvalue()


def test_the_forms_have_every_key_of_a_spec():
    assert set(BookSpec.model_fields) - set(BookForm.FIELDS) == {"sections", "week", "price"}
    assert set(FeedSpec.model_fields) - set(FeedForm.FIELDS) == {"week"}
    assert set(Section.model_fields) == set(SECTIONS.fields)
    assert set(Choice.model_fields) == set(DAYS.fields)


@pytest.mark.parametrize(
    "spec",
    [FULL_SPEC, *sorted((SOURCE.parent / "examples").glob("*.toml"))],
    ids=lambda s: str(s)[-12:],
)
def test_a_spec_comes_out_of_the_form_as_it_went_in(stocked, spec):
    text = spec if isinstance(spec, str) else spec.read_text()
    is_feed = "feed" in getattr(spec, "name", "")
    files = {"upload_spec": ("spec.toml", text.replace("\n", "\r\n").encode("utf-8-sig"))}
    form = stocked.open("/feed" if is_feed else "/make", title="").submit(files=files, do="preview")
    if form.mistakes:  # An example may name files, or series to reprint, that the desk lacks.
        assert all(re.search("not on the desk|has no '|lacks", m) for m in form.mistakes.values())
        return
    sent = form.send(do="download")
    Path("in.toml").write_text(text)
    Path("out.toml").write_bytes(sent.content)
    given, got = (
        load(FeedSpec if is_feed else BookSpec, name, {}) for name in ("in.toml", "out.toml")
    )
    assert [each.filter for each in got.choices] == [each.filter for each in given.choices]
    plain = {"sections": {"__all__": set(Choice.model_fields)}, "week": True}
    assert got.model_dump(exclude=plain) == given.model_dump(exclude=plain)


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"title": " "}, "title", "Give it a title"),
        ({"title": MARKUP}, "title", "is published"),
        ({"title": "数独"}, "font", "Upload a Japanese font"),
        ({"subtitle": "x" * 201}, "subtitle", "200 characters"),
        ({"blurb": "x" * 1501}, "blurb", "1,500 characters"),
        (
            {"level": ["", "easy", "easy"], "count": ["900", "", ""]},
            "section-1-level",
            "Name a level",
        ),
        ({"phrases": "easy = 1"}, "phrases", "quotation marks"),
        ({"volumes": "101"}, "volumes", "100 at most"),
        ({"count": ["0", "0", ""]}, "section-1-count", "at least one section"),
        ({"count": ["", "many", "4"]}, "section-2-count", "whole number"),
        (
            {"count": ["", "1", "1"]},
            "section-2-count",
            "needs at least 24. The nearest count that fits is",
        ),
        ({"kind": ["9x9", "9x9", "4x4"]}, "section-3-level", "4x4 offers only"),
        ({"section_rating": ["", "3-2", ""]}, "section-2-rating", "runs backwards"),
        ({"section_tag": ["", "", "old"]}, "section-3-tag", "It lacks 40"),
        ({"section_reprint": ["", "None", ""]}, "section-2-reprint", "catalogue has no 'None'"),
        (
            {"section_puzzles_per_page": ["6", "", ""], "large_print": "true"},
            "section-1-puzzles_per_page",
            "too small",
        ),
        ({"kind": ["samurai", "9x9", "9x9"], "trim": "5x8"}, "trim", "These fit"),
        ({"printer": "lulu", "trim": "8x10"}, "trim", "Lulu has no '8x10'"),
        ({"printer": "lulu", "binding": "hardcover"}, "binding", "only for Amazon KDP"),
        ({"trim": "custom", "custom_trim": "2x2"}, "custom_trim", "any size from"),
        ({"volumes": "2", "isbn": [ISBNS[0], ""]}, "isbn-2", "needs its own"),
        ({"volumes": "2", "isbn": [ISBNS[0], "9780000000010"]}, "isbn-2", "wrong check digit"),
        ({"spine": "2"}, "spine", "does not fit"),
        ({"cover_colour": "blue"}, "cover_colour", "#1d4e89"),
        ({"price_uk": "cheap"}, "price_uk", "not a price in GBP"),
        ({"phrases": "easy: Gentle"}, "phrases", "Write line 1 as"),
        ({"phrases": 'esay = "Gentle"'}, "phrases", "no phrase 'esay'"),
        ({"own_language": "sv"}, "own_language", "not built in"),
        ({"introduction": "![a](b.png)"}, "introduction", "an image"),
        ({"logo": "logo.png"}, "logo", "logo.png is not on the desk"),
        ({"arrangement": "days", "start": "2027-01-01"}, "end", "Choose a date"),
        ({"arrangement": "days", "start": "2027-02-01", "end": "2027-01-01"}, "end", "No day"),
    ],
)
def test_a_mistake_stands_beside_its_field_and_all_is_kept(
    stocked, blank_form, changes, field, words
):
    jobs = stocked.get("jobs")
    refused = blank_form.submit(do="build", **changes)
    assert (refused.path, list(refused.mistakes), refused.focus) == ("/make", [field], field)
    assert words in refused.mistakes[field]
    assert not re.search(JARGON, refused.mistakes[field])
    sent = blank_form.values | changes
    for name in sent.keys() - {"shown_volume", "spine_for"}:
        typed = [sent[name]] if isinstance(sent[name], str) else sent[name]
        assert refused.values[name][: len(typed)] == typed
    assert refused.status >= 400 and stocked.get("jobs") == jobs


@pytest.fixture(scope="module")
def blank_form(stocked):
    return stocked.open("/make")


def messages_in(file):
    """Gives each text in a module, with an X for whatever is put into it."""
    tree = ast.parse(file.read_text())
    inner = {
        id(part)
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        for part in node.values
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(
                part.value if isinstance(part, ast.Constant) else "X" for part in node.values
            )
        elif (
            isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in inner
        ):
            yield node.value


def test_no_message_that_a_page_may_show_names_a_flag():
    files = [
        f
        for name in ("publishing", "stages", "kinds", "formats")
        for f in (SOURCE / name).rglob("*.py")
    ]
    # The desk gives each build a new folder, so it never meets what another has left there.
    texts = [text for file in files if file.stem != "overwriting" for text in messages_in(file)]
    flagged = [text for text in texts if re.match(r"(?!sudoku-press).* --(?!init)[a-z]", text)]
    assert len(flagged) > 10
    assert [text for text in flagged if re.search(r" --[a-z]", for_page(text))] == []


def test_each_printer_is_offered_only_its_own_trims_and_keeps_its_own_spine(blank_form):
    for (printer, binding), rules in BINDINGS.items():
        form = blank_form.submit(do="preview", printer=printer, binding=binding, title="")
        assert set(form.offered["trim"]) - {"", "custom"} == set(rules.trims)
        assert ("hardcover" in form.offered["binding"]) == (printer == "kdp")
    ingram = blank_form.submit(do="preview", printer="ingram").submit(do="preview", spine="0,21")
    assert "spine 0.21 in" in ingram.text
    kdp = ingram.submit(do="preview", printer="kdp")
    assert (kdp.values["spine"], kdp.mistakes) == ([""], {})
    assert "spine" not in tomllib.loads(ingram.send(do="download", printer="kdp").text)
    assert kdp.submit(do="preview", printer="ingram").values["spine"] == ["0,21"]


def test_uploads_outlast_a_mistake_and_a_bad_one_is_blamed(stocked, blank_form):
    font = built_in_fonts()["SourceSansPro-Light"]
    files = {"upload_logo": ("Our Logo.PNG", png()), "upload_font": ("own.ttf", font.read_bytes())}
    form = blank_form.submit(files=files, do="build", title="").submit(do="preview", title="Mine")
    assert (form.mistakes, "Our-Logo.png" in form.text) == ({}, True)
    assert tomllib.loads(form.send(do="download").text)["logo"] == form.values["logo"][0]
    bad = {
        "bold_font": ("bold.ttf", b"not a font", "bold.ttf: not a usable"),
        "cover_wrap": ("wrap.png", png(), "the cover takes"),
        "front_matter": ("page.pdf", b"not a PDF", "page.pdf: damaged"),
        "own_theme": ("own.toml", b"[pages]\ncell = 9", "pages.cell"),
        "logo": ("empty.png", b"", "empty.png is empty"),
        "spec": ("spec.toml", b"titel = 'x'", "the key 'titel'"),
    }
    for field, (name, data, words) in bad.items():
        refused = form.submit(files={f"upload_{field}": (name, data)}, do="preview")
        assert words in refused.mistakes[field]
        assert str(stocked.folder) not in refused.html and refused.values["title"] == ["Mine"]


def test_an_upload_takes_the_place_of_the_missing_file_that_a_spec_names(blank_form):
    form = blank_form.submit(do="preview", back_matter=["about us.md"])
    assert "about us.md is not on the desk" in form.mistakes["back_matter"].lower()
    form = form.submit(files={"upload_back_matter": ("about us.md", b"# Us")}, do="preview")
    assert (form.mistakes, len(form.values["back_matter"])) == ({}, 1)


def test_rows_are_added_and_removed_and_a_stray_parameter_does_no_harm(stocked, blank_form):
    form = blank_form.submit(do="add", count=["1", "0", "60"]).submit(do="remove-1")
    assert form.values["count"] == ["0", "60", "20"]
    assert "puzzles 80" in form.text and "Section 1 has no puzzles" in form.text
    assert stocked.open("/make", utm_source="mail").values["count"] == ["40"] * 3
