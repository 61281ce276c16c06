"""Draws a piece as SVG. Its text is drawn as outlines, so it needs no font."""

from collections.abc import Iterator
from html import escape
from itertools import zip_longest

from pipeline.figures.cages import as_svg_paths
from pipeline.figures.elements import (
    Colour,
    Dashes,
    Element,
    Line,
    Polygon,
    Shape,
    Text,
    with_single_digits,
)
from pipeline.publishing.font_files import font_in
from pipeline.publishing.pieces import Piece
from pipeline.publishing.typography import Typography, as_drawn


class SvgPen:
    def __init__(self, fonts: Typography) -> None:
        self._fonts = fonts

    def draw(self, piece: Piece, title: str) -> bytes:
        width, height = (f"{length:.2f}" for length in piece[:2])
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}pt" height="{height}pt">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
            *map(self._element, with_single_digits(piece.page.elements)),
            "</svg>\n",
        ]
        return "\n".join(parts).encode()

    def _element(self, element: Element) -> str:
        match element:
            case Text():
                glyphs = "".join(
                    glyph for run in self._fonts.runs(element) for glyph in self._glyphs(run)
                )
                label = escape(element.text)
                return f'<g aria-label="{label}" fill="{_paint(element.colour)}">{glyphs}</g>'
            case Line(x1, y1, x2, y2, weight, colour):
                ends = f'x1="{x1:.2f}" y1="{y1:.2f}" x2="{x2:.2f}" y2="{y2:.2f}"'
                return f'<line {ends} stroke-linecap="square"{_stroke(weight, colour)}/>'
            case Dashes(lines, weight, colour):
                paths = as_svg_paths(lines)
                return f'<g stroke-linecap="square"{_stroke(weight, colour)}>{paths}</g>'
            case Shape(box, fill, weight, outline, oval, radius):
                paint = f'fill="{_paint(fill)}"{_stroke(weight, outline)}'
                if oval:
                    middle = f'cx="{box.centre:.2f}" cy="{box.y + box.height / 2:.2f}"'
                    return f'<circle {middle} r="{box.width / 2:.2f}" {paint}/>'
                size = f'width="{box.width:.2f}" height="{box.height:.2f}"'
                size += f' rx="{radius:.2f}"' * bool(radius)
                return f'<rect x="{box.x:.2f}" y="{box.y:.2f}" {size} {paint}/>'
            case Polygon(contours, fill):
                path = "".join(
                    "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in each) + "Z" for each in contours
                )
                return f'<path d="{path}" fill="{_paint(fill)}"/>'
        raise TypeError("a piece has no pictures")

    def _glyphs(self, text: Text) -> Iterator[str]:
        font, x = font_in(self._fonts.files[text.face]), self._fonts.start_of(text)
        scale = text.size / font.em
        for character, kerning in zip_longest(
            as_drawn(text.text), self._fonts.kerning(text.text, text.face)
        ):
            if path := font.svg_path(character):
                place = f"{scale:.6f} 0 0 {-scale:.6f} {x:.2f} {text.baseline:.2f}"
                yield f'<path transform="matrix({place})" d="{path}"/>'
            x += self._fonts.width(character, text.size, text.face) + text.size * (kerning or 0)


def _paint(colour: Colour | None) -> str:
    if colour is None:
        return "none"
    return "#" + bytes(colour if isinstance(colour, tuple) else [round(255 * colour)] * 3).hex()


def _stroke(weight: float, colour: Colour) -> str:
    return f' stroke="{_paint(colour)}" stroke-width="{weight:g}"' if weight else ""
