"""A puzzle is a layout and its clues. The layout says where the cells are and what rules bind them.

Cells are numbered from 0 in reading order. Digits run from 1, and 0 is a blank. A *unit* is a set
of cells that must hold every digit once, such as a row or a box. A layout may belong to a kind, as
the classic one does, or to a single puzzle, which then carries its own regions or cages.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from pipeline.model.cages import Cage, unpacked

SYMBOLS = "123456789ABCDEFG"


class Position(NamedTuple):
    """Where a cell stands, counted from 0 at the top left."""

    row: int
    column: int


class Role(IntEnum):
    """What a unit is to the rater and to a figure. The kernel has the same numbers."""

    BOX = 0  # It has a heavy border. An irregular region counts as a box.
    COLUMN = 1
    ROW = 2
    EXTRA = 3  # It is any further unit, such as a diagonal.


class Structure(IntEnum):
    """Which shortcuts the kernel may take. It refuses a layout that claims more than is true."""

    CLASSIC = 0  # The units are the rows, columns and 3×3 boxes of a 9×9 grid, and no others.
    BOXES = 1  # The units are rows, columns and rectangular boxes of another size, and no others.
    OTHER = 2  # Nothing may be assumed beyond the list of units.
    JIGSAW = 3  # Each puzzle has regions of its own in place of the boxes.
    SAMURAI = 4  # Five classic grids overlap. The units of the centre come first in each role.
    KILLER = 5  # The units are classic, and each puzzle has cages of its own.


@dataclass(frozen=True)
class Unit:
    role: Role
    noun: str  # Explanations call it by this word and its number, as in "diagonal 2".
    number: int
    cells: tuple[int, ...]
    grid: str = ""  # In a samurai, this names the grid to which it belongs.

    @property
    def whereabouts(self) -> str:
        """The words that follow its number."""
        return f" in the {self.grid} grid" if self.grid else ""

    @cached_property
    def name(self) -> str:
        return f"{self.noun} {self.number}{self.whereabouts}"

    def __str__(self) -> str:
        return self.name


class ImpliedUnit(NamedTuple):
    """The cells that some units cover beyond one fewer others. They hold every digit once too."""

    covering: tuple[Unit, ...]
    covered: tuple[Unit, ...]

    @property
    def cells(self) -> list[int]:
        more, fewer = (Counter(cell for unit in units for cell in unit.cells) for units in self)
        return sorted(more - fewer)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The kind, the regions and the cages decide all the rest, so only they are compared."""

    kind: str
    # These two are set only in a layout that belongs to one puzzle.
    regions: str | None = None  # It has a symbol for each cell, which names the cell's region.
    packed_cages: str | None = None  # Its form is described in cages.py.

    structure: Structure = field(compare=False)
    # Where regions are irregular, these are the sides of a rectangle of the same area.
    box_height: int = field(compare=False)
    box_width: int = field(compare=False)
    positions: tuple[Position, ...] = field(compare=False, repr=False)
    # These are the units, but for a puzzle's own regions. Boxes come first, then columns and rows.
    kind_units: tuple[Unit, ...] = field(compare=False, repr=False)
    implied_units: tuple[ImpliedUnit, ...] = field(default=(), compare=False, repr=False)
    shaded: tuple[int, ...] = field(default=(), compare=False, repr=False)
    # Beyond plain boxes, these are the ways of moving the cells that keep the rules. Each lists the
    # cell that goes to each place. They decide which puzzles share an id.
    rearrangements: tuple[tuple[int, ...], ...] = field(default=(), compare=False, repr=False)

    @property
    def belongs_to_one_puzzle(self) -> bool:
        return self.regions is not None or self.packed_cages is not None

    @cached_property
    def lacks_regions(self) -> bool:
        """It is true of the jigsaw kind's own layout, by which no puzzle can be solved."""
        return self.structure is Structure.JIGSAW and self.regions is None

    @property
    def lacks_cages(self) -> bool:
        """It is true of the killer kind's own layout."""
        return self.structure is Structure.KILLER and self.packed_cages is None

    @cached_property
    def cages(self) -> tuple[Cage, ...] | None:
        return None if self.packed_cages is None else unpacked(self.packed_cages)

    @cached_property
    def shared(self) -> "Layout":
        """The layout of the kind, without what belongs to one puzzle."""
        if not self.belongs_to_one_puzzle:
            return self
        return replace(self, regions=None, packed_cages=None)

    def with_regions(self, regions: str) -> "Layout":
        return self._with(regions=regions)

    def with_cages(self, packed_cages: str) -> "Layout":
        return self._with(packed_cages=packed_cages)

    def _with(self, **own: str) -> "Layout":
        """This runs for every puzzle that is read, and is several times quicker than `replace`."""
        layout = object.__new__(Layout)
        vars(layout).update(self.shared._inherited, **own)
        return layout

    @cached_property
    def _inherited(self) -> dict[str, object]:
        names = [each.name for each in fields(self)] + ["size", "cell_count", "width"]
        return {name: getattr(self, name) for name in names} | {"shared": self}

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """All the units, in the order in which the rater scans them."""
        if not (regions := self.regions):
            return self.kind_units
        groups = ([cell for cell in self.cells if regions[cell] == name] for name in self.symbols)
        return numbered_units(Role.BOX, "region", groups) + self.kind_units[self.size :]

    @cached_property
    def for_search(self) -> "Layout":
        """The layout with its implied units as ordinary ones, in which dead ends show sooner."""
        implied = numbered_units(Role.EXTRA, "implied unit", (u.cells for u in self.implied_units))
        if not implied:
            return self
        units = self.kind_units + implied
        return replace(self, kind=f"{self.kind} search", kind_units=units)

    @cached_property
    def size(self) -> int:
        """The number of digits, which is also the number of cells in a unit."""
        return self.box_height * self.box_width

    @cached_property
    def cell_count(self) -> int:
        return len(self.positions)

    @cached_property
    def height(self) -> int:
        return 1 + max(position.row for position in self.positions)

    @cached_property
    def width(self) -> int:
        return 1 + max(position.column for position in self.positions)

    @property
    def is_one_grid(self) -> bool:
        """It is false if several grids overlap, as in a samurai."""
        return self.width == self.size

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
    def cell_at(self) -> dict[Position, int]:
        return {position: cell for cell, position in enumerate(self.positions)}

    @cached_property
    def units_of(self) -> tuple[tuple[Unit, ...], ...]:
        """For each cell, the units that hold it."""
        holders: list[list[Unit]] = [[] for _ in self.cells]
        for unit in self.units:
            for cell in unit.cells:
                holders[cell].append(unit)
        return tuple(map(tuple, holders))

    @cached_property
    def peers(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the other cells that share a unit with it."""
        return tuple(
            tuple(sorted({peer for unit in units for peer in unit.cells} - {cell}))
            for cell, units in enumerate(self.units_of)
        )

    def cell_name(self, cell: int) -> str:
        row, column = self.positions[cell]
        return f"r{row + 1}c{column + 1}"

    @cached_property
    def cell_named(self) -> dict[str, int]:
        return {self.cell_name(cell): cell for cell in self.cells}

    def shared_units(self, *cells: int) -> list[Unit]:
        return [unit for unit in self.units_of[cells[0]] if set(cells) <= set(unit.cells)]


def numbered_units(role: Role, noun: str, groups: Iterable[Iterable[int]]) -> tuple[Unit, ...]:
    """Makes a unit of each group of cells, and numbers the units from 1."""
    return tuple(Unit(role, noun, n, tuple(sorted(cells))) for n, cells in enumerate(groups, 1))


def boxed_layout(kind: str, box_height: int, box_width: int) -> Layout:
    """Makes the layout of a square grid whose units are its rows, its columns and its boxes."""
    size = box_height * box_width
    lines = range(size)
    boxes = (
        [(top + row) * size + left + col for row in range(box_height) for col in range(box_width)]
        for top in lines[::box_height]
        for left in lines[::box_width]
    )
    return Layout(
        kind=kind,
        structure=Structure.CLASSIC if box_height == box_width == 3 else Structure.BOXES,
        box_height=box_height,
        box_width=box_width,
        positions=tuple(Position(row, column) for row in lines for column in lines),
        kind_units=numbered_units(Role.BOX, "box", boxes)
        + numbered_units(Role.COLUMN, "column", (range(n, size * size, size) for n in lines))
        + numbered_units(Role.ROW, "row", (range(n * size, (n + 1) * size) for n in lines)),
    )


def label(symbol: str, numbers: bool) -> str:
    """Gives a symbol as it is printed: as it is or, with `numbers`, 10 to 16 for the letters."""
    return str(SYMBOLS.index(symbol) + 1) if numbers and symbol.isalpha() else symbol
