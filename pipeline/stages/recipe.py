"""What a generated puzzle must be like."""

from dataclasses import dataclass
from functools import cached_property

from pipeline.engine.kinds import Kind, kind_of
from pipeline.model.geometry import Geometry
from pipeline.model.levels import RATINGS, Level
from pipeline.model.ranges import ANY, Range
from pipeline.model.steps import Technique
from pipeline.model.symmetry import Symmetry, clue_counts
from pipeline.stages.rate import Difficulty

_BEGINNER_SPREAD = 4


@dataclass(frozen=True)
class Recipe:
    geometry: Geometry
    level: Level
    symmetry: Symmetry = Symmetry.ROTATE180
    clues: Range = ANY
    rating: Range = ANY
    minutes: Range = ANY
    needs: frozenset[Technique] = frozenset()
    avoids: frozenset[Technique] = frozenset()

    @property
    def kind(self) -> Kind:
        return kind_of(self.geometry)

    @cached_property
    def possible_clues(self) -> list[int]:
        fewest = (
            self.kind.beginner_clues if self.level is Level.BEGINNER else self.kind.fewest_clues
        )
        counts = clue_counts(self.geometry, self.symmetry)
        possible = (n for n in range(fewest, self.geometry.cell_count) if n in counts)
        return [count for count in possible if self.clues.holds(count)]

    @property
    def stop(self) -> tuple[int, int]:
        """The range from which each puzzle draws the number of clues at which digging stops."""
        fewest, most = self.possible_clues[0], self.possible_clues[-1]
        if self.clues.high < self.geometry.cell_count:
            return fewest, most
        spread = _BEGINNER_SPREAD if self.level is Level.BEGINNER else 0
        if self.kind.runs_out:  # so puzzles that could be dug further are wanted too
            spread = spread or _BEGINNER_SPREAD - 1
        return fewest, min(most, fewest + spread)

    @property
    def ratings(self) -> Range:
        return self.rating.overlap(RATINGS[self.level])

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether it asks for more than a level, so that puzzles may be far scarcer."""
        return self != Recipe(self.geometry, self.level, self.symmetry)

    def admits(self, difficulty: Difficulty) -> bool:
        if difficulty.level is not self.level or difficulty.lower_bound:
            return False
        return not self.is_narrowed or (
            self.clues.holds(difficulty.clues)
            and self.rating.holds(difficulty.rating)
            and self.minutes.holds(difficulty.minutes)
            and self.needs.issubset(difficulty.techniques)
            and self.avoids.isdisjoint(difficulty.techniques)
        )

    def contradiction(self) -> str | None:
        """Why no puzzle can fit, where that is known without trying."""
        if self.level not in self.kind.levels:
            return f"{self.geometry.kind} offers only {', '.join(self.kind.levels)}"
        if self.ratings.is_empty or self.ratings.high < 1:
            return f"a rating of {self.rating} is outside that level's {RATINGS[self.level]}"
        for technique in sorted(self.needs):
            if technique.least_rating > self.ratings.high:
                return (
                    f"{technique} rates {technique.least_rating} or more, "
                    f"and the order stops at {self.ratings.high}"
                )
        if Technique.NESTED_CHAINS in self.needs:
            return "a puzzle beyond the rater's ladder is never generated"
        if self.possible_clues:
            return None
        if self.level is Level.BEGINNER and self.clues.high < self.kind.beginner_clues:
            return f"a beginner puzzle has at least {self.kind.beginner_clues} clues"
        if self.clues.high < self.kind.fewest_clues:
            return f"no proper puzzle has fewer than {self.kind.fewest_clues} clues"
        return f"no puzzle with {self.symmetry} symmetry has {self.clues} clues"
