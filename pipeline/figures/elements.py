"""Describes pages as data. Lengths are in points from the top left corner of the trimmed page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

INCH = 72.0
MM = INCH / 25.4
# This is the height of the digits of Source Sans Pro, in ems.
DIGIT_HEIGHT = 0.64

Face = Literal[
    "regular",
    "bold",
    "italic",
    "bold-italic",
    "heavy",
    "title",
    "digit",
    "given",
    "plain",
    "plain-bold",
    "light",
    "shape",
]
Align = Literal["left", "centre", "right"]
# A colour is a grey from 0 (black) to 1 (white), or red, green and blue from 0 to 255.
Colour = float | tuple[int, int, int]

Point = tuple[float, float]

BLACK, WHITE = 0.0, 1.0


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> float:
        return self.x + self.width / 2

    @property
    def middle(self) -> float:
        """Gives the y halfway down, as `centre` gives the x halfway across."""
        return self.y + self.height / 2

    def inset(self, by: float) -> "Box":
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def below(self, y: float) -> "Box":
        return Box(self.x, y, self.width, self.bottom - y)

    def strip(self, y: float, height: float) -> "Box":
        return Box(self.x, y, self.width, height)

    def narrowed(self, width: float) -> "Box":
        return Box(self.centre - width / 2, self.y, width, self.height)

    def within(self, other: "Box") -> "Box | None":
        """Gives the part that lies in the other box, if there is any."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Box(x, y, width, height) if width > 0 and height > 0 else None


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    size: float
    face: Face = "regular"
    align: Align = "left"
    colour: Colour = BLACK
    downward: bool = False  # If true, the text is turned to read downward, as on a spine.


class Digit(NamedTuple):
    row: int
    column: int
    text: str
    is_clue: bool


class Digits(NamedTuple):
    """Some digits of a grid in one style. They are centred, and the place is the first cell's."""

    x: float
    baseline: float
    pitch: float
    cells: tuple[Digit, ...]
    size: float
    face: Face
    colour: Colour = BLACK

    def text_of(self, cell: Digit) -> Text:
        x, y = self.x + cell.column * self.pitch, self.baseline + cell.row * self.pitch
        return Text(x, y, cell.text, self.size, self.face, "centre", self.colour)


class Line(NamedTuple):
    """Each end is square, and runs on by half the weight."""

    x1: float
    y1: float
    x2: float
    y2: float
    weight: float
    colour: Colour = BLACK


class DashedLine(NamedTuple):
    """It runs to the right or downward, and starts with a dash."""

    x1: float
    y1: float
    x2: float
    y2: float
    dash: float
    gap: float


class Dashes(NamedTuple):
    """Each end of a dash is square, and runs on by half the weight."""

    lines: tuple[DashedLine, ...]
    weight: float
    colour: Colour = BLACK


class Shape(NamedTuple):
    box: Box
    fill: Colour | None = None
    weight: float = 0  # This is the outline's thickness, or 0 for no outline.
    outline: Colour = BLACK
    oval: bool = False
    radius: float = 0  # The corners of a rectangle are rounded by so much.


class Polygon(NamedTuple):
    """A filled area. A contour that runs the other way round from the one outside it is a hole."""

    contours: tuple[tuple[Point, ...], ...]
    fill: Colour = BLACK


class Picture(NamedTuple):
    box: Box
    image: "Image"


Element = Text | Digits | Line | Dashes | Shape | Polygon | Picture


def with_single_digits(elements: Iterable[Element]) -> Iterator[Element]:
    """Makes each digit of a grid a text of its own."""
    for each in elements:
        yield from map(each.text_of, each.cells) if isinstance(each, Digits) else [each]


@dataclass
class Page:
    """One page of a book. Only the screen PDF gets links and bookmarks, which printers refuse."""

    elements: list[Element] = field(default_factory=list)
    links: list[tuple[Box, int]] = field(default_factory=list)  # Each leads to a page number.
    bookmark: str | None = None
    # A page of a user's own PDF takes the place of this one. Its index counts from 0.
    inserted: tuple[Path, int] | None = None
