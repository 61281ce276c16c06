"""Makes the interior into a PDF for reading on screen, with bookmarks and links."""

from collections.abc import Sequence

from pypdf import PdfWriter
from pypdf.generic import NameObject

from pipeline.figures.elements import Page
from pipeline.publishing.finishing import PDFX_KEYS
from pipeline.publishing.pdf import Sheet, written
from pipeline.publishing.pdf_objects import dictionary_of, object_of


def for_screen(
    writer: PdfWriter, pages: Sequence[Page], sheet: Sheet, title: str = "", author: str = ""
) -> bytes:
    """Changes the document, and returns its bytes.

    The title and the author are for an interior whose printer allows it no metadata.
    """
    # A file with links is not PDF/X, so it must not say that it is.
    writer.root_object.pop("/OutputIntents", None)
    about = {key: value for key, value in (writer.metadata or {}).items() if key not in PDFX_KEYS}
    named = {"/Title": title, "/Author": author}
    writer.metadata = about | {key: value for key, value in named.items() if value}
    sheets, left, top = list(writer.pages), sheet.bleed, sheet.bleed + sheet.height
    link = dictionary_of({"/Type": "/Annot", "/Subtype": "/Link", "/Border": [0, 0, 0]})
    for page, drawn in zip(pages, sheets, strict=True):
        if sheet.bleed:
            drawn.cropbox = drawn.trimbox
        if page.bookmark:
            writer.add_outline_item(title=page.bookmark, page_number=drawn)
        links = []
        for box, target in page.links:
            sides = left + box.x, top - box.bottom, left + box.right, top - box.y
            place = [sheets[target - 1].indirect_reference, "/Fit"]
            links.append(link | {"/Rect": list(map(round, sides)), "/Dest": place})
        if links:
            drawn[NameObject("/Annots")] = object_of(links)
    writer.page_mode = "/UseOutlines"
    return written(writer)
