"""Kinds that exist only in the tests. They show what a new kind has to write, and no more."""

from dataclasses import replace
from functools import cached_property

from pipeline.kinds import CLASSIC, DIAGONAL, Kind
from pipeline.model.layout import Role, Structure, numbered_units
from pipeline.model.levels import Level


class Windowed(Kind):
    """It has two more units than a classic, as a diagonal Sudoku has, but they are squares."""

    @cached_property
    def layout(self):
        plain = replace(CLASSIC.layout, kind=self.name)
        windows = [[top + row * 9 + n for row in range(3) for n in range(3)] for top in (10, 50)]
        return replace(
            plain,
            structure=Structure.OTHER,
            kind_units=plain.units + numbered_units(Role.EXTRA, "window", windows),
            shaded=(*windows[0], *windows[1]),
        )


SMALL_DIAGONAL = replace(DIAGONAL, name="4x4-x", box_height=2, box_width=2)
WINDOWED = Windowed(
    name="windowed",
    caption="Windowed",
    box_height=3,
    box_width=3,
    hardest=Level.HARD,
    beginner_clues=36,
    fewest_clues=8,
)
