"""The criteria that a generated puzzle must meet, and the limits that they set the generator."""

from dataclasses import dataclass
from functools import cached_property

from pipeline.engine import kernel
from pipeline.engine.paths import PathSummary
from pipeline.kinds.kind import Find, Kind
from pipeline.kinds.rungs import Rung
from pipeline.model.grid import clue_count
from pipeline.model.levels import RATINGS, Level
from pipeline.model.ranges import ANY, Range
from pipeline.model.records import Puzzle
from pipeline.model.rows import COLUMNS, Rows, as_record
from pipeline.model.steps import Technique
from pipeline.model.symmetry import Symmetry, clue_counts

_MOST_SPARE_CLUES = 4  # A beginner puzzle may keep so many more than it must.
_LEVEL, _LOWER_BOUND = map(COLUMNS.index, ("level", "lower_bound"))

# For these levels, it is enough to see that a puzzle is beyond the level below.
_CEILINGS = {
    Level.DIABOLICAL: RATINGS[Level.EXPERT].high,
    Level.EXTREME: RATINGS[Level.DIABOLICAL].high,
}

# The levels that are scarce among random puzzles are steered to, with so many tries on each grid.
_TRIES = dict.fromkeys([Level.MEDIUM, Level.HARD, Level.EXPERT, Level.DIABOLICAL], 24)


@dataclass(frozen=True)
class Criteria:
    kind: Kind
    level: Level
    symmetry: Symmetry = Symmetry.ROTATE180
    clues: Range = ANY
    rating: Range = ANY
    minutes: Range = ANY
    needs: frozenset[Technique] = frozenset()
    avoids: frozenset[Technique] = frozenset()
    is_common: bool = False  # Many puzzles of the level are known to fit, so none is sought out.

    @property
    def _has_clues(self) -> bool:
        return self.kind.has_clues or self.level is Level.BEGINNER

    @cached_property
    def possible_clues(self) -> list[int]:
        fewest = (
            self.kind.beginner_clues if self.level is Level.BEGINNER else self.kind.fewest_clues
        )
        counts = clue_counts(self.kind.layout, self.symmetry) if self._has_clues else {0}
        possible = (n for n in range(fewest, self.kind.layout.cell_count) if n in counts)
        return [count for count in possible if self.clues.holds(count)]

    @cached_property
    def stop(self) -> tuple[int, int]:
        """The range from which each puzzle draws the number of clues at which digging stops."""
        fewest, most = self.possible_clues[0], self.possible_clues[-1]
        if self.clues.high < self.kind.layout.cell_count:
            return fewest, most
        spare = _MOST_SPARE_CLUES if self.level is Level.BEGINNER else 0
        if self.kind.runs_out:  # Puzzles that could be dug further are then wanted too.
            spare = spare or _MOST_SPARE_CLUES - 1
        if self.level is Level.BEGINNER and self.is_narrowed:
            # Some ratings and minutes can only be had with more clues than usual.
            first = next(filter(self.may_have, self.possible_clues), fewest)
            if first > fewest + spare:
                return first, max(filter(self.may_have, self.possible_clues))
        return fewest, min(most, fewest + spare)

    @property
    def ratings(self) -> Range:
        return self.rating.overlap(RATINGS[self.level])

    @property
    def least_rating(self) -> float:
        """A technique that is needed raises the least rating to its own."""
        return max([self.ratings.low, *(self.kind.least_rating(each) or 0 for each in self.needs)])

    @cached_property
    def hardest_steps(self) -> list[Rung]:
        """Lists the rungs that may be a puzzle's hardest."""
        ratings = Range(self.least_rating, self.ratings.high)
        allowed = (rung for rung in self.kind.rungs if rung.technique not in self.avoids)
        return [rung for rung in allowed if ratings.holds(rung.rating)]

    @cached_property
    def fewest_blanks(self) -> float:
        """A puzzle with fewer is not made, or has no room for some technique that is needed."""
        # The first rung of a technique asks for the fewest.
        room = {rung.technique: rung.blanks.low for rung in reversed(self.kind.rungs)}
        return max([self.kind.fewest_blanks(self.level), *(room.get(t, 0) for t in self.needs)])

    def ratings_with(self, clues: int) -> list[float]:
        """Lists the ratings that a puzzle with so many clues may have."""
        blanks = self.kind.layout.cell_count - clues
        steps = self.hardest_steps if blanks >= self.fewest_blanks else []
        ratings = (rung.rating for rung in steps if rung.blanks.holds(blanks))
        return [rating for rating in ratings if self.kind.level(rating, clues) is self.level]

    def minutes_with(self, clues: int) -> Range | None:
        """Bounds the minutes of a puzzle with so many clues, if there can be one."""
        if not (ratings := self.ratings_with(clues)):
            return None
        blanks = self.kind.layout.cell_count - clues
        return self.kind.minutes_within(Range(min(ratings), max(ratings)), blanks)

    def may_have(self, clues: int) -> bool:
        """It is false if no puzzle with so many clues can meet the criteria."""
        minutes = self.minutes_with(clues)
        return minutes is not None and not minutes.overlap(self.minutes).is_empty

    @cached_property
    def is_narrowed(self) -> bool:
        """It is true if more than a level is asked for, so that puzzles may be far scarcer."""
        return not self.is_common and self != Criteria(self.kind, self.level, self.symmetry)

    @property
    def steering_limits(self) -> kernel.SteeringLimits:
        """The rate stage has the last word, so chains are left to it if only a level is asked."""
        high = self.ratings.high
        return kernel.SteeringLimits(
            ratings=Range(self.least_rating, high),
            ceiling=high if self.is_narrowed else _CEILINGS.get(self.level, high),
            tries=_TRIES.get(self.level, 1),
            most_clues=self.possible_clues[-1],
        )

    def admits(self, rated: Puzzle | PathSummary, clues: int) -> bool:
        if self.kind.level(rated.rating, clues) is not self.level or rated.lower_bound:
            return False
        return not (self.is_narrowed or self.is_common) or (
            self.clues.holds(clues)
            and self.rating.holds(rated.rating)
            and self.minutes.holds(rated.minutes)
            and self.needs.issubset(rated.techniques)
            and self.avoids.isdisjoint(rated.techniques)
        )

    def admits_rows(self, rows: Rows) -> list[bool]:
        if self.is_narrowed or self.is_common:
            return [self.admits(puzzle, puzzle.clues) for puzzle in map(as_record, rows)]
        return [row[_LEVEL] == self.level and not row[_LOWER_BOUND] for row in rows]

    def screen(self, finds: list[Find]) -> list[Find]:
        """Rates the finds as far as is needed, and keeps those that meet the criteria."""
        if self.clues != ANY:
            finds = [find for find in finds if self.clues.holds(clue_count(find.puzzle))]
        summaries = kernel.path_summaries(
            self.kind.grids(finds), self.ratings.high, effort=self.minutes != ANY
        )
        return [
            find
            for find, summary in zip(finds, summaries, strict=True)
            if self.admits(summary, clue_count(find.puzzle))
        ]
