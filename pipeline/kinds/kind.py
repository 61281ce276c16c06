"""What each kind of Sudoku states about itself, and how it behaves unless it says otherwise."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from pipeline.engine import kernel
from pipeline.errors import PressError
from pipeline.kinds.rungs import Rung, minutes_within, rungs_of
from pipeline.model.cages import Cages
from pipeline.model.grid import Grids
from pipeline.model.layout import Layout, boxed_layout
from pipeline.model.levels import RATINGS, Level, level_of
from pipeline.model.ranges import Range
from pipeline.model.steps import OF_ONE_KIND, Technique
from pipeline.model.symmetry import Symmetry

if TYPE_CHECKING:
    from pipeline.kinds.criteria import Criteria

_CLASSIC_CELLS = 81


class Find(NamedTuple):
    """A puzzle that the generator found, with the number of the random draw that gave it."""

    draw: int
    puzzle: str
    regions: str | None = None
    cages: str | None = None  # They are packed.


class HasPuzzle(Protocol):
    """Anything that holds a puzzle's clues, with its regions and cages if it has any."""

    @property
    def puzzle(self) -> str: ...
    @property
    def regions(self) -> str | None: ...
    @property
    def cages(self) -> Cages | None: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Kind:
    """A square grid with rectangular boxes. A subclass overrides what is particular to it."""

    name: str
    aliases: tuple[str, ...] = ()
    caption: str  # The desk calls the kind by this, as do books if they have no phrase for it.
    box_height: int
    box_width: int
    hardest: Level  # Harder puzzles do not exist, or take too long to find.
    beginner_clues: int  # A beginner puzzle has this many, about a third more than an easy one.
    fewest_clues: int  # No proper puzzle has fewer, as far as is proved.
    most_rating: float = math.inf  # No puzzle of the kind rates more, as far as is proved.
    symmetries: tuple[Symmetry, ...] = tuple(Symmetry)
    own_fields: tuple[str, ...] = ()  # Its records have these optional fields.
    has_clues: bool = True  # If it is false, only a beginner puzzle is made with any.
    own_techniques: tuple[Technique, ...] = ()  # No other kind has these.
    timed: bool = False  # It is true if `minutes` was fitted to people's times on this kind.
    runs_out: bool = False  # It is true if one order can use up all the puzzles that exist.
    narrow_budget: int | None = None  # A narrowed order has this many grids, if each costs much.
    example: str | None = None  # A book's rules page shows this puzzle, or else a generated one.

    @cached_property
    def layout(self) -> Layout:
        """The layout that all its puzzles share or, if each has its own, what those start from."""
        return boxed_layout(self.name, self.box_height, self.box_width)

    def layout_with(self, regions: str | None, cages: Cages | None) -> Layout:
        """Gives the layout of one puzzle. A kind whose puzzles have their own overrides this."""
        if regions is not None or cages is not None:
            raise PressError(f"A {self.name} puzzle has no regions or cages of its own.")
        return self.layout

    def grids(self, puzzles: Iterable[HasPuzzle]) -> Grids:
        """Gathers puzzles of this kind into a batch, in which each keeps its layout."""
        puzzles = list(puzzles)
        data = "".join([each.puzzle for each in puzzles]).encode("ascii")
        if not self.own_fields and not any(each.regions or each.cages for each in puzzles):
            return Grids(self.layout, data)
        layouts = [self.layout_with(each.regions, each.cages) for each in puzzles]
        are_own = bool(layouts) and layouts[0].belongs_to_one_puzzle
        return Grids(self.layout, data, tuple(layouts) if are_own else ())

    @property
    def levels(self) -> list[Level]:
        """The levels that can be ordered, easiest first."""
        return list(Level)[: list(Level).index(self.hardest) + 1]

    def level(self, rating: float, clues: int) -> Level:
        return level_of(rating, clues, self.beginner_clues)

    def least_rating(self, technique: Technique) -> float | None:
        """Gives the least that a technique rates, or None if the kind has no use for it."""
        is_used = technique not in OF_ONE_KIND or technique in self.own_techniques
        return technique.least_rating if is_used else None

    @cached_property
    def rungs(self) -> list[Rung]:
        """The ratings that its steps may have. Every solution ends with the first."""
        used = (rung for rung in rungs_of(self.layout) if self.least_rating(rung.technique))
        return [rung for rung in used if rung.rating <= self.most_rating]

    def fewest_blanks(self, level: Level) -> int:
        """Gives the fewest blanks that a generated puzzle can have."""
        return 1

    def minutes_within(self, ratings: Range, blanks: int) -> Range:
        """Gives bounds that the minutes of such a puzzle never pass."""
        return minutes_within(self.layout, ratings, blanks)

    def generate(self, criteria: "Criteria", stream: int, draws: range) -> list[Find]:
        """Digs a solution grid for each draw, and returns the puzzles that are likely to fit."""
        steering, naked_single = criteria.steering_limits, Technique.NAKED_SINGLE.least_rating
        if RATINGS[Level.EASY].high < steering.ratings.low <= steering.ratings.high < naked_single:
            # The digger knows no direct steps, so these are sifted from what all singles finish.
            steering = steering._replace(ratings=Range(steering.ratings.low, naked_single))
        limits = criteria.symmetry, criteria.stop, steering
        regions = self.region_symmetry(criteria.symmetry)
        found = kernel.steer(self.layout, *limits, stream, draws, regions)
        finds = self.worth_keeping([Find(*each) for each in found], criteria.level)
        # Where new puzzles are few, those of the level below would crowd them out of every round.
        return criteria.screen(finds) if criteria.is_narrowed or self.runs_out else finds

    def region_symmetry(self, symmetry: Symmetry) -> Symmetry:
        """Gives the symmetry of a puzzle's own regions, if its clues have the given one."""
        return symmetry

    def worth_keeping(self, finds: list[Find], level: Level) -> list[Find]:
        """Drops the proper puzzles that are poor ones of this kind."""
        return finds

    @property
    def cost(self) -> float:
        """A batch is this many times smaller than a classic one. Cost rises with cells squared."""
        return max(1, self.layout.cell_count / _CLASSIC_CELLS) ** 2

    def draws_per_call(self, level: Level) -> tuple[int, int]:
        """Gives the fewest draws that fill the kernel's lanes, and the most that end in time."""
        return 64, 512
