"""Pages as data. Lengths are points, from the top left corner of the trimmed page."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

INCH = 72.0

Face = Literal["regular", "bold", "italic", "heavy"]
Align = Literal["left", "centre", "right"]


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


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    size: float
    face: Face = "regular"
    align: Align = "left"


class Line(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    weight: float


Mark = Text | Line


@dataclass
class Page:
    marks: list[Mark] = field(default_factory=list)
