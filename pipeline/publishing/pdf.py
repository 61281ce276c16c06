"""Draws pages as a PDF for print: embedded fonts, and no links, bookmarks or transparency."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import md5
from io import BytesIO
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, ByteStringObject

from pipeline.figures.elements import Digits, Face, Page, Text
from pipeline.publishing.embedding import embed_font, embed_picture, subset_of
from pipeline.publishing.pdf_objects import added, dictionary_of, shared
from pipeline.publishing.pen import PageFont, Pen
from pipeline.publishing.typography import Typography, as_drawn

_NO_IDENTIFIER = bytes(16)


@dataclass(frozen=True)
class Sheet:
    """The trimmed size of a PDF's pages, with its bleed and colour settings."""

    width: float
    height: float
    bleed: float = 0
    cmyk: bool = False


def draw(
    pages: Sequence[Page], sheet: Sheet, fonts: Typography, title: str, author: str, date: datetime
) -> PdfWriter:
    """Returns the pages as a document, which can still be changed before it is `written`."""
    writer, page_fonts, embedded = PdfWriter(), dict[Path, PageFont](), dict[str, object]()
    about = {"/Title": title, "/Author": author, "/Creator": "Sudoku Press"}
    about["/CreationDate"] = f"D:{date.astimezone(UTC):%Y%m%d%H%M%S}Z"
    writer.metadata = {key: value for key, value in about.items() if value}
    for file, characters in _characters_in(pages, fonts).items():
        subset, name = subset_of(file, characters), f"/F{len(embedded)}"
        page_fonts[file] = PageFont(name, subset.codes)
        embedded[name] = embed_font(writer, subset, characters)
    pen = Pen(fonts, page_fonts, (sheet.bleed, sheet.bleed + sheet.height), sheet.cmyk)
    size = [round(side + 2 * sheet.bleed, 2) for side in (sheet.width, sheet.height)]
    common = shared(writer, {"/Font": embedded})
    for page in pages:
        own = {"/Contents": added(writer, pen.instructions(page), {}), "/Resources": common}
        if pictures := {name: embed_picture(writer, each) for name, each in pen.pictures.items()}:
            own["/Resources"] = shared(writer, {"/Font": embedded, "/XObject": pictures})
        writer.add_blank_page(*size).update(dictionary_of(own))
    return writer


def written(writer: PdfWriter) -> bytes:
    """The same document always gives the same bytes, since its identifier is a hash of them."""
    output = BytesIO()
    # pypdf's own way to such an identifier would write the whole file twice.
    writer._file_identifiers = ArrayObject([ByteStringObject(_NO_IDENTIFIER)] * 2)
    writer.write(output)
    body, word, trailer = output.getvalue().rpartition(b"trailer")
    identifier = md5(body, usedforsecurity=False).hexdigest()
    return body + word + trailer.replace(_NO_IDENTIFIER.hex().encode(), identifier.encode())


def _characters_in(pages: Sequence[Page], fonts: Typography) -> dict[Path, set[str]]:
    texts = defaultdict[Face, set[str]](set)
    for element in (element for page in pages for element in page.elements):
        if isinstance(element, Text):
            for run in fonts.runs(element):
                texts[run.face].add(run.text)
        elif isinstance(element, Digits):
            texts[element.face].update([cell.text for cell in element.cells])
    used = defaultdict[Path, set[str]](set)
    for face, words in texts.items():
        characters = set("".join(words))
        fonts.width("".join(sorted(characters)), 1, face)  # This refuses any that the font lacks.
        used[fonts.files[face]].update(map(as_drawn, characters))
    return used
