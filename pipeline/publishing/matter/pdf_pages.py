"""Opens a user's PDF, and measures what is on each of its pages."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from PIL.Image import Image
from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import IndirectObject, NameObject
from pypdfium2 import PdfMatrix, raw

from pipeline.errors import PressError, file_errors
from pipeline.figures.elements import INCH, Box
from pipeline.publishing.matter.documents import version_of
from pipeline.publishing.matter.pdf_forms import DEEPEST_FORM, FormCopy, View
from pipeline.publishing.pdf_objects import added, dictionary_of

MOST_PAGES = 200
LARGEST_FILE = 100 << 20
MOST_PIXELS = 100_000_000

LOOSE_FONT = "it has a font that is not embedded, or is of Type 3"
_SWATCH = "it has a picture of a few pixels that is stretched as a tint"

_GLANCE = 1200  # Ink is looked for in a rendering that is this many pixels long.
_IS_INK = [255] * 250 + [0] * 6
_SWATCH_PIXELS = 4


class Survey(NamedTuple):
    """What a page holds. Lengths are in points from the top left corner of its upright trim."""

    width: float
    height: float
    ink: Box | None  # This bounds what can be seen. A blank page has none.
    extent: Box  # This bounds all that is drawn, even if it is white or clipped.
    smallest_type: float
    thinnest_line: float
    least_dpi: float
    obstacles: tuple[str, ...]  # Each is a reason why it can be printed only as a picture.
    had_colour: bool
    has_notes: bool  # It is true if it has annotations other than links.


def surveys_of(file: Path, grey: bool) -> list[Survey]:
    """`grey` is true if the printer takes nothing but plain grey."""
    return _surveys(file, version_of(file), grey)


@contextmanager
def blamed_on(place: str) -> Iterator[None]:
    try:
        yield
    except PressError as error:
        raise PressError(f"{place}: {error}") from None
    except Exception as error:  # pypdf has no single error type for a damaged file.
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise PressError(f"{place}: damaged, or not a PDF ({cause[:100]}).") from None


class OwnPdf:
    """A user's PDF, as both libraries read it: pypdf to copy its pages, PDFium to render them."""

    def __init__(self, file: Path) -> None:
        with file_errors(file), file.open("rb") as stream:
            self._data = stream.read(LARGEST_FILE + 1)
        with blamed_on(str(file)):
            if len(self._data) > LARGEST_FILE:
                raise PressError(f"a PDF may have {LARGEST_FILE >> 20} MB.")
            count = self._page_count()
            if count > MOST_PAGES:
                raise PressError(f"has {count:,} pages, and a PDF may have {MOST_PAGES}.")
            self.pages: list[PageObject] = list(PdfReader(BytesIO(self._data)).pages)
            if len(self.pages) != count:
                raise ValueError("some of its pages are missing")

    def rendered(self, index: int, view: View, part: Box, scale: float) -> Image:
        """Renders part of a page in grey, with `scale` pixels to a point."""
        with pypdfium2.PdfDocument(self._data) as document:
            page = document[index]
            page.set_mediabox(*view.box)
            page.set_cropbox(*view.box)
            unit = view.width / page.get_width()
            cut = part.x, view.height - part.bottom, view.width - part.right, part.y
            bitmap = page.render(
                scale * unit,
                crop=[max(0, each) / unit for each in cut],
                draw_annots=False,
                may_draw_forms=False,
            )
            picture: Image = bitmap.to_pil().convert("L")
        return picture

    def _page_count(self) -> int:
        try:
            with pypdfium2.PdfDocument(self._data) as document:
                if raw.FPDF_GetSecurityHandlerRevision(document) < 0:
                    return len(document)
        except pypdfium2.PdfiumError as error:
            if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise
        raise PressError("is encrypted. Save a copy that has no password and no restrictions.")


def show(writer: PdfWriter, page: PageObject, drawing: IndirectObject, matrix: PdfMatrix) -> None:
    """Makes a form or a picture the only thing on a page."""
    numbers = " ".join(f"{number:.6f}" for number in matrix.get())
    page[NameObject("/Contents")] = added(writer, f"q {numbers} cm /Own Do Q".encode(), {})
    page[NameObject("/Resources")] = dictionary_of({"/XObject": dictionary_of({"/Own": drawing})})


@lru_cache(2048)
def _surveys(file: Path, _: object, grey: bool) -> list[Survey]:
    """It is the copies that are measured, since they are what will be printed."""
    own, writer, output = OwnPdf(file), PdfWriter(), BytesIO()
    copies, surveys = [], []
    for number, page in enumerate(own.pages, 1):
        with blamed_on(f"{file}, page {number}"):
            copies.append(copy := FormCopy(page, writer, 0, grey))
            blank = writer.add_blank_page(copy.view.width, copy.view.height)
            show(writer, blank, copy.form, copy.view.matrix)
    with blamed_on(str(file)):
        writer.write(output)
        document = pypdfium2.PdfDocument(output.getvalue())
    with document:
        for index, copy in enumerate(copies):
            with blamed_on(f"{file}, page {index + 1}"):
                surveys.append(_survey(own, index, copy, page := document[index]))
                page.close()
    return surveys


def _survey(own: OwnPdf, index: int, copy: FormCopy, page: Any) -> Survey:
    view, obstacles = copy.view, set(copy.obstacles)
    smallest = least_dpi = math.inf
    extent = whole = Box(0, 0, view.width, view.height)
    matrices, checked = [PdfMatrix()], set[object]()
    for item in page.get_objects(max_depth=DEEPEST_FORM + 2):
        outer = matrices[item.level]
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            matrices[item.level + 1 :] = [item.get_matrix().multiply(outer)]
            if not item.level:
                left, bottom, right, top = item.get_bounds()
                extent = Box(left, view.height - top, right - left, top - bottom)
        elif item.type == raw.FPDF_PAGEOBJ_TEXT:
            if not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(item)):
                obstacles.add(LOOSE_FONT)
            smallest = min(smallest, _type_size(item, outer, whole))
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            if min(item.get_px_size()) <= _SWATCH_PIXELS:
                obstacles.add(_SWATCH)
            else:
                least_dpi = min(least_dpi, _dpi_of(item, outer, checked))
    notes = [each.get_object() for each in own.pages[index].annotations or []]
    return Survey(
        view.width,
        view.height,
        _ink_of(own.rendered(index, view, whole, _GLANCE / max(whole)), whole, extent),
        extent,
        smallest,
        copy.thinnest,
        least_dpi,
        tuple(sorted(obstacles)),
        copy.had_colour,
        any(isinstance(note, dict) and note.get("/Subtype") != "/Link" for note in notes),
    )


def _type_size(text: Any, outer: PdfMatrix, page: Box) -> float:
    """Gives the size as printed, or infinity for text that is not printed.

    A font of Type 3 has no name, and its size may be in any unit, so that is not measured either.
    """
    if raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(text), None, 0) <= 1:
        return math.inf
    left, bottom, right, top = outer.on_rect(*text.get_bounds())
    is_hidden = raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    if is_hidden or not Box(left, bottom, right - left, top - bottom).within(page):
        return math.inf
    size = ctypes.c_float()
    raw.FPDFTextObj_GetFontSize(text, size)
    _, _, c, d, _, _ = text.get_matrix().multiply(outer).get()
    return abs(size.value) * math.hypot(c, d)


def _dpi_of(image: Any, outer: PdfMatrix, checked: set[object]) -> float:
    """It also makes sure that the picture can be read, unless it has been `checked`."""
    width, height = image.get_px_size()
    if width * height > MOST_PIXELS:
        raise PressError(f"a picture may have {MOST_PIXELS:,} pixels.")
    if (key := (width, height, raw.FPDFImageObj_GetImageDataRaw(image, None, 0))) not in checked:
        if not (bitmap := raw.FPDFImageObj_GetBitmap(image)):
            raise ValueError("a picture cannot be read")
        raw.FPDFBitmap_Destroy(bitmap)
        checked.add(key)
    a, b, c, d, _, _ = image.get_matrix().multiply(outer).get()
    return INCH / (max(math.hypot(a, b) / width, math.hypot(c, d) / height) or 1e-9)


def _ink_of(picture: Image, page: Box, extent: Box) -> Box | None:
    if not (found := picture.point(_IS_INK).getbbox()):
        return None
    pixel = max(page) / _GLANCE
    left, top, right, bottom = (pixel * each for each in found)
    ink = Box(left, top, right - left, bottom - top).inset(-pixel).within(page)
    return ink and (ink.within(extent.inset(-0.01)) or ink)
