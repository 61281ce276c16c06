"""Reads what is really on a PDF's pages, as PDFium sees it.

Lengths are in points from the top left corner of the trimmed page.
"""

import math
import re
from collections.abc import Iterator
from ctypes import c_double, c_float, c_int, c_uint, cast
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from pipeline.errors import PressError
from pipeline.publishing.proof.page_objects import (
    Handle,
    addresses,
    answers,
    objects_of,
    results,
    unchecked,
)

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]

_WITH_PICTURES = raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM
# PDFium generates a space for each wide gap within an object.
_is_spaced = re.compile(r"(\S )+\S").fullmatch
_INKED = str.maketrans(" \r\n", "\0\0\0")


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str
    size: float = 0


class Stroke(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    weight: float
    segments: int


@dataclass
class Ink:
    width: float
    height: float
    bleed: float
    annotations: int
    words: list[Word] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    dashes: list[Stroke] = field(default_factory=list)  # These are the dashed strokes.
    others: list[Stroke] = field(default_factory=list)  # These are the fills and pictures.
    sizes: set[float] = field(default_factory=set)
    least_dpi: float = math.inf  # This is the resolution of the coarsest picture, as it is placed.
    loose_fonts: bool = False  # It is true if any font is not embedded.

    @property
    def lines(self) -> list[Stroke]:
        """The strokes, whether solid or dashed."""
        return self.strokes + self.dashes


def read_ink(pdf: bytes) -> Iterator[Ink]:
    """Yields the contents of each page in turn."""
    try:
        with pypdfium2.PdfDocument(pdf) as document:
            for page in document:
                yield _read_page(page)
                page.close()
    except pypdfium2.PdfiumError as error:
        raise PressError(f"Not a readable PDF: {error}") from None


def _read_page(page: Any) -> Ink:
    x, low, end, y = (
        page.get_trimbox() if page.get_trimbox(fallback_ok=False) else (0, 0, *page.get_size())
    )
    ink = Ink(end - x, y - low, x, raw.FPDFPage_GetAnnotCount(page))
    items = objects_of(page)
    lefts, bottoms, rights, tops = results("FPDFPageObj_GetBounds", items, c_float, 4)
    bounds = list(zip(*_placed(lefts, tops, rights, bottoms, (x, y)), strict=True))
    kinds = answers("FPDFPageObj_GetType", items)
    is_text = [kind == raw.FPDF_PAGEOBJ_TEXT for kind in kinds]
    _read_words(ink, page, [*compress(items, is_text)], [*compress(bounds, is_text)], (x, y))
    is_art = [not each for each in is_text]
    _read_art(ink, [*compress(items, is_art)], [*compress(bounds, is_art)])
    for item, kind in zip(items, kinds, strict=True):
        if kind in _WITH_PICTURES:
            ink.least_dpi = min([ink.least_dpi, *_resolutions(cast(item, raw.FPDF_PAGEOBJECT))])
    return ink


def _placed(
    lefts: list[float], tops: list[float], rights: list[float], bottoms: list[float], corner: Point
) -> list[list[float]]:
    """Measures sides from the corner of the trimmed page."""
    x, y = corner
    across = [[side - x for side in sides] if x else sides for sides in (lefts, rights)]
    return [across[0], [y - side for side in tops], across[1], [y - side for side in bottoms]]


def _read_words(
    ink: Ink, page: Any, items: list[Handle], bounds: list[Bounds], corner: Point
) -> None:
    """An object is one word, unless it is a row of characters that stand apart."""
    (sizes,) = results("FPDFTextObj_GetFontSize", items, c_float)
    fonts = map(Handle, set(addresses("FPDFTextObj_GetFont", items)))
    ink.sizes, ink.loose_fonts = set(sizes), not all(answers("FPDFFont_GetIsEmbedded", fonts))
    text_page = page.get_textpage()
    handle, indexes = cast(text_page.raw, Handle), range(text_page.count_chars())
    if len(characters := text_page.get_text_range()) != len(indexes):  # It leaves some out.
        characters = "".join(map(chr, answers("FPDFText_GetUnicode", repeat(handle), indexes)))
    inked = list(compress(indexes, characters.translate(_INKED).encode("ascii", "replace")))
    owners = addresses("FPDFText_GetTextObject", repeat(handle), inked)
    first = dict(zip(reversed(owners), reversed(inked), strict=True))
    last = dict(zip(owners, inked, strict=True))
    in_rows, letter_sizes = list[int](), list[float]()
    for item, box, size in zip(items, bounds, sizes, strict=True):
        start, end = first.get(item.value, 0), last.get(item.value, -1) + 1
        text = characters[start:end]
        if _is_spaced(text) and unchecked("FPDFText_IsGenerated")(handle, start + 1):
            in_rows += (own := range(start, end, 2))
            letter_sizes += [size] * len(own)
        else:
            ink.words.append(Word(*box, text if text.isascii() else _paired(text), size))
    letters = map(characters.__getitem__, in_rows)
    lefts, rights, bottoms, tops = results("FPDFText_GetCharBox", in_rows, c_double, 4, handle)
    rows = zip(*_placed(lefts, tops, rights, bottoms, corner), letters, letter_sizes, strict=True)
    ink.words += map(tuple.__new__, repeat(Word), rows)  # This skips a call of Python for each.


def _paired(text: str) -> str:
    """PDFium gives a character beyond U+FFFF as its two halves in UTF-16."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _read_art(ink: Ink, items: list[Handle], bounds: list[Bounds]) -> None:
    _, stroked = results("FPDFPath_GetDrawMode", items, c_int, 2)
    (weights,) = results("FPDFPageObj_GetStrokeWidth", items, c_float)
    dashes = answers("FPDFPageObj_GetDashCount", items)
    segments = answers("FPDFPath_CountSegments", items)
    for box, is_stroked, dash, *more in zip(
        bounds, stroked, dashes, weights, segments, strict=True
    ):
        if is_stroked:
            (ink.dashes if dash > 0 else ink.strokes).append(Stroke._make((*box, *more)))
        else:
            ink.others.append(Stroke(*box, 0, 0))


def _resolutions(item: Any, outer: pypdfium2.PdfMatrix | None = None) -> Iterator[float]:
    """Yields the dots an inch along each side of a picture, or of every picture in a form."""
    kind, own = raw.FPDFPageObj_GetType(item), raw.FS_MATRIX()
    if kind not in _WITH_PICTURES:
        return
    raw.FPDFPageObj_GetMatrix(item, own)
    matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer or pypdfium2.PdfMatrix())
    if kind == raw.FPDF_PAGEOBJ_FORM:
        for index in range(raw.FPDFFormObj_CountObjects(item)):
            yield from _resolutions(raw.FPDFFormObj_GetObject(item, index), matrix)
        return
    across, down = c_uint(), c_uint()
    raw.FPDFImageObj_GetImagePixelSize(item, across, down)
    sides = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    for dots, points in zip((across.value, down.value), sides, strict=True):
        if dots > 1 and points:  # Some programs stretch a single dot to fill an area.
            yield 72 * dots / points
