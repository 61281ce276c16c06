"""The publisher's own pages: Markdown, inserted PDF pages, and the list of other volumes."""

from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import pypdfium2
import pytest
from font_source_sans_pro import font_files_ttf
from fpdf import FPDF
from PIL import Image, ImageDraw
from pypdf import PdfReader, PdfWriter
from pypdf.generic import RectangleObject

from pipeline import Press, PressError
from pipeline.figures.elements import Box, Text
from pipeline.model.editions import Edition
from pipeline.model.levels import Level
from pipeline.publishing.matter import pages as matter
from pipeline.publishing.matter.documents import LONGEST_FILE, plain_text, read_document
from pipeline.publishing.matter.inserts import put_in_inserted
from pipeline.publishing.matter.notices import matter_notices
from pipeline.publishing.matter.siblings import Sibling
from pipeline.publishing.matter.strips import set_markdown
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.pdf import Sheet, draw
from pipeline.publishing.pdf import written as bytes_of
from pipeline.publishing.series import manuscript_of
from pipeline.publishing.shares import contents_of
from pipeline.publishing.spec_files import load_spec
from pipeline.publishing.volume import make_volume
from pipeline.store import Store

ISBNS = ["9780000000002", "9780000000019", "9780000000026"]
WORDS = "Some words that go on. "


def spec_of(**keys):
    return load_spec(None, {"trim": "6x9", "sections": [{"count": 40}], **keys})


def written(text, name="own.md", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def texts_of(elements):
    return [element for element in elements if isinstance(element, Text)]


def lines_of(page):
    lines = {}
    for text in texts_of(page.elements):
        lines[text.baseline] = lines.get(text.baseline, "") + text.text
    return list(lines.values())


def set_file(text, first_page=5, **keys):
    spec = spec_of(front_matter=written(text), **keys)
    return matter.front_pages(plan_book(spec).frame, first_page, spec)


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["5 * 3 is 15, 5*3*2 is 30, and Leser*innen are Autor*innen."],
        ["2026. A good year.", "2027. Another."],
        ["24. Dezember is a date.", "A quotation.", "- Its author"],
        ["Write <your name> or <b>, to <me@example.com> &amp; don`t, won`t."],
        ["See https://example.com/_a_/__b__/c and example.com/_d_/e."],
        ["[1]: note", "#1 in puzzles"],
    ],
)
def test_plain_text_of_a_key_stays_as_it_is(paragraphs):
    indented = "\n" + "\n\n".join("      " + p.replace(" is ", "\n      is ") for p in paragraphs)
    assert spec_of(introduction=indented).introduction_document.text.split("\n") == paragraphs
    stored = "\n\n".join(paragraphs)
    keys = spec_of(introduction=stored, copyright=stored).as_keys()
    assert keys["introduction"] == keys["copyright"] == stored


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Your Press\n12 High Street\nwww.example.com", None),
        ("For Anna,\nwho waited.", None),
        ("No part of this book\nmay be copied.", "No part of this book may be copied."),
        (f"{WORDS * 3}\n{WORDS}", (WORDS * 4).strip()),
        (
            f"{WORDS * 3}\nFirst edition\nPrinted here",
            f"{(WORDS * 3).strip()}\nFirst edition\nPrinted here",
        ),
        ("one\\\ntwo  \nthree<br>\nfour", "one\ntwo\nthree\nfour"),
        ("あ" * 35 + "\n" + "い" * 9, "あ" * 35 + "い" * 9),
        ("[Us](https://example.com/é) <https://b.org>", "Us (https://example.com/é) https://b.org"),
        ("[me@a.org](mailto:me@a.org) [b][1]\n\n[1]: b.org", "me@a.org b (b.org)"),
        ("#\u00a0Head\n\n**「強調」**の**「例」**だ", "Head\n「強調」の「例」だ"),
        ("Text.\n\n[unused]: b.org", "Text.\n[unused]: b.org"),
        ("1. a\n1. b\n   - c\n   -\n\n`5` <your name>", "1. a\n2. b\n• c\n•\n5 <your name>"),
    ],
)
def test_a_file_keeps_its_words_and_the_breaks_that_were_meant(source, expected):
    assert read_document(written(source)).text == (expected or source)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    text = "# Café\n\nÜber uns,\nthe *end*.\n"
    saved = written(text.replace("\n", "\r\n"), "OWN.TXT", encoding)
    (file,) = spec_of(back_matter=saved).back_matter
    assert read_document(file).blocks == read_document(written(text)).blocks


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\n\nb\n![c](d.png)", "own.md:4: an image"),
        ("a\n\n| b | c |\n|---|---|\n| 1 | 2 |", "own.md:3: a table"),
        ("a\n\n<div class='b'>c</div>", "own.md:3: HTML"),
        ("a\n\n" + "> " * 500 + "b", "own.md:3: lists and quotations may be 5 deep"),
        ("a\n\n# " + "b" * 201, "own.md:3: a heading may have"),
        ("a\nb\n*c ★*", r"own.md:3: .* no glyph for '★'"),
        ("a\n\n*Ж*", "own.md:3: .* no glyph for 'Ж'"),
        ("a\nPK\x03\x04", "own.md:2: this is not text"),
        pytest.param("\n" + "a\n" * 10_001, "own.md:2: over 20,000 characters", id="unbroken"),
        (" \n", "own.md: has no text"),
        pytest.param("a" * (LONGEST_FILE + 1), "own.md: .* 200,000 characters", id="long"),
    ],
)
def test_what_cannot_be_set_is_refused_with_its_place(text, message):
    with pytest.raises(PressError, match=message):
        set_file(text)


def test_a_file_of_another_type_is_refused():
    with pytest.raises(PressError, match=r"front_matter: own.docx: its name must end with"):
        spec_of(front_matter=written("a", "own.docx"))


def test_a_quotation_may_span_faces_and_lines():
    (page,) = set_file('# T\n\nSo "*a* **b**,\nC ***d***" e.', language="de")
    assert [(text.text.strip(), text.face) for text in texts_of(page.elements)[1:]] == [
        *[("So „", "regular"), ("a", "italic"), ("b", "bold"), (",", "regular")],
        *[("C", "regular"), ("d", "bold-italic"), ("“ e.", "regular")],
    ]


def test_no_page_begins_or_ends_with_a_stranded_line():
    parts = (f"## Head\n\nStart {WORDS * (n % 11 + 3)} end.\n\n" for n in range(60))
    text = f"# One\n\n{''.join(parts)}# Two\n\nLast."
    pages = set_file(text, large_print=True)
    for page, following in pairwise(map(lines_of, pages)):
        assert not page[-1].startswith(("Head", "Start"))
        assert not following[0].endswith("end.")
    assert " ".join(line for page in pages for line in lines_of(page)).split() == [
        word for word in text.split() if "#" not in word
    ]
    assert min(text.size for page in pages for text in texts_of(page.elements)) == 18
    for each in (pages, set_file(text, 6, large_print=True)):
        assert [page.bookmark for page in each] == ["One", *[None] * (len(pages) - 2), "Two"]


def test_a_dedication_is_centred_on_a_right_hand_page():
    spec = spec_of(front_matter=written("For Anna"))
    frame = plan_book(spec).frame
    blank, page = matter.front_pages(frame, 4, spec)
    (text,), body = page.elements, frame.body(5)
    assert (blank.elements, page.bookmark) == ([], None)
    assert text.x + frame.fonts.width(text.text, text.size) / 2 == pytest.approx(body.centre)
    assert body.height / 5 < text.baseline - body.y < body.height / 2


def test_the_copyright_page_keeps_short_lines_and_names_the_imprint():
    spec = spec_of(copyright="© 2027 Me\nFirst edition", imprint="Field *Press*")
    (page,) = matter.copyright_pages(plan_book(spec).frame, spec, "Title", 2027, "")
    assert lines_of(page)[:4] == ["Title", "© 2027 Me", "First edition", "Field *Press*"]


def test_markdown_is_set_in_a_box():
    frame, box, source = (
        plan_book(spec_of()).frame,
        Box(50, 80, 120, 9),
        f"**B** {WORDS * 3}{'w' * 60}",
    )
    elements, end = set_markdown(frame, source, box, 10, (1, 2, 3), "right")
    assert {text.colour for text in elements} == {(1, 2, 3)}
    assert min(text.x for text in elements) >= box.x
    assert max(t.x + frame.fonts.width(t.text, 10, t.face) for t in elements) == pytest.approx(170)
    assert 0 < end - elements[-1].baseline < 10
    assert plain_text("**A** b\n\n- c\n- d") == "A b\n• c\n• d"


def own_pdf(name="own.pdf", size=(432, 648), pages="x", x=90, type_size=12, font="own", also=None):
    """In `pages`, a space is a blank page. Each other has red words, a hairline and a link."""
    pdf = FPDF(unit="pt", format=size)
    if font == "own":
        pdf.add_font(font, fname=font_files_ttf["SourceSansPro"])
    for mark in pages:
        pdf.add_page()
        pdf.set_fill_color(255)
        pdf.rect(0, 0, *size, "F")
        if mark != " ":
            pdf.set_font(font, size=type_size)
            pdf.set_text_color(200, 0, 0)
            pdf.text(x, 100, f"Own page {mark}")
            pdf.set_line_width(0.2)
            pdf.line(x, 110, x + 200, 110)
            pdf.link(x, 90, 50, 12, "https://example.com")
    if also:
        also(pdf)
    pdf.output(name)
    return Path(name)


def with_tint(pdf):
    with pdf.local_context(fill_opacity=0.5):
        pdf.set_fill_color(0)
        pdf.rect(90, 120, 50, 50, "F")


def edited(file, change):
    writer = PdfWriter(clone_from=file)
    change(writer)
    writer.write(file)
    return file


def picture_pdf(dpi, mode="L"):
    picture = Image.new(mode, (6 * dpi, 9 * dpi), "white")
    ImageDraw.Draw(picture).rectangle((0, 0, 6 * dpi, 9 * dpi), outline="black", width=9)
    picture.save("picture.pdf", resolution=dpi)
    return Path("picture.pdf")


def notices(file, **keys):
    spec = spec_of(back_matter=file, **keys)
    return "\n".join(matter_notices(spec, plan_book(spec)))


@pytest.mark.parametrize("printer", ["kdp", "ingram", "lulu", "home"])
def test_inserted_pages_pass_each_printers_proof(manuscript, printer):
    files = [
        written("# Own words\n\n- *of* j\n  - b\n\n> c\n\n---\n\n1. d\n2. e"),
        own_pdf(pages="ab", x=3),
        own_pdf("tint.pdf", also=with_tint),
        picture_pdf(200),
        own_pdf("last.PDF", (595, 842), "c    d  "),
    ]
    book = manuscript(16, printer=printer, trim="6x9", back_matter=files, puzzles_per_page=1)
    made = make_volume(book, Path("none"))
    interior, screen = (PdfReader(BytesIO(made.files[n])) for n in ("interior.pdf", "screen.pdf"))
    inserted = [interior.pages[number - 1] for number in made.manifest.inserted_pages]
    assert [page.extract_text().strip()[-1:] for page in inserted] == ["a", "b", "", "", "c", "d"]
    assert made.manifest.inserted_pages[0] % 2 == 1
    assert not any(page.annotations for page in inserted)
    assert "Own page a" in screen.pages[made.manifest.inserted_pages[0] - 1].extract_text()
    assert screen.outline[-1].title == "Own words"
    assert "Own words" in interior.pages[2].extract_text()


@pytest.mark.parametrize("font", ["own", "helvetica"])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_and_trimmed_page_prints_as_it_looks(manuscript, font, turn):
    size = (648, 432) if turn % 180 else (432, 648)

    def trim(writer):
        writer.pages[0].rotate(turn).cropbox = RectangleObject((10, 0, 999, 999))
        writer.pages[0].trimbox = RectangleObject((20, 30, 20 + size[0], 30 + size[1]))

    def crop_mark(pdf):
        pdf.line(0, 10, 15, 10)

    file = edited(own_pdf(size=(size[0] + 50, size[1] + 50), font=font, also=crop_mark), trim)
    book = manuscript(40, printer="lulu", trim="6x9", front_matter=file)
    frame = plan_book(book.spec).frame
    pages = matter.front_pages(frame, 1, book.spec)

    def with_inserted():
        blank = draw(pages, Sheet(432, 648, 9), frame.fonts, "", "", book.date)
        put_in_inserted(blank, pages, 1, frame, book.spec)
        return bytes_of(blank)

    printed = with_inserted()
    assert printed == with_inserted()
    given, got = pypdfium2.PdfDocument(file)[0], pypdfium2.PdfDocument(printed)[0]
    given.set_cropbox(*given.get_trimbox())
    got.set_cropbox(9, 9, 441, 657)
    ink = [
        p.render().to_pil().convert("L").point(lambda v: v < 250).getbbox() for p in (given, got)
    ]
    assert ink[1] == pytest.approx(ink[0], abs=2)
    assert ("Own page" in got.get_textpage().get_text_range()) == (font == "own")


def test_each_change_is_told_once():
    assert notices(own_pdf(pages="ab", size=(612, 792)), printer="ingram").split("\n") == [
        "own.pdf, pages 1-2: scaled to 71%, since its size is 8.5x11 inches and the trim is 6x9.",
        "own.pdf, pages 1-2: its thin lines are thickened to 0.75 pt.",
        "own.pdf, pages 1-2: its colours are turned to grey.",
    ]
    assert "moved, to keep its ink out of the margins" in notices(own_pdf(x=3))
    assert "600 dpi, since it has transparency" in notices(own_pdf(also=with_tint))
    assert "600 dpi, since it has a font that is not embedded" in notices(own_pdf(font="times"))
    assert "plain grey of PDF/X-1a" in notices(picture_pdf(200, "RGB"), printer="ingram")
    assert "only 223 dpi" in notices(picture_pdf(200), printer="kdp")


def spoilt(change):
    file = own_pdf()
    file.write_bytes(change(file.read_bytes()))
    return file


def with_broken_drawing(data):
    start = data.index(b"stream\n") + 20
    return data[:start] + b"spoilt" + data[start + 6 :]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: edited(own_pdf(), lambda w: w.encrypt("secret")), "own.pdf: is encrypted"),
        (lambda: edited(own_pdf(), lambda w: w.encrypt("", "owner")), "own.pdf: is encrypted"),
        (lambda: written("words", "own.pdf"), "own.pdf: damaged, or not a PDF"),
        (lambda: spoilt(lambda data: data[: len(data) // 2]), "own.pdf: damaged"),
        (lambda: spoilt(with_broken_drawing), "own.pdf, page 1: damaged"),
        (lambda: own_pdf(pages=" " * 201), "own.pdf: has 201 pages"),
        (lambda: own_pdf(pages=" a", type_size=6), "own.pdf, page 2: its smallest type is 6.00 pt"),
        (lambda: own_pdf(also=lambda pdf: pdf._out("q Q " * 1_100_000)), "page 1: .* 4 MB"),
        (lambda: picture_pdf(72), "picture.pdf, page 1: a picture has 80 dpi"),
    ],
)
def test_what_a_printer_would_refuse_is_found_from_the_spec_alone(make, message):
    with pytest.raises(PressError, match=message):
        plan_book(spec_of(front_matter=make(), printer="kdp"))


@pytest.mark.parametrize("keys", [{"trim": "5x8"}, {"trim": "5x8", "large_print": True}, {}])
@pytest.mark.parametrize("others", [1, 11, 300])
def test_the_other_volumes_take_one_page(manuscript, keys, others):
    book = manuscript(also_in_series=True, **keys)
    siblings = [Sibling(n + 2, "Title", True, 50, (Level.EASY,), ISBNS[0]) for n in range(others)]
    frame = plan_book(book.spec).frame
    assert matter.back_pages(frame, 31, book.spec, book) == []
    (page,) = matter.back_pages(frame, 31, book.spec, replace(book, siblings=siblings))
    words = " ".join(lines_of(page))
    listed = words.count(ISBNS[0])
    assert listed == others or f"and {others - listed} more volume" in words
    assert listed >= min(others, 11 - 4 * book.spec.large_print)
    assert "50 puzzles: Easy" in words
    assert max(text.baseline for text in texts_of(page.elements)) < frame.body(31).bottom


def test_the_other_volumes_come_from_the_ledger(db):
    def series(volumes, count=2, **keys):
        sections = [{"level": "easy", "count": count}]
        return spec_of(volumes=volumes, sections=sections, also_in_series=True, **keys)

    def listed(spec):
        return [(s.volume, s.title, s.isbn) for s in manuscript_of(store, spec, 1).siblings]

    def reserve(spec, draft=False):
        with store.catalogue.changing() as ledger:
            for volume in range(1, spec.volumes + 1):
                book = ledger.create(
                    "Sudoku", volume, contents_of(spec), numbered=True, draft=draft
                )
                ledger.append(book, [ids.pop() for _ in range(spec.sections[0].count)])
                yield book

    with Press(db, threads=1) as press:
        press.generate({"easy": 8}, seed=1)
        ids = [puzzle.id for puzzle in press.query()]
    store, whole = Store(db), series(3, isbn=ISBNS)
    _, second, third = reserve(whole)
    first = Sibling(2, "Sudoku", True, 2, (Level.EASY,), ISBNS[1])
    assert manuscript_of(store, whole, 1).siblings == (
        first,
        first._replace(volume=3, isbn=ISBNS[2]),
    )
    assert listed(series(1)) == []

    with store.catalogue.changing() as ledger:
        ledger.editions(second).record(whole.edition_of(2), [], None)
        ledger.editions(third).record(Edition(title="Rätsel", language="de"), [], None)
    assert listed(whole) == [(2, "Sudoku", ISBNS[1]), (3, "Sudoku", ISBNS[2])]
    assert listed(series(1)) == [(2, "Sudoku", ISBNS[1])]
    assert listed(series(1, trim="a4")) == [(2, "Sudoku", None)]
    assert listed(series(1, language="de")) == [(3, "Rätsel", None)]

    list(reserve(draft := series(2, count=1), draft=True))
    assert manuscript_of(store, draft, 1).siblings == (first._replace(puzzles=1, isbn=None),)
    with store.catalogue.changing() as ledger:
        ledger.release(second)
    assert listed(whole) == [(3, "Sudoku", ISBNS[2])]
    store.close()
