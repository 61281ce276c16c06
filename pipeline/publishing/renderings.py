"""Renders a book's PDFs as PNG, as they look once they are trimmed.

PDFium may be used by only one thread at a time.
"""

from io import BytesIO

import pypdfium2

from pipeline.figures.elements import INCH
from pipeline.publishing.printers import Printer

_PAGE_HEIGHT, _FRONT_HEIGHT = 1200, 600  # These are in pixels.


def page_pngs(interior: bytes, rules: Printer) -> list[bytes]:
    with pypdfium2.PdfDocument(interior) as document:
        return [_png(page, rules.interior_bleed, _PAGE_HEIGHT) for page in document]


def cover_png(cover: bytes, rules: Printer) -> bytes:
    """Shows the back, the spine and the front."""
    with pypdfium2.PdfDocument(cover) as document:
        return _png(document[0], rules.cover_bleed, _PAGE_HEIGHT)


def front_png(cover: bytes, rules: Printer, trim: str) -> bytes:
    with pypdfium2.PdfDocument(cover) as document:
        return _png(document[0], rules.cover_bleed, _FRONT_HEIGHT, rules.cover_panel(trim)[0])


def _png(page: pypdfium2.PdfPage, bleed: float, pixels: int, front: float | None = None) -> bytes:
    """The bleed is in inches, as is the width of a front that is to be cut from a whole cover."""
    (width, height), edge = page.get_size(), bleed * INCH
    left = edge if front is None else max(0, width - edge - front * INCH)
    image = page.render(scale=pixels / (height - 2 * edge), crop=(left, edge, edge, edge)).to_pil()
    image.save(output := BytesIO(), "PNG", compress_level=1)
    return output.getvalue()
