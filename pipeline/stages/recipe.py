"""What a generated puzzle must be like."""

from dataclasses import dataclass
from functools import cached_property

from pipeline.engine.geometry import Geometry
from pipeline.engine.levels import BEGINNER_CLUES, RATINGS, Level
from pipeline.engine.ranges import ANY, Range
from pipeline.engine.symmetry import Symmetry, clue_counts
from pipeline.stages.rate import Difficulty

FEWEST_CLUES = 17  # no proper 9x9 puzzle has fewer
_BEGINNER_SPREAD = 4


@dataclass(frozen=True)
class Recipe:
    geometry: Geometry
    level: Level
    symmetry: Symmetry = Symmetry.ROTATE180
    clues: Range = ANY

    @cached_property
    def possible_clues(self) -> list[int]:
        fewest = BEGINNER_CLUES if self.level is Level.BEGINNER else FEWEST_CLUES
        counts = clue_counts(self.geometry, self.symmetry)
        return [
            n
            for n in range(fewest, self.geometry.cell_count)
            if n in counts and self.clues.holds(n)
        ]

    @property
    def stop(self) -> tuple[int, int]:
        """The range from which each puzzle draws the number of clues at which digging stops."""
        fewest, most = self.possible_clues[0], self.possible_clues[-1]
        if most < self.geometry.cell_count - 4:
            return fewest, most
        return fewest, min(most, fewest + _BEGINNER_SPREAD * (self.level is Level.BEGINNER))

    @property
    def ceiling(self) -> float:
        return RATINGS[self.level].high

    @property
    def is_narrowed(self) -> bool:
        """Whether it asks for more than a level, so that puzzles may be far scarcer."""
        return self.clues != ANY

    def admits(self, difficulty: Difficulty) -> bool:
        return difficulty.level is self.level and self.clues.holds(difficulty.clues)

    def contradiction(self) -> str | None:
        """Why no puzzle can fit, where that is known without trying."""
        if self.possible_clues:
            return None
        if self.level is Level.BEGINNER and self.clues.high < BEGINNER_CLUES:
            return f"a beginner puzzle has at least {BEGINNER_CLUES} clues"
        if self.clues.high < FEWEST_CLUES:
            return f"no proper puzzle has fewer than {FEWEST_CLUES} clues"
        return f"no puzzle with {self.symmetry} symmetry has {self.clues} clues"
