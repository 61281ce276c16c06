"""What the rater reports of a puzzle's solution path, and the minutes that follow from that.

The model of the minutes is fitted by `benchmarks/fit_minutes.py` to the mean times of
sudoku.org.uk's solvers on 2,205 of its daily puzzles, as collected by the
BloomTech-Labs/omega2020-ds project. None of that data is kept here. Nobody was timed on killers,
so `benchmarks/killers.py` fits theirs to the levels of two publishers.
"""

import math
import operator
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pipeline.model.levels import UNFINISHED_MINUTES
from pipeline.model.steps import Technique

# These weigh the terms of `PathSummary.features`, in order.
COEFFICIENTS = (0.7425, 0.0644, 0.3316, 0.2917)
KILLER_COEFFICIENTS = (1.5765, 0.4243, 0.1722, 0.2304, 0.2318, -0.0383, 0.7393)

_MOST_MINUTES = UNFINISHED_MINUTES - 1  # No finished path is given more.

# Between these ratings, techniques go from singles to patterns that need every candidate written.
_PATTERNS = 2.3, 4.2
_STALL = 32  # A unit of the stalls takes as long as so many of the search.


def _rating_features(rating: float) -> tuple[float, float, float]:
    low, high = _PATTERNS
    return 1, math.log(max(rating, 1)), math.log(min(max(rating, low), high))


def _effort_feature(search: float, stalls: float) -> float:
    return math.log1p(search + _STALL * stalls)


def _weighed(weights: Sequence[float], features: Sequence[float]) -> float:
    return float(sum(map(operator.mul, weights, features)))


@cache
def _weighed_rating(rating: float) -> float:
    return _weighed(COEFFICIENTS, _rating_features(rating))


class PathSummary(NamedTuple):
    rating: float
    lower_bound: bool  # It is true if the rater stopped before the puzzle was solved.
    technique: Technique | None  # This is the hardest one.
    techniques: tuple[Technique, ...]
    effort: Sequence[float]  # These are the search and the stalls of native/rater/effort.h.

    @property
    def features(self) -> tuple[float, ...]:
        """The logarithm of the minutes is linear in these."""
        return *_rating_features(self.rating), _effort_feature(*self.effort)

    @property
    def minutes(self) -> float:
        """The time that a typical solver takes. Part of a path says nothing of the whole."""
        if self.lower_bound:
            return UNFINISHED_MINUTES
        if not self.rating:
            return 0.0  # The grid is full.
        return min(round(math.exp(self._logarithm()), 1), _MOST_MINUTES)

    def _logarithm(self) -> float:
        """Weighs the features. Those of the rating are weighed only once for each rating."""
        return _weighed_rating(self.rating) + COEFFICIENTS[-1] * _effort_feature(*self.effort)


class KillerSummary(PathSummary):
    """Its measures of effort are those of native/killer/effort.h."""

    def _logarithm(self) -> float:
        return _weighed(KILLER_COEFFICIENTS, self.features)

    @property
    def features(self) -> tuple[float, ...]:
        rounds, stalls, candidates_left, sole_combinations, has_large_cage = self.effort
        counts = map(math.log1p, (rounds, stalls, candidates_left / 100))
        return 1, math.log(max(self.rating, 1)), *counts, sole_combinations, has_large_cage
