"""Typesets the title page, the copyright page, the contents and the introduction."""

from collections.abc import Sequence

from pipeline.figures.elements import Box, Element, Face, Line, Page, Shape, Text
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.frame import Flow, Frame, centred
from pipeline.publishing.printers import LEAST_LINE
from pipeline.publishing.spec import BookSpec

_TINT = 0.82


def title_page(frame: Frame, manuscript: Manuscript) -> Page:
    area, fonts, spec = frame.area(1).inset(0.03 * frame.width), frame.fonts, manuscript.spec
    unit = area.height / 100
    elements: list[Element] = []

    def put(text: str, y: float, height: float, size: float, face: Face) -> float:
        lines, end = centred(fonts, text, Box(area.x, y, area.width, height * unit), size, face)
        elements.extend(lines)
        return end

    crowded = len(spec.title + spec.subtitle) > 90
    y = put(
        manuscript.title,
        area.y + (2 if crowded else 15) * unit,
        36 if crowded else 28,
        area.width / 7.6,
        "heavy",
    )
    y = put(frame.words.with_quotes(spec.subtitle), y + 1.5 * unit, 18, area.width / 21, "regular")
    side = 3 * unit
    elements += emblem(Box(area.centre - 1.5 * side, y + 4 * unit, 3 * side, 3 * side))
    y = put(manuscript.label, y + 17 * unit, 6, area.width / 19, "bold")
    summary = frame.words(
        "count-and-levels", puzzles=manuscript.tally, levels=manuscript.level_range
    )
    put(summary, y + 0.6 * unit, 9, area.width / 26, "regular")
    put(spec.author, area.bottom - 11 * unit, 11, area.width / 22, "bold")
    return Page(elements, bookmark=frame.words("title-page"))


def emblem(box: Box) -> list[Element]:
    """Draws the title page's emblem, a square of nine tiles."""
    side = box.width / 3
    return [
        Shape(
            Box(box.x + tile % 3 * side, box.y + tile // 3 * side, side, side).inset(side * 0.07),
            fill,
        )
        for tile, fill in enumerate([0, _TINT, _TINT, _TINT, _TINT, 0, _TINT, 0, _TINT])
    ]


def copyright_pages(frame: Frame, spec: BookSpec, title: str, year: int, isbn: str) -> list[Page]:
    """Typesets the copyright notice, at the foot of the page if it fits on one."""
    words = frame.words
    notice = words.with_quotes(spec.copyright) or words(
        "copyright", holder=f"{year} {spec.author}".strip().rstrip(".")
    )
    flow, size = Flow(frame, 2), frame.fonts.size(9)
    flow.paragraphs(title, size, "bold")
    flow.paragraphs("\n".join([notice, words("promise"), isbn and words("isbn", isbn=isbn)]), size)
    if len(flow.pages) > 1:
        return flow.pages
    drop = max(0, flow.body.bottom - flow.y)
    texts = [element for element in flow.pages[0].elements if isinstance(element, Text)]
    return [Page([text._replace(baseline=text.baseline + drop) for text in texts])]


def contents(frame: Frame, first_page: int, entries: Sequence[tuple[str, str, int]]) -> list[Page]:
    """Typesets the table of contents. Each entry is a heading, a remark and a page number."""
    flow, fonts, size = Flow(frame, first_page), frame.fonts, frame.text_size * 1.1
    flow.heading(frame.words("contents"))
    for heading, remark, page in entries:
        room = flow.take(2.5 * size)
        baseline, end = room.y + 1.6 * size, room.right - 3.2 * size
        heading = fonts.shortened(heading, end - room.x, size, "bold")
        flow.add(
            Text(room.x, baseline, heading, size, "bold"),
            Text(room.right, baseline, str(page), size, "bold", "right"),
            Line(room.x, room.bottom - 1, room.right, room.bottom - 1, LEAST_LINE, 0.7),
        )
        small = fonts.size(0.85 * size)
        if remark and room.x + fonts.width(heading, size, "bold") + size < end - fonts.width(
            remark, small
        ):
            flow.add(Text(end, baseline, remark, small, align="right"))
        flow.pages[-1].links.append((room, page))
    return flow.pages


def introduction(frame: Frame, first_page: int, text: str) -> list[Page]:
    if not text:
        return []
    flow = Flow(frame, first_page)
    flow.heading(frame.words("introduction"))
    flow.paragraphs(frame.words.with_quotes(text))
    return flow.pages
