"""Draws pages as a PDF with embedded fonts."""

from collections.abc import Iterable

from font_source_sans_pro import font_files_ttf
from fpdf import FPDF

from pipeline.books.marks import Face, Line, Page, Text

_FONTS: dict[Face, str] = {"regular": "SourceSansPro", "bold": "SourceSansProBold"}
_SHIFT = {"left": 0, "centre": 0.5, "right": 1}


def draw(pages: Iterable[Page], size: tuple[float, float], title: str) -> bytes:
    pdf = FPDF(unit="pt", format=size)
    pdf.set_title(title)
    for face, name in _FONTS.items():
        pdf.add_font(face, fname=font_files_ttf[name])
    for page in pages:
        pdf.add_page()
        for mark in page.marks:
            match mark:
                case Text():
                    pdf.set_font(mark.face, size=mark.size)
                    x = mark.x - _SHIFT[mark.align] * pdf.get_string_width(mark.text)
                    pdf.text(x, mark.baseline, mark.text)
                case Line():
                    pdf.set_line_width(mark.weight)
                    pdf.line(mark.x1, mark.y1, mark.x2, mark.y2)
    return bytes(pdf.output())
