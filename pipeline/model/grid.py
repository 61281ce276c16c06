"""A grid is text with a character for each cell, row by row, and `.` for a blank."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress, repeat

from pipeline.model.layout import SYMBOLS, Layout

BLANK = "."
_ALPHABET = BLANK + SYMBOLS


class Status(StrEnum):
    """What a grid turned out to be. A puzzle is *proper* if it is `unique`: it has one solution."""

    UNIQUE = "unique"
    MULTIPLE = "multiple"
    UNSOLVABLE = "unsolvable"
    INVALID = "invalid"
    GAVE_UP = "gave-up"  # The search ran out of budget.
    UNREADABLE = "unreadable"
    VALID = "valid"


@dataclass(frozen=True)
class Grids:
    """A batch of grids of one kind, back to back in one buffer, as the kernel takes them.

    If each puzzle of the kind has its own regions or cages, `own_layouts` has a layout for each
    grid, and `layout` gives only what they share: the kind, the cells and the digits.
    """

    layout: Layout
    data: bytes
    own_layouts: tuple[Layout, ...] = ()

    @classmethod
    def of(cls, layout: Layout, grids: Iterable[str]) -> "Grids":
        """Makes a batch of grids that all have one layout."""
        data = "".join(grids).encode("ascii")
        if layout.belongs_to_one_puzzle:
            return cls(layout.shared, data, (layout,) * (len(data) // layout.cell_count))
        return cls(layout, data)

    def __len__(self) -> int:
        return len(self.data) // self.layout.cell_count

    def __getitem__(self, index: int) -> str:
        width = self.layout.cell_count
        return self.data[index * width : (index + 1) * width].decode("ascii")

    def __iter__(self) -> Iterator[str]:
        text, width = self.data.decode("ascii"), self.layout.cell_count
        return iter([text[start : start + width] for start in range(0, len(text), width)])

    def with_layouts(self) -> Iterator[tuple[Layout, str]]:
        """Yields each grid with the layout whose rules it must keep."""
        return zip(self.own_layouts or repeat(self.layout), self, strict=False)

    def part(self, start: int, end: int) -> "Grids":
        width = self.layout.cell_count
        return Grids(
            self.layout, self.data[start * width : end * width], self.own_layouts[start:end]
        )

    def selected(self, wanted: Sequence[bool]) -> "Grids":
        """Keeps the grids whose flag is true, with their layouts."""
        if all(wanted):
            return self
        data = "".join(compress(self, wanted)).encode("ascii")
        return Grids(self.layout, data, tuple(compress(self.own_layouts, wanted)))


def to_digits(grid: str) -> list[int]:
    return [_ALPHABET.index(symbol) for symbol in grid]


def to_text(digits: Sequence[int]) -> str:
    return "".join(_ALPHABET[digit] for digit in digits)


def clue_count(grid: str) -> int:
    return len(grid) - grid.count(BLANK)
