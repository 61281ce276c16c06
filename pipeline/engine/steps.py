"""The techniques of the rating ladder, and the steps that apply them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pipeline.engine.geometry import Unit


class Technique(StrEnum):
    """In the order of the kernel's `Technique`."""

    FULL_HOUSE = "full-house"
    HIDDEN_SINGLE = "hidden-single"
    DIRECT_POINTING = "direct-pointing"
    DIRECT_CLAIMING = "direct-claiming"
    DIRECT_HIDDEN_PAIR = "direct-hidden-pair"
    NAKED_SINGLE = "naked-single"
    DIRECT_HIDDEN_TRIPLE = "direct-hidden-triple"
    POINTING = "pointing"
    CLAIMING = "claiming"
    NAKED_PAIR = "naked-pair"
    X_WING = "x-wing"
    HIDDEN_PAIR = "hidden-pair"
    NAKED_TRIPLE = "naked-triple"
    SWORDFISH = "swordfish"
    HIDDEN_TRIPLE = "hidden-triple"
    XY_WING = "xy-wing"
    XYZ_WING = "xyz-wing"


class Candidate(NamedTuple):
    cell: int
    digit: int


@dataclass(frozen=True)
class Step:
    """One deduction. `cells`, `digits` and `units` hold the pattern behind it.

    Singles: the unit, if any. Pointing and claiming: the locked digit and its cells; the unit it
    is locked from, the unit it is locked in and, if direct, the unit of the single. Sets: their
    cells, digits and unit. Fish: the digit and its cells; the base lines, then the crossing ones.
    Wings: the pivot, then the pincers; the digit that the pincers share.
    """

    technique: Technique
    rating: float
    placement: Candidate | None
    removals: tuple[Candidate, ...]
    cells: tuple[int, ...]
    digits: tuple[int, ...]
    units: tuple[Unit, ...]
