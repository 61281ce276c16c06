"""Trims, spines and barcodes, and what the proof asks of a cover at each printer."""

import json
from datetime import UTC, datetime
from functools import cache
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
import zxingcpp
from PIL import Image
from pypdf import PdfReader

from pipeline.errors import PressError
from pipeline.figures.elements import Box, Page, Picture, Shape, Text
from pipeline.publishing.barcodes import barcode, barcode_box
from pipeline.publishing.finishing import for_printer
from pipeline.publishing.manifest import Manifest
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.pdf import Sheet, draw, written
from pipeline.publishing.printers import INGRAM, KDP, KDP_HARDCOVER, LULU, trim_size
from pipeline.publishing.proof.ink import read_ink
from pipeline.publishing.proof.printing import cover_faults, file_faults, page_faults
from pipeline.publishing.spec_files import load_spec
from pipeline.publishing.typography import Typography
from pipeline.publishing.volume import make_volume

DAY = datetime(2026, 1, 1, tzinfo=UTC)
ISBN, OTHER = "978-0-306-40615-7", "979-10-90636-07-1"
BACK = Box(0, 0, 432, 648)


def spec_of(count=26, **keys):
    return load_spec(None, {"sections": [{"count": count, "puzzles_per_page": 1}], **keys})


FONTS = Typography(spec_of())


@pytest.fixture(scope="module")
def build(stock):
    @cache
    def built(count=26, **keys):
        manuscript = Manuscript(spec_of(count, **keys), 1, False, DAY, stock[:count])
        return make_volume(manuscript, Path("nowhere"))

    return built


@pytest.fixture
def manifest(build):
    def changed(printer="kdp", **keys):
        keys = {"printer": printer, "pages": 200, "isbn": None, **keys}
        found = build(printer="kdp", isbn=ISBN).manifest.model_copy(update=keys)
        return found.model_copy(update={"spine": found.rules.spine(found.pages, "white"), **keys})

    return changed


def faults_of_cover(manifest, *elements):
    """Proofs a navy cover that has only these elements."""
    rules = manifest.rules
    width, height = rules.cover_panel(manifest.trim)
    width = 2 * width + manifest.spine if rules.wraps else width
    sheet = Sheet(72 * width, 72 * height, 72 * rules.cover_bleed, rules.cmyk_cover)
    page = Page([Shape(Box(0, 0, sheet.width, sheet.height), (20, 70, 125)), *elements])
    pdf = for_printer(draw([page], sheet, FONTS, "Title", "", DAY), sheet, rules)
    return "; ".join([*cover_faults(manifest, list(read_ink(pdf))), *file_faults(manifest, pdf)])


def label(rules, isbn=ISBN):
    return barcode(FONTS, rules, barcode_box(rules, BACK), isbn)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("6x9", ["6 X 9", "6×9", "6x9in", '6" x 9"', "6.0x9,00", "152x229mm", "15.24x22.86 cm"]),
        ("a5", ["A5", "148x210mm", "148 x 210 mm", "148mm x 210mm", "14,8x21cm", "5.83x8.27"]),
        ("a4", ["210x297mm"]),
        ("8.27x11.69", ["8.27x11.69in"]),
        ("8.5x11", ["216x279mm"]),
        ("letter", ["Letter"]),
        ("5.75x8.25", ["5,75 x 8,25", "5.750x8.25 inches", "146.05x209.55mm"]),
        ("130x200mm", ["13x20cm", "5.118x7.874"]),
        ("4.3125x7", ["4.3125x7in"]),
    ],
)
def test_a_size_has_one_name(name, spellings):
    assert {spec_of(printer="kdp", trim=trim).trim_name for trim in (name, *spellings)} == {name}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        *(
            ({"printer": "kdp", "trim": trim}, "any size from 4x6 to 8.5x11.69")
            for trim in ("3.99x6", "8.6x11", "6x12", "148x210", "nanxinf", "6x9x1", "0x0", "b5")
        ),
        ({"printer": "kdp", "binding": "hardcover", "trim": "a5"}, "hardcover has no 'a5'"),
        ({"printer": "ingram", "trim": "5.75x8.25"}, "ingram has no"),
        ({"printer": "lulu", "trim": "5.75x8.25"}, "lulu has no"),
        ({"isbn": "4006381333931"}, "starts with 978 or 979"),
        ({"isbn": [ISBN, ISBN.replace("-", "")], "volumes": 2}, "is repeated"),
        ({"printer": "kdp", "keywords": "a,b,c,d,e,f,g,h"}, "keywords: kdp takes 7"),
    ],
)
def test_what_a_printer_does_not_offer_is_refused(keys, message):
    with pytest.raises(PressError, match=message):
        spec_of(**keys)


def test_a_custom_trim_is_built_and_its_manifest_opens(build):
    made = build(printer="kdp", trim="13 x 20 cm")
    box = PdfReader(BytesIO(made.files["interior.pdf"])).pages[0].mediabox
    assert [round(side / 72 * 25.4, 1) for side in (box.width, box.height)] == [130, 200]
    assert Manifest.model_validate_json(made.files["manifest.json"]).trim == "130x200mm"
    assert trim_size(spec_of(trim="11x17").trim_name) == (11, 17)


def test_page_limits():
    assert [KDP.most_pages("a5", paper) for paper in ("white", "cream")] == [590, 550]
    assert [INGRAM.most_pages("6x9", paper) for paper in ("white", "cream")] == [1200, 1050]


def test_a_hardcover_has_the_size_of_kdps_template():
    rules = KDP_HARDCOVER
    (width, height), spine = rules.cover_panel("6x9"), rules.spine(200, "white")
    found = 2 * (width + rules.cover_bleed) + spine, height + 2 * rules.cover_bleed, spine
    assert found == pytest.approx((14.215, 10.417, 0.639), abs=0.001)


def test_kdps_files_hold_no_metadata_or_action(build):
    for name in ("interior.pdf", "cover.pdf"):
        pdf = build(printer="kdp", isbn=ISBN).files[name]
        assert b"/Creat" not in pdf
        assert set(PdfReader(BytesIO(pdf)).root_object) == {"/Type", "/Pages"}


def test_an_earlier_manifest_opens(build):
    keys = json.loads(build(printer="kdp", isbn=ISBN).files["manifest.json"])
    del keys["markets"], keys["spine_is_estimate"]
    assert Manifest.model_validate(keys).markets == {}


@pytest.mark.parametrize(
    ("printer", "true", "good", "bad"),
    [
        ("kdp", "0.450", [0.45, 0.445], [0.43, 0.47]),
        ("lulu", "0.510", [0.51], [0.45, 0.53]),
        ("ingram", "0.391", [0.33, 0.42, 0.48], [0.039, 0.6, 3.9]),
    ],
)
def test_a_spine_must_fit_the_pages(manifest, printer, true, good, bad):
    assert f"{spec_of(printer=printer).spine_for(200):.3f}" == true
    for spine in good:
        assert spec_of(printer=printer, spine=spine).spine_for(200) == spine
        assert not faults_of_cover(manifest(printer, spine=spine))
    for spine in bad:
        with pytest.raises(PressError, match=f"spine: .* 200 pages .* {true} in"):
            spec_of(printer=printer, spine=spine).spine_for(200)
        assert true in faults_of_cover(manifest(printer, spine=spine))


def test_a_spine_is_refused_in_the_plan_unless_lessons_may_fill_it():
    pages = plan_book(spec_of(printer="kdp")).pages
    spine = KDP.spine(pages + 30, "white")
    assert plan_book(spec_of(printer="kdp", spine=spine, lessons=True)).pages == pages
    with pytest.raises(PressError, match="does not fit"):
        plan_book(spec_of(printer="kdp", spine=spine))


@pytest.mark.parametrize(
    ("keys", "isbn"),
    [
        ({"printer": "kdp"}, ISBN),
        ({"printer": "kdp", "binding": "hardcover", "count": 62}, OTHER),
        ({"printer": "ingram", "trim": "8.5x11", "large_print": True, "count": 12}, OTHER),
        ({"printer": "lulu", "trim": "5x8"}, "9780306406157"),
    ],
)
def test_the_barcode_is_read_back_from_the_rendered_cover(build, keys, isbn):
    with pypdfium2.PdfDocument(build(**keys, isbn=isbn).files["cover.pdf"]) as document:
        width, height = document[0].get_size()
        back = document[0].render(200 / 72, crop=(0, 0, width / 2, height / 2)).to_pil()
    assert [found.text for found in zxingcpp.read_barcodes(back)] == [isbn.replace("-", "")]


def test_without_an_isbn_there_is_a_white_space_only_where_the_printer_fills_it():
    assert label(KDP, None) == [Shape(Box(270, 648 - 18 - 1.2 * 72, 144, 1.2 * 72), 1.0)]
    assert label(LULU, None) == []
    assert barcode_box(LULU, BACK) == Box(135, 522, 261, 90)


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda parts: label(KDP, OTHER), "reads 9791090636071, which is not its ISBN"),
        (lambda parts: parts[:9] + parts[10:], "no barcode that can be read"),
        (lambda parts: parts[:1], "no barcode that can be read"),
        (lambda parts: [*parts, Shape(Box(270, 544, 22, 80), 0.5)], "lacks the white space"),
        (lambda parts: [*parts[:-1], parts[-1]._replace(text="8")], "digits at the barcode"),
        (lambda parts: [*parts[:-1], parts[-1]._replace(size=6)], "type is below 7"),
        (lambda parts: [*parts, Text(275, 555, "Sale", 18)], "'Sale' is where the barcode goes"),
        (lambda parts: [*parts, Text(99, 99, "123", 8)], "type of 8.0 pt, below 18"),
    ],
)
def test_the_proof_reads_the_barcode(manifest, spoil, fault):
    assert fault in faults_of_cover(manifest(isbn=ISBN, large_print=True), *spoil(label(KDP)))


def test_an_isbn_typed_with_many_spaces_fits_its_label(manifest):
    isbn = " - ".join("9780306406157")
    assert not faults_of_cover(manifest(isbn=isbn), *label(KDP, isbn))


def test_an_earlier_cover_needs_no_bars_if_the_printer_adds_them(manifest):
    assert not faults_of_cover(manifest(isbn=ISBN, files={}), *label(KDP, None))
    assert "no barcode" in faults_of_cover(manifest("lulu", isbn=ISBN, files={}))


def test_lulu_keeps_its_wider_space_only_for_a_barcode(manifest):
    word = Text(140, 540, "Sale", 9)
    assert not faults_of_cover(manifest("lulu"), word)
    assert "barcode goes" in faults_of_cover(manifest("lulu", isbn=ISBN), *label(LULU), word)


@pytest.mark.parametrize(("printer", "safety"), [("kdp", 9), ("ingram", 18), ("lulu", 36)])
def test_cover_text_keeps_within_the_safe_area(manifest, printer, safety):
    assert not faults_of_cover(manifest(printer), Text(safety + 1, 99, "A", 9))
    assert "near the edge" in faults_of_cover(manifest(printer), Text(safety - 2, 99, "A", 9))


def test_a_thin_book_may_have_no_spine_text(manifest):
    word = Text(437.8, 99, ".", 7, downward=True)
    assert "takes text from 80 pages" in faults_of_cover(manifest(pages=78), word)


@pytest.mark.parametrize(
    ("printer", "dots", "fails"),
    [("kdp", (200, 200), False), ("ingram", (300, 190), True), ("home", (72, 72), False)],
)
def test_a_coarse_picture_fails(manifest, printer, dots, fails):
    picture = Picture(Box(99, 99, 72, 72), Image.new("L", dots))
    assert ("190 dots an inch" in faults_of_cover(manifest(printer), picture)) == fails
    (ink,) = read_ink(written(draw([Page([picture])], Sheet(432, 648), FONTS, "", "", DAY)))
    assert bool(list(page_faults(manifest(printer), ink, 1))) == fails


def test_a_picture_in_a_form_is_measured_as_it_is_placed():
    page = Page([Picture(Box(0, 0, 72, 72), Image.new("L", (300, 300)))])
    with (
        pypdfium2.PdfDocument(written(draw([page], Sheet(99, 99), FONTS, "", "", DAY))) as source,
        pypdfium2.PdfDocument.new() as document,
    ):
        form, sheet = (
            source.page_as_xobject(0, document).as_pageobject(),
            document.new_page(300, 300),
        )
        form.transform(pypdfium2.PdfMatrix().scale(2, 2).rotate(90))
        sheet.insert_obj(form)
        sheet.gen_content()
        document.save(output := BytesIO())
    assert [ink.least_dpi for ink in read_ink(output.getvalue())] == [pytest.approx(150)]
