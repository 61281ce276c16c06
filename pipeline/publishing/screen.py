"""Makes a copy of the interior for reading on screen, with bookmarks and links."""

from collections.abc import Sequence
from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, RectangleObject

from pipeline.figures.elements import Page
from pipeline.publishing.pdf import Sheet


def for_screen(interior: bytes, pages: Sequence[Page], sheet: Sheet) -> bytes:
    writer, output = PdfWriter(clone_from=BytesIO(interior)), BytesIO()
    sheets, left, top = list(writer.pages), sheet.bleed, sheet.bleed + sheet.height
    for page, drawn in zip(pages, sheets, strict=True):
        drawn.cropbox = drawn.trimbox
        if page.bookmark:
            writer.add_outline_item(title=page.bookmark, page_number=drawn)
        for box, target in page.links:
            link = {
                "/Type": NameObject("/Annot"),
                "/Subtype": NameObject("/Link"),
                "/Rect": RectangleObject(
                    (left + box.x, top - box.bottom, left + box.right, top - box.y)
                ),
                "/Border": ArrayObject([NumberObject(0)] * 3),
                "/Dest": ArrayObject([sheets[target - 1].indirect_reference, NameObject("/Fit")]),
            }
            annotations = drawn.setdefault(NameObject("/Annots"), ArrayObject())
            annotations.append(DictionaryObject({NameObject(key): link[key] for key in link}))
    writer.page_mode = "/UseOutlines"
    writer.write(output)
    return output.getvalue()
