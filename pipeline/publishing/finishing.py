"""Gives a drawn PDF what its printer asks for beyond the pages themselves."""

from pypdf import PageObject, PdfWriter
from pypdf.generic import NameObject, RectangleObject, TextStringObject

from pipeline.publishing.inks import CONDITION
from pipeline.publishing.pdf import Sheet, written
from pipeline.publishing.pdf_objects import object_of
from pipeline.publishing.printers import Printer

PDFX_KEYS = {"/GTS_PDFXVersion": "PDF/X-1:2001", "/GTS_PDFXConformance": "PDF/X-1a:2001"}

# A registered printing condition needs no embedded profile.
_INTENT = {
    "/Type": "/OutputIntent",
    "/S": "/GTS_PDFX",
    "/OutputConditionIdentifier": TextStringObject(CONDITION),
    "/RegistryName": TextStringObject("http://www.color.org"),
    "/Info": TextStringObject("SWOP printing on grade 3 coated paper"),
}


def for_printer(writer: PdfWriter, sheet: Sheet, rules: Printer) -> bytes:
    """Changes the document, and returns its bytes."""
    if not rules.wraps:
        return written(writer)
    for page in writer.pages if sheet.bleed or rules.pdfx else ():
        _add_boxes(page, sheet.bleed)
    if rules.bars_metadata:
        writer.metadata = None
    if rules.pdfx:
        _declare_pdfx(writer)
    return written(writer)


def _add_boxes(page: PageObject, bleed: float) -> None:
    """The trim box says where a page is cut."""
    box = page.bleedbox = page.mediabox
    page.trimbox = RectangleObject((bleed, bleed, box.width - bleed, box.height - bleed))


def _declare_pdfx(writer: PdfWriter) -> None:
    writer.pdf_header = "%PDF-1.3"
    writer.root_object[NameObject("/OutputIntents")] = object_of([_INTENT])
    assert writer._info
    writer.add_metadata({"/ModDate": writer._info["/CreationDate"], **PDFX_KEYS})
    # pypdf's own method would write this name as a string.
    writer._info[NameObject("/Trapped")] = NameObject("/False")
