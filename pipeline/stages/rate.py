"""Grade proper puzzles."""

import math
from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.engine.kinds import kind_of
from pipeline.engine.minutes import minutes
from pipeline.model.grid import Grids, clue_count
from pipeline.model.levels import Level
from pipeline.model.steps import Technique

# Rises whenever a puzzle could get another rating, technique or minutes.
RATER_VERSION = 1


class Difficulty(NamedTuple):
    clues: int
    level: Level
    rating: float
    lower_bound: bool
    technique: Technique | None
    techniques: tuple[Technique, ...]
    minutes: float


def rate(puzzles: Grids, ceiling: float = math.inf, *, timed: bool = True) -> list[Difficulty]:
    """Rates each puzzle. One that passes the ceiling is left there, with a lower bound.

    Unless `timed`, the minutes are skipped and given as 0.
    """
    kind, grades = kind_of(puzzles.geometry), kernel.grade(puzzles, ceiling, effort=timed)
    return [
        Difficulty(
            clues,
            kind.level(grade.rating, clues),
            grade.rating,
            grade.lower_bound,
            grade.technique,
            grade.techniques,
            minutes(grade) if timed else 0.0,
        )
        for clues, grade in zip(map(clue_count, puzzles), grades, strict=True)
    ]
