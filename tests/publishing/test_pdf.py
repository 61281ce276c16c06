"""What is drawn is what a reader of the PDF finds, in any font."""

from datetime import UTC, datetime
from io import BytesIO

import pypdfium2
import pytest
from fontTools.cffLib import FDArrayIndex, FDSelect, FontDict
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from PIL import ImageChops
from pypdf import PdfReader

from pipeline.figures.elements import Digit, Digits, Page, Text, with_single_digits
from pipeline.publishing.font_files import built_in_fonts
from pipeline.publishing.pdf import Sheet, draw, written
from pipeline.publishing.proof.ink import read_ink
from pipeline.publishing.spec import Spec
from pipeline.publishing.typography import Typography

USUAL = built_in_fonts()["SourceSansPro-Regular"]
CLEF = "\U0001d11e"


def pdf_of(*elements, **keys):
    fonts, date = Typography(Spec(**keys)), datetime(2027, 1, 1, tzinfo=UTC)
    return written(draw([Page(list(elements))], Sheet(300, 100), fonts, "Title", "", date))


def image_of(pdf):
    return pypdfium2.PdfDocument(pdf)[0].render(scale=2, grayscale=True).to_pil()


def words_of(pdf):
    (ink,) = read_ink(pdf)
    assert not ink.loose_fonts
    return sorted(ink.words, key=lambda word: (round(word.bottom / 10), word.left))


def as_open_type(file, has_own_numbers):
    """Writes the usual font's ASCII with PostScript outlines, and its `A` as a clef too."""
    source = TTFont(USUAL)
    old, glyphs = source.getBestCmap(), source.getGlyphSet()
    codes = [*range(32, 127), ord("©")]
    names = {code: f"cid{7 * code:05}" if has_own_numbers else old[code] for code in codes}
    pens = {".notdef": T2CharStringPen(500, None)}
    for code, name in names.items():
        pens[name] = T2CharStringPen(glyphs[old[code]].width, glyphs)
        glyphs[old[code]].draw(pens[name])
    builder = FontBuilder(source["head"].unitsPerEm, isTTF=False)
    builder.setupGlyphOrder(list(pens))
    builder.setupCharacterMap(names | {ord(CLEF): names[ord("A")]})
    builder.setupCFF("Own", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    metrics = {name: source["hmtx"][old[code]] for code, name in names.items()}
    builder.setupHorizontalMetrics(metrics | {".notdef": (500, 0)})
    builder.setupHorizontalHeader()
    builder.setupNameTable({"psName": "Own"})
    builder.setupPost()
    if has_own_numbers:
        key_by_number(builder.font["CFF "].cff[0])
    builder.save(file)
    return file


def key_by_number(top):
    inner = FontDict()
    inner.Private, top.FDArray, top.FDSelect = top.Private, FDArrayIndex(), FDSelect(format=3)
    top.FDArray.append(inner)
    top.FDSelect.gidArray = [0] * len(top.charset)
    top.ROS, top.CIDCount = ("Adobe", "Identity", 0), 2000
    del top.Private


@pytest.mark.parametrize("has_own_numbers", [False, True])
def test_a_font_with_postscript_outlines_prints_as_its_twin_does(tmp_path, has_own_numbers):
    font = as_open_type(tmp_path / "own.otf", has_own_numbers)
    pdf = pdf_of(Text(10, 60, f"{CLEF} quiz, 42", 40), font=font)
    assert [word.text for word in words_of(pdf)] == [f"{CLEF} quiz, 42"]
    twin = image_of(pdf_of(Text(10, 60, "A quiz, 42", 40)))
    assert twin.getextrema()[0] == 0
    assert ImageChops.difference(image_of(pdf), twin).getextrema()[1] < 128


@pytest.mark.parametrize("pitch", [30, 21, 17])
def test_a_row_of_digits_is_read_where_single_ones_would_be(pitch):
    places = [(0, 0, "1"), (0, 1, "8"), (0, 4, "G"), (0, 5, "16"), (0, 6, "7"), (1, 6, "4")]
    digits = Digits(20, 40, pitch, tuple(Digit(*each, True) for each in places), 20, "digit")
    joined, single = words_of(pdf_of(digits)), words_of(pdf_of(*with_single_digits([digits])))
    assert [word.text for word in joined] == [text for *_, text in places]
    for one, other in zip(joined, single, strict=True):
        assert one[:4] == pytest.approx(other[:4], abs=0.1)


def test_a_text_with_spaces_between_its_characters_stays_one_word():
    assert [word.text for word in words_of(pdf_of(Text(10, 60, "* * *", 20)))] == ["* * *"]


def test_a_files_identifier_follows_from_its_contents():
    one, again, other = (pdf_of(Text(10, 60, text, 20)) for text in ("ab", "ab", "ba"))
    identifiers = [PdfReader(BytesIO(pdf), strict=True).trailer["/ID"] for pdf in (one, other)]
    assert one == again and identifiers[0] != identifiers[1]
