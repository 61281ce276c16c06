"""Kinds that exist only in the tests. They show what a new kind has to write, and no more."""

from dataclasses import replace
from functools import cached_property

from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, DIAGONAL, Kind
from pipeline.kinds.kind import Find
from pipeline.model.layout import Role, Structure, numbered_units
from pipeline.model.levels import Level

# In the first, two boxes have exchanged a cell. In the second, four have passed one round.
REGIONS = [
    "111122333111222333112222333444555666444555666444555666777888999777888999777888999",
    "111122333111222333411222333444552666444555666445555666777888999777888999777888999",
]

_SETTINGS = {
    "box_height": 3,
    "box_width": 3,
    "hardest": Level.HARD,
    "beginner_clues": 36,
    "fewest_clues": 8,
    "example": CLASSIC.example,
}


class Crooked(Kind):
    """Each puzzle has regions of its own in place of boxes, so it has 27 units as a classic has."""

    def layout_with(self, regions, cages):
        groups = ([cell for cell in range(81) if regions[cell] == name] for name in "123456789")
        return replace(
            self.layout,
            structure=Structure.OTHER,
            units=numbered_units(Role.BOX, "region", groups) + self.layout.units[9:],
            regions=regions,
            cages=cages and tuple(cages),
        )

    def generate(self, criteria, stream, draws):
        limits = criteria.symmetry, criteria.stop, criteria.steering_limits, stream
        return [
            Find(draw, puzzle, regions)
            for number in draws
            for regions in [REGIONS[number % 2]]
            for draw, puzzle in kernel.steer(
                self.layout_with(regions, None), *limits, range(number, number + 1)
            )
        ]


class Windowed(Kind):
    """It has two more units than a classic, as a diagonal Sudoku has, but they are squares."""

    @cached_property
    def layout(self):
        plain = replace(CLASSIC.layout, kind=self.name)
        windows = [[top + row * 9 + n for row in range(3) for n in range(3)] for top in (10, 50)]
        return replace(
            plain,
            structure=Structure.OTHER,
            units=plain.units + numbered_units(Role.EXTRA, "window", windows),
            shaded=(*windows[0], *windows[1]),
        )


SMALL_DIAGONAL = replace(DIAGONAL, name="4x4-x", box_height=2, box_width=2)
CROOKED = Crooked(name="crooked", caption="Crooked", **_SETTINGS)
WINDOWED = Windowed(name="windowed", caption="Windowed", **_SETTINGS | {"example": None})
