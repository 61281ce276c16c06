"""The shape of a grid: cells, symbols, and the units in which no digit may repeat.

Cells are numbered from 0 in reading order. Digits run from 1, and 0 is a blank.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import permutations, product

from pipeline.errors import PressError

SYMBOLS = "123456789ABCDEFG"


class UnitKind(IntEnum):
    BOX = 0
    COLUMN = 1
    ROW = 2
    DIAGONAL = 3


@dataclass(frozen=True)
class Unit:
    kind: UnitKind
    number: int
    cells: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.kind.name.lower()} {self.number}"


@dataclass(frozen=True)
class Geometry:
    box_height: int
    box_width: int
    diagonals: bool = False

    @cached_property
    def kind(self) -> str:
        return f"{self.size}x{self.size}" + ("-x" if self.diagonals else "")

    @cached_property
    def size(self) -> int:
        return self.box_height * self.box_width

    @cached_property
    def cell_count(self) -> int:
        return self.size * self.size

    @property
    def cells(self) -> range:
        return range(self.cell_count)

    @property
    def digits(self) -> range:
        return range(1, self.size + 1)

    @property
    def symbols(self) -> str:
        return SYMBOLS[: self.size]

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """Boxes, then columns, then rows, then any diagonals: the rater's scan order."""
        size, lines = self.size, range(self.size)
        boxes: list[list[int]] = [[] for _ in lines]
        for cell in self.cells:
            row, column = divmod(cell, size)
            band, stack = row // self.box_height, column // self.box_width
            boxes[band * self.box_height + stack].append(cell)
        groups = {
            UnitKind.BOX: boxes,
            UnitKind.COLUMN: [[row * size + column for row in lines] for column in lines],
            UnitKind.ROW: [[row * size + column for column in lines] for row in lines],
        }
        if self.diagonals:
            groups[UnitKind.DIAGONAL] = [
                [row * size + row for row in lines],
                [row * size + size - 1 - row for row in lines],
            ]
        return tuple(
            Unit(kind, number, tuple(cells))
            for kind, group in groups.items()
            for number, cells in enumerate(group, 1)
        )

    @cached_property
    def units_of(self) -> tuple[tuple[Unit, ...], ...]:
        """For each cell, the units that hold it."""
        return tuple(tuple(u for u in self.units if cell in u.cells) for cell in self.cells)

    @cached_property
    def peers(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the other cells that share a unit with it."""
        return tuple(
            tuple(sorted({peer for unit in units for peer in unit.cells} - {cell}))
            for cell, units in enumerate(self.units_of)
        )

    @cached_property
    def diagonal_cells(self) -> list[int]:
        diagonals = (unit for unit in self.units if unit.kind is UnitKind.DIAGONAL)
        return sorted({cell for unit in diagonals for cell in unit.cells})

    def cell_name(self, cell: int) -> str:
        row, column = divmod(cell, self.size)
        return f"r{row + 1}c{column + 1}"


def label(symbol: str, numbers: bool) -> str:
    """How a symbol is printed: as it is, or with 10 to 16 for the letters."""
    return str(SYMBOLS.index(symbol) + 1) if numbers and symbol.isalpha() else symbol


def balanced_orders(size: int, group: int) -> list[list[int]]:
    """The orders of a grid's lines that keep each group together, and opposite lines opposite."""
    groups = [permutations(range(first, first + group)) for first in range(0, size, group)]
    orders = (
        [line for lines in shuffled for line in lines]
        for within in product(*groups)
        for shuffled in permutations(within)
    )
    return [order for order in orders if order[::-1] == [size - 1 - line for line in order]]


CLASSIC = Geometry(3, 3)
DIAGONAL = Geometry(3, 3, diagonals=True)
SIZES = [CLASSIC, Geometry(2, 2), Geometry(2, 3), Geometry(3, 4), Geometry(4, 4)]
KINDS = {geometry.kind: geometry for geometry in [*SIZES, DIAGONAL]}


def geometry_of(kind: str) -> Geometry:
    if geometry := KINDS.get(kind.strip().lower().replace("×", "x")):
        return geometry
    raise PressError(f"Unknown kind {kind!r}. Choose from: {', '.join(KINDS)}.")
