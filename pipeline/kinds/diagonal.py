"""Diagonal Sudoku: a classic grid in which each long diagonal also holds every digit once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from pipeline.kinds.kind import Kind
from pipeline.model.layout import Layout, Role, Structure, boxed_layout, numbered_units
from pipeline.model.levels import Level
from pipeline.model.symmetry import balanced_orders


class Diagonal(Kind):
    @cached_property
    def layout(self) -> Layout:
        plain = boxed_layout(self.name, self.box_height, self.box_width)
        size = plain.size
        falling = [row * size + row for row in range(size)]
        rising = [row * size + size - 1 - row for row in range(size)]
        return replace(
            plain,
            structure=Structure.OTHER,
            kind_units=plain.units + numbered_units(Role.EXTRA, "diagonal", [falling, rising]),
            shaded=tuple(sorted({*falling, *rising})),
            rearrangements=tuple(_rearrangements(size, self.box_height)),
        )


def _rearrangements(size: int, band: int) -> Iterator[tuple[int, ...]]:
    """The diagonals are kept if columns move as rows do, or mirrored. The two may then swap."""
    for rows in balanced_orders(size, band):
        for columns in (rows, rows[::-1]):
            yield tuple(row * size + column for row in rows for column in columns)
            yield tuple(column * size + row for row in rows for column in columns)


DIAGONAL = Diagonal(
    name="9x9-x",
    aliases=("diagonal",),
    caption="Diagonal",
    box_height=3,
    box_width=3,
    hardest=Level.EXTREME,
    beginner_clues=32,
    fewest_clues=8,
)
