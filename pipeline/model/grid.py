"""Grids as text: a character a cell, row by row, with `.` for a blank."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pipeline.model.geometry import SYMBOLS, Geometry

BLANK = "."
_ALPHABET = BLANK + SYMBOLS


class Status(StrEnum):
    """What a grid turned out to be. Only a `unique` puzzle is proper."""

    UNIQUE = "unique"
    MULTIPLE = "multiple"
    UNSOLVABLE = "unsolvable"
    INVALID = "invalid"
    GAVE_UP = "gave-up"  # a large grid that was not settled within the budget
    UNREADABLE = "unreadable"
    VALID = "valid"


@dataclass(frozen=True)
class Grids:
    """A batch of grids, back to back in one buffer, as the kernel takes them."""

    geometry: Geometry
    data: bytes

    @classmethod
    def of(cls, geometry: Geometry, grids: Iterable[str]) -> "Grids":
        return cls(geometry, "".join(grids).encode("ascii"))

    def __len__(self) -> int:
        return len(self.data) // self.geometry.cell_count

    def __getitem__(self, position: int) -> str:
        width = self.geometry.cell_count
        return self.data[position * width : (position + 1) * width].decode("ascii")

    def __iter__(self) -> Iterator[str]:
        text, width = self.data.decode("ascii"), self.geometry.cell_count
        return (text[start : start + width] for start in range(0, len(text), width))


def to_digits(grid: str) -> list[int]:
    return [_ALPHABET.index(symbol) for symbol in grid]


def to_text(digits: Sequence[int]) -> str:
    return "".join(_ALPHABET[digit] for digit in digits)


def clue_count(grid: str) -> int:
    return len(grid) - grid.count(BLANK)
