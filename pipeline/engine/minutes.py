"""A typical solver's time.

The model is fitted by `benchmarks/fit_minutes.py` to the mean times of sudoku.org.uk's solvers on
2,205 of its daily puzzles, as collected by the BloomTech-Labs/omega2020-ds project. None of that
data is kept here.
"""

import math
import operator

from pipeline.engine.kernel import Grade

# For the terms of `features`, in order.
COEFFICIENTS = (0.7585, 0.1514, 0.3441, 0.1519)


def features(grade: Grade) -> tuple[float, ...]:
    """The logarithm of the minutes is linear in these."""
    return 1, math.log(max(grade.rating, 1)), math.log1p(grade.scarcity), math.log1p(grade.stalls)


def minutes(grade: Grade) -> float:
    if not grade.rating:
        return 0.0  # a full grid
    return round(math.exp(sum(map(operator.mul, COEFFICIENTS, features(grade)))), 1)
