"""Builds files for IngramSpark, and spoils a copy for each requirement of PDF/X-1a."""

import math
import re
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject, read_object

from pipeline.figures.elements import BLACK, WHITE, Box, Page, Picture, Shape
from pipeline.publishing.finishing import for_printer
from pipeline.publishing.inks import in_cmyk, inks_of
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pdf import Sheet, draw
from pipeline.publishing.printers import INGRAM
from pipeline.publishing.proof.checks import faults_of
from pipeline.publishing.proof.printing import file_faults
from pipeline.publishing.spec_files import load_spec
from pipeline.publishing.typography import Typography
from pipeline.publishing.volume import make_volume

DAY = datetime(2026, 1, 1, tzinfo=UTC)
SPEC = load_spec(
    None, {"title": "Été", "printer": "ingram", "sections": [{"count": 12, "puzzles_per_page": 1}]}
)
DOT = "/Subtype/Image/Width 1/Height 1/BitsPerComponent 8"
FORM = "/Subtype/Form/BBox[0 0 9 9]"


@pytest.fixture(scope="module")
def made(stock):
    return make_volume(Manuscript(SPEC, 1, False, DAY, stock[:12]), Path("nowhere"))


@pytest.fixture(scope="module")
def plain():
    """It is quicker to spoil a cover that has one shape than a real one."""
    return finished(Shape(Box(0, 0, 9, 9), (20, 70, 125)))


def drawn(*elements, pages=1):
    sheet = Sheet(90, 90, 9, cmyk=pages == 1)
    return draw([Page(list(elements))] * pages, sheet, Typography(SPEC), "Title", "", DAY), sheet


def finished(*elements, pages=1):
    return for_printer(*drawn(*elements, pages=pages), INGRAM)


def parsed(source):
    return read_object(BytesIO(f"{source} ".encode()), None)


def stream(writer, keys, data):
    made = DecodedStreamObject()
    made.update(parsed(f"<<{keys}>>"))
    made.set_data(data)
    return writer._add_object(made)


def spoiled(pdf, spoil):
    writer, output = PdfWriter(clone_from=BytesIO(pdf), keep_initial_header=True), BytesIO()
    spoil(writer)
    writer.write(output)
    return output.getvalue()


def put(place, key, source=None):
    """Sets a key, or removes it."""

    def spoil(writer):
        owner = {
            "info": writer._info,
            "root": writer.root_object,
            "intent": writer.root_object["/OutputIntents"][0],
            "page": writer.pages[-1],
            "resources": writer.pages[-1]["/Resources"],
        }[place]
        owner.update({NameObject(key): parsed(source)}) if source else owner.pop(key)

    return spoil


def paint(operators):
    def spoil(writer):
        writer.pages[-1][NameObject("/Contents")] = stream(writer, "", operators.encode())

    return spoil


def nest(keys, data=b""):
    """Puts a picture or a form within a form."""

    def spoil(writer):
        outer = stream(writer, f"{FORM}/Resources<</XObject<<>>>>", b"/In Do")
        outer.get_object()["/Resources"]["/XObject"][NameObject("/In")] = stream(writer, keys, data)
        put("resources", "/XObject", "<<>>")(writer)
        writer.pages[-1]["/Resources"]["/XObject"][NameObject("/Out")] = outer

    return spoil


def state(keys):
    return put("resources", "/ExtGState", f"<</G<<{keys}>>>>")


def jpeg(inks):
    Image.new("CMYK", (1, 1), inks).save(output := BytesIO(), "JPEG", quality=100)
    keys = f"{DOT}/ColorSpace/DeviceCMYK/Filter/DCTDecode/Decode[1 0 1 0 1 0 1 0]"
    return nest(keys, output.getvalue())


def test_both_files_are_pdfx_and_the_screen_copy_does_not_claim_it(made):
    for name in ("interior.pdf", "cover.pdf"):
        reader = PdfReader(BytesIO(made.files[name]))
        assert reader.pdf_header == "%PDF-1.3"
        assert reader.metadata["/GTS_PDFXConformance"] == "PDF/X-1a:2001"
        assert (reader.metadata.title, reader.metadata.modification_date) == ("Été", DAY)
        assert set(reader.root_object) == {"/Type", "/Pages", "/OutputIntents"}
    assert not re.search(b"GTS|OutputIntent", made.files["screen.pdf"])
    assert PdfReader(BytesIO(made.files["screen.pdf"])).metadata.title == "Été"


def test_the_same_book_gives_the_same_bytes(made, stock):
    again = make_volume(Manuscript(SPEC, 1, False, DAY, stock[:12]), Path("nowhere"))
    assert again.files == made.files


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda writer: setattr(writer, "pdf_header", "%PDF-1.4"), "not PDF 1.3"),
        (lambda writer: setattr(writer, "_file_identifiers", None), "no file identifier"),
        (lambda writer: writer.encrypt("", "owner"), "encrypted"),
        (put("info", "/GTS_PDFXVersion", "(PDF/X-4)"), "GTS_PDFXVersion is not"),
        (put("info", "/GTS_PDFXConformance"), "GTS_PDFXConformance is not"),
        (put("info", "/Title"), "no Title"),
        (put("info", "/CreationDate"), "no CreationDate"),
        (put("info", "/ModDate", "(today)"), "no ModDate"),
        (put("info", "/Trapped", "/Unknown"), "Trapped"),
        (put("info", "/Trapped", "(/False)"), "Trapped"),
        (put("root", "/OutputIntents"), "not exactly one output intent"),
        (put("intent", "/S", "/GTS_PDFA1"), "not exactly one output intent"),
        (put("intent", "/RegistryName"), "no registered printing condition"),
        (put("root", "/OpenAction", "<</S/Named/N/Print>>"), "an action"),
        (put("root", "/Names", "<</JavaScript<<>>>>"), "scripts"),
        (put("root", "/OCProperties", "<<>>"), "layers"),
        (put("root", "/Lang", "(en)"), "Lang, which is newer"),
        (put("page", "/AA", "<</O<</S/Named/N/Print>>>>"), "an action"),
        (put("page", "/Annots", "[<</Subtype/Link/Rect[0 0 9 9]>>]"), "annotations"),
        (put("page", "/TrimBox"), "no TrimBox"),
        (put("page", "/BleedBox"), "no BleedBox"),
        (put("page", "/ArtBox", "[9 9 20 20]"), "an ArtBox"),
        (put("page", "/BleedBox", "[0 0 50 50]"), "do not lie within"),
        (put("page", "/Group", "<</S/Transparency>>"), "a transparency group"),
        (put("resources", "/Font", "<</F<</Subtype/Type1/BaseFont/Courier>>>>"), "not embedded"),
        (put("resources", "/ColorSpace", "<</C[/ICCBased<</N 4>>]>>"), "ICCBased colour"),
        (put("resources", "/ColorSpace", "<</C[/Separation/Red/DeviceRGB<<>>]>>"), "RGB colour"),
        (put("resources", "/Pattern", "<</P<</Shading<</ColorSpace[/Lab<<>>]>>>>>>"), "Lab colour"),
        (put("resources", "/Shading", "<</S<<>>>>"), "too damaged"),
        (state("/ca 0.5"), "transparency"),
        (state("/BM/Multiply"), "a blend mode"),
        (state("/SMask<</S/Alpha>>"), "a soft mask"),
        (state("/TR/Identity"), "a transfer curve"),
        (paint("1 0 0 rg"), "RGB colour"),
        (paint("/DeviceRGB CS"), "RGB colour"),
        (paint("BI /W 1 /H 1 /BPC 8 /CS /RGB ID abc EI"), "RGB colour"),
        (paint("1 1 0.41 0 k"), "a colour with 241% of ink"),
        (paint("/DeviceCMYK cs 1 1 1 1 scn"), "a colour with 400% of ink"),
        (nest(FORM, b"1 0 0 RG"), "RGB colour"),
        (nest(FORM, b"1 1 1 0 K"), "a colour with 300% of ink"),
        (nest(f"{FORM}/Group<</S/Transparency>>"), "a transparency group"),
        (nest(f"{FORM}/OPI<<>>"), "refers to another"),
        (nest("/Subtype/PS"), "PostScript"),
        (nest(f"{DOT}/ColorSpace[/Indexed/DeviceRGB 0(abc)]", b"\0"), "RGB colour"),
        (nest(f"{DOT}/ColorSpace/DeviceGray/SMask<<>>", b"\0"), "a soft mask"),
        (nest(f"{DOT}/ColorSpace/DeviceGray/Filter/JPXDecode"), "JPX compression"),
        (nest(f"{DOT}/ColorSpace/DeviceGray/Filter[/LZWDecode]"), "LZW compression"),
        (nest(DOT.replace("8", "16") + "/ColorSpace/DeviceGray", b"\0\0"), "16 bits"),
        (nest(f"{DOT}/ColorSpace/DeviceCMYK", b"\xff\xff\xff\0"), "a picture with 300% of ink"),
        (nest(f"{DOT}/ColorSpace[/Indexed/DeviceCMYK 0<ffffff00>]", b"\0"), "with 300% of ink"),
        (jpeg((255, 255, 255, 0)), "a picture with 300% of ink"),
    ],
)
def test_the_proof_checks_each_requirement(made, plain, spoil, fault):
    (found,) = file_faults(made.manifest, spoiled(plain, spoil))
    assert fault in found


@pytest.mark.parametrize(
    "change",
    [paint("1 1 0.4 0 k BT ( rg ) Tj ET"), state("/ca 1/BM/Normal/SMask/None"), jpeg((0, 0, 0, 9))],
)
def test_the_proof_passes_what_is_allowed(made, plain, change):
    assert not list(file_faults(made.manifest, spoiled(plain, change)))


@pytest.mark.parametrize(
    "spoil", [paint("0 0 0 1 k"), nest(f"{DOT}/ColorSpace/DeviceCMYK", b"\0\0\0\0")]
)
def test_an_interior_is_plain_grey(made, spoil):
    (found,) = file_faults(made.manifest, spoiled(finished(pages=2), spoil))
    assert found.startswith("colour that is not plain grey on page")


def test_files_of_an_earlier_release_are_to_be_built_again(made):
    files = [
        spoiled(made.files[name], lambda writer: setattr(writer, "metadata", {"/Title": "Old"}))
        for name in ("interior.pdf", "cover.pdf")
    ]
    assert faults_of(made.manifest, *files) == [
        f"{name}: it is not PDF/X, which ingram requires, so build the book again"
        for name in ("interior", "cover")
    ]


@pytest.mark.parametrize("colour", ["14467d", "a3212f", "11625a", "53307f", "26323f", "d8c8a8"])
def test_inks_match_their_colour_as_pdfium_shows_them(colour):
    wanted = tuple(bytes.fromhex(colour))
    picture = Picture(Box(45, 0, 45, 90), Image.new("RGB", (4, 4), wanted))
    with pypdfium2.PdfDocument(finished(Shape(Box(0, 0, 45, 90), wanted), picture)) as document:
        shown = document[0].render().to_pil().convert("RGB")
    assert all(math.dist(shown.getpixel((x, 50)), wanted) < 20 for x in (30, 80))


def test_no_colour_takes_too_much_ink_and_greys_take_only_black():
    levels = [*range(0, 255, 7), 255]
    data = bytes(part for r in levels for g in levels for b in levels for part in (r, g, b))
    inks = in_cmyk(Image.frombytes("RGB", (len(data) // 3, 1), data)).tobytes()
    assert 2.3 < max(sum(inks[n : n + 4]) for n in range(0, len(inks), 4)) / 255 <= 2.4
    assert inks_of((255, 255, 255)) == inks_of(WHITE) == (0, 0, 0, 0)
    assert [inks_of(BLACK), inks_of(0.75)] == [(0, 0, 0, 1), (0, 0, 0, 0.25)]
