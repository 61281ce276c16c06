"""Puts the pages of a user's own PDF files into an interior."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pypdf import PageObject, PdfWriter
from pypdfium2 import PdfMatrix

from pipeline.figures.elements import INCH, Page
from pipeline.publishing.embedding import embed_picture
from pipeline.publishing.matter.pdf_forms import FormCopy, view_of
from pipeline.publishing.matter.pdf_pages import OwnPdf, Survey, blamed_on, show, surveys_of
from pipeline.publishing.matter.placement import FLAT_DPI, Placement, placement_of
from pipeline.publishing.pages.frame import Frame
from pipeline.publishing.printers import LEAST_LINE
from pipeline.publishing.spec import BookSpec


def inserted_pages(frame: Frame, first_page: int, spec: BookSpec, file: Path) -> list[Page]:
    """Holds the places of a file's pages, and raises an error if one cannot be printed.

    A file of several pages starts on the right, as it was designed to.
    """
    surveys = surveys_of(file, spec.rules.pdfx)
    pages = [Page()] if len(surveys) > 1 and first_page % 2 == 0 else []
    for index, survey in enumerate(surveys):
        if survey.ink:
            placement_of(frame, first_page + len(pages), spec, file, index)
        pages.append(Page(inserted=(file, index) if survey.ink else None))
    return pages


def put_in_inserted(
    writer: PdfWriter, pages: Sequence[Page], first_page: int, frame: Frame, spec: BookSpec
) -> None:
    """Fills the blank pages that hold their places."""
    opened = cache(OwnPdf)
    for number, (page, sheet) in enumerate(zip(pages, writer.pages, strict=True), first_page):
        if page.inserted:
            file, index = page.inserted
            own, survey = opened(file), surveys_of(file, spec.rules.pdfx)[index]
            placement = placement_of(frame, number, spec, file, index)
            with blamed_on(f"{file}, page {index + 1}"):
                _insert(writer, sheet, own, index, survey, placement, spec)


def _insert(
    writer: PdfWriter,
    sheet: PageObject,
    own: OwnPdf,
    index: int,
    survey: Survey,
    placement: Placement,
    spec: BookSpec,
) -> None:
    bleed, scale, ink = spec.rules.interior_bleed * INCH, placement.scale, survey.ink
    left, top = bleed + placement.x, float(sheet.mediabox.height) - bleed - placement.y
    if placement.obstacles and ink:
        picture = own.rendered(index, view_of(own.pages[index]), ink, scale * FLAT_DPI / INCH)
        matrix = PdfMatrix().scale(scale * ink.width, scale * ink.height)
        matrix = matrix.translate(left + scale * ink.x, top - scale * ink.bottom)
        show(writer, sheet, embed_picture(writer, picture), matrix)
    else:
        copy = FormCopy(own.pages[index], writer, LEAST_LINE / scale, spec.rules.pdfx)
        matrix = copy.view.matrix.scale(scale, scale).translate(left, top - scale * survey.height)
        show(writer, sheet, copy.form, matrix)
