"""Turns the elements of a page into PDF's drawing instructions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from pipeline.figures.cages import by_pattern
from pipeline.figures.elements import (
    Box,
    Colour,
    Dashes,
    Digit,
    Digits,
    Face,
    Line,
    Page,
    Picture,
    Polygon,
    Shape,
    Text,
)
from pipeline.publishing.inks import in_cmyk, inks_of
from pipeline.publishing.typography import Typography, as_drawn

_HANDLE = 0.448  # The handles of a quarter circle lie this share of its radius from the corner.
_REMEMBERED = 4096
_LEAST_GAP = 0.5  # Readers take characters for separate words if they are so many ems apart.


class PageFont(NamedTuple):
    name: str
    codes: Mapping[str, int]


class Pen:
    """Most of a page stands where it stood on an earlier one, so its instructions are kept."""

    def __init__(
        self,
        fonts: Typography,
        page_fonts: Mapping[Path, PageFont],
        origin: tuple[float, float],
        cmyk: bool,
    ) -> None:
        """The origin is where the top left corner of the trimmed page lies in the PDF."""
        self.pictures: dict[str, Image] = {}  # The last page calls its own by these names.
        self._fonts, self._cmyk, (self._left, self._top) = fonts, cmyk, origin
        self._page_fonts = {face: page_fonts.get(file) for face, file in fonts.files.items()}
        self._parts, self._state = list[str](), dict[str, object]()
        self._words = lru_cache(_REMEMBERED)(self._words_of)
        self._line = lru_cache(_REMEMBERED)(self._line_of)
        self._outline = lru_cache(_REMEMBERED)(self._outline_of)
        self._row_starts = lru_cache(_REMEMBERED // 16)(self._new_row_starts)
        self._steps = lru_cache(_REMEMBERED // 16)(self._new_steps)

    def instructions(self, page: Page) -> bytes:
        self._parts, self._state, self.pictures = ["2 J"], {}, {}  # Lines have square ends.
        add = self._parts.append
        for element in page.elements:
            match element:
                case Line():
                    self._set_stroke(element.weight, element.colour)
                    add(self._line(element))
                case Text():
                    for run in self._fonts.runs(element):
                        self._set_type(run.face, run.size, run.colour)
                        add(self._words(run))
                case Digits():
                    self._set_type(element.face, element.size, element.colour)
                    add(self._digits(element))
                case Shape():
                    self._shape(element)
                case Dashes():
                    self._set_stroke(element.weight, element.colour)
                    self._parts += self._dashes(element)
                case Polygon(contours, fill) if contours:
                    self._set_fill(fill)
                    for first, *others in contours:
                        add(f"{self._at(*first)} m")
                        self._parts += (f"{self._at(*point)} l" for point in others)
                        add("h")
                    add("f")
                case Picture(box, image):
                    name = f"/P{len(self.pictures)}"
                    self.pictures[name] = in_cmyk(image) if self._cmyk else image
                    place = f"{box.width:.2f} 0 0 {box.height:.2f} {self._at(box.x, box.bottom)}"
                    add(f"q {place} cm {name} Do Q")
        return "\n".join(self._parts).encode()

    def _set_type(self, face: Face, size: float, colour: Colour) -> None:
        self._set_fill(colour)
        if self._state.get("font") != (face, size):
            self._state["font"] = face, size
            self._parts.append(f"BT {self._font(face).name} {size:.2f} Tf ET")

    def _set_fill(self, colour: Colour) -> None:
        if self._state.get("fill") != colour:
            self._state["fill"] = colour
            self._parts.append(_fill_colour(colour, self._cmyk))

    def _set_stroke(self, weight: float, colour: Colour) -> None:
        if self._state.get("stroke") != (weight, colour):
            self._state["stroke"] = weight, colour
            self._parts.append(f"{weight:.2f} w {_fill_colour(colour, self._cmyk).upper()}")

    def _font(self, face: Face) -> PageFont:
        font = self._page_fonts[face]
        assert font
        return font

    def _words_of(self, text: Text) -> str:
        start, glyphs = self._fonts.start_of(text), self._glyphs(text.text, text.face)
        if any(kerning := self._fonts.kerning(text.text, text.face)):
            gaps = (f">{-1000 * ems:.0f}<" if ems else "" for ems in [*kerning, 0])
            shown = f"[<{''.join(map(str.__add__, glyphs, gaps))}>] TJ"
        else:
            shown = f"<{''.join(glyphs)}> Tj"
        if text.downward:
            return f"BT 0 -1 1 0 {self._at(text.x, text.baseline + start - text.x)} Tm {shown} ET"
        return f"BT {self._at(start, text.baseline)} Td {shown} ET"

    def _digits(self, digits: Digits) -> str:
        """A row is one piece of text where it can be, which makes the file quicker to read."""
        start = self._row_starts(digits._replace(cells=()))
        step = self._steps(digits.face, digits.pitch / digits.size)
        parts = [start(digits.cells[0])]
        for (row, column, text, _), cell in pairwise(digits.cells):
            joined = cell[0] == row and step(text, cell[1] - column, cell[2])
            parts.append(joined or f"] TJ ET\n{start(cell)}")
        return "".join([*parts, "] TJ ET"])

    def _new_row_starts(self, digits: Digits) -> Callable[[Digit], str]:
        def start(cell: Digit) -> str:
            text = digits.text_of(cell)
            place = self._at(self._fonts.start_of(text), text.baseline)
            return f"BT {place} Td [<{''.join(self._glyphs(text.text, text.face))}>"

        return cache(start)

    def _new_steps(self, face: Face, pitch: float) -> Callable[[str, int, str], str]:
        def step(last: str, columns: int, text: str) -> str:
            """Moves on by some columns and shows a digit, if both are characters well apart."""
            gap = columns * pitch - self._fonts.width(last + text, 1, face) / 2
            is_apart = len(last + text) == 2 and gap >= _LEAST_GAP
            return f"{-1000 * gap:.0f}<{self._glyphs(text, face)[0]}>" * is_apart

        return cache(step)

    def _glyphs(self, text: str, face: Face) -> list[str]:
        codes = self._font(face).codes
        return [f"{codes[character]:04x}" for character in as_drawn(text)]

    def _line_of(self, line: Line) -> str:
        return f"{self._at(line.x1, line.y1)} m {self._at(line.x2, line.y2)} l S"

    def _dashes(self, dashes: Dashes) -> Iterator[str]:
        """Each pattern is set only once."""
        for pattern, alike in by_pattern(dashes.lines).items():
            yield f"[{pattern}] 0 d"
            yield from (f"{self._at(*each[:2])} m {self._at(*each[2:4])} l S" for each in alike)
        yield "[] 0 d"

    def _shape(self, shape: Shape) -> None:
        if shape.fill is not None:
            self._set_fill(shape.fill)
        if shape.weight:
            self._set_stroke(shape.weight, shape.outline)
        paint = "S" if shape.fill is None else "B" if shape.weight else "f"
        self._parts.append(f"{self._outline(shape.box, shape.radius, shape.oval)} {paint}")

    def _outline_of(self, box: Box, radius: float, is_oval: bool) -> str:
        if not radius and not is_oval:
            return f"{self._at(box.x, box.y)} {box.width:.2f} {-box.height:.2f} re"
        across, down = (radius, radius) if radius else (box.width / 2, box.height / 2)
        corners = (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom), (box.x, box.y)
        sides = [across, down * 1j, -across, -down * 1j, across]
        parts = [f"{self._at(box.x + across, box.y)} m"]
        for turn, corner in enumerate(complex(*each) for each in corners):
            arrive, leave = sides[turn : turn + 2]
            points = [corner + by for by in (-arrive, -_HANDLE * arrive, _HANDLE * leave, leave)]
            start, *curve = (self._at(point.real, point.imag) for point in points)
            parts += [f"{start} l"] * bool(radius) + [*curve, "c"]
        return " ".join([*parts, "h"])

    def _at(self, x: float, y: float) -> str:
        return f"{self._left + x:.2f} {self._top - y:.2f}"


@cache
def _fill_colour(colour: Colour, cmyk: bool) -> str:
    """In capitals, the same instruction sets the colour of strokes."""
    if cmyk:
        return " ".join([*(f"{ink:.4f}" for ink in inks_of(colour)), "k"])
    if isinstance(colour, tuple):
        return " ".join([*(f"{part / 255:.4f}" for part in colour), "rg"])
    return f"{colour:.4f} g"
