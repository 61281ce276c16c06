"""The only door to C++. Calls take a batch and release the GIL, so threads run them in parallel."""

import atexit
import math
import os
from functools import cache
from typing import NamedTuple

from pipeline.engine import _native
from pipeline.engine.geometry import Geometry
from pipeline.engine.grid import Grids
from pipeline.engine.ranges import Range
from pipeline.engine.steps import Candidate, Link, Step, Technique
from pipeline.engine.symmetry import Symmetry, orbits
from pipeline.errors import PressError

# Rises whenever a seed gives other puzzles or a stage another result. A job runs on one version.
ENGINE_VERSION = 1

_TECHNIQUES = list(Technique)


class Grade(NamedTuple):
    rating: float
    lower_bound: bool
    technique: Technique | None
    techniques: tuple[Technique, ...]
    scarcity: float  # these two are described in native/rater/effort.h
    stalls: float


def available_builds() -> list[str]:
    """The builds of the tuned solver that this processor can run, fastest first."""
    return _native.build_names()


def chosen_build() -> str:
    builds = available_builds()
    build = os.environ.get("SUDOKU_PRESS_BUILD") or builds[0]
    if build not in builds:
        raise PressError(
            f"SUDOKU_PRESS_BUILD is {build!r}, but this machine runs only: {', '.join(builds)}."
        )
    return build


def solve(puzzles: Grids) -> bytes:
    """A line for each puzzle: its solution if there is exactly one, or else its status."""
    return _native.solve(_shape(puzzles.geometry), puzzles.data, chosen_build())


def solve_again(puzzles: Grids) -> bytes:
    """The same lines from the general solver, which has nothing in common with the digger."""
    return _native.solve(_shape(puzzles.geometry), puzzles.data, None)


def dig(
    geometry: Geometry, symmetry: Symmetry, stop: tuple[int, int], stream: int, draws: range
) -> Grids:
    """A proper puzzle for each draw, dug no further than a number of clues drawn from `stop`."""
    pattern = orbits(geometry, symmetry)
    data = _native.dig(
        _shape(geometry), chosen_build(), pattern, stop, stream, draws.start, len(draws)
    )
    return Grids(geometry, data)


def canonical_forms(puzzles: Grids) -> Grids:
    return Grids(puzzles.geometry, _native.canonical_forms(_shape(puzzles.geometry), puzzles.data))


def grade(puzzles: Grids, ceiling: float = math.inf, *, effort: bool = True) -> list[Grade]:
    """Grades proper puzzles. One that passes the ceiling is left there, with a lower bound."""
    tenths = None if ceiling == math.inf else round(ceiling * 10)
    rows = _native.grades(_shape(puzzles.geometry), puzzles.data, tenths, effort)
    return [
        Grade(value / 10, not finished, _technique(hardest), _unpack(used), scarcity, stalls)
        for value, finished, hardest, used, scarcity, stalls in rows
    ]


def rated_within(puzzles: Grids, ratings: Range, ceiling: float) -> list[int]:
    """The positions of the puzzles whose rating, or its lower bound at the ceiling, is in range."""
    rows = _native.grades(_shape(puzzles.geometry), puzzles.data, round(ceiling * 10), False)
    low, high = ratings
    return [position for position, row in enumerate(rows) if low <= row[0] / 10 <= high]


def solution_path(geometry: Geometry, puzzle: str) -> list[Step]:
    """The steps behind a proper puzzle's grade."""
    return [
        Step(
            technique=_TECHNIQUES[step.technique],
            rating=step.value / 10,
            placement=_candidate(step.placement) if step.placement else None,
            removals=tuple(sorted(map(_candidate, step.removals))),
            cells=tuple(step.cells),
            digits=tuple(digit for digit in geometry.digits if step.digits >> (digit - 1) & 1),
            units=tuple(geometry.units[unit] for unit in step.units),
            variant=step.variant,
            helpers=tuple(step.helpers),
            chains=tuple(tuple(_link(geometry, link) for link in chain) for chain in step.chains),
        )
        for step in _native.steps(_shape(geometry), puzzle.encode("ascii"))
    ]


def _link(geometry: Geometry, native: _native.Link) -> Link:
    unit = None if native.unit is None else geometry.units[native.unit]
    causes = tuple(native.causes)
    return Link(_candidate(native.candidate), native.on, causes, unit, _technique(native.pattern))


def _technique(number: int | None) -> Technique | None:
    return None if number is None else _TECHNIQUES[number]


def _candidate(native: _native.Candidate) -> Candidate:
    return Candidate(native.cell, native.digit + 1)


@cache
def _unpack(techniques: int) -> tuple[Technique, ...]:
    return tuple(name for index, name in enumerate(_TECHNIQUES) if techniques >> index & 1)


@cache
def _shape(geometry: Geometry) -> _native.Geometry:
    units = [(int(unit.kind), unit.cells) for unit in geometry.units]
    return _native.Geometry(geometry.box_height, geometry.box_width, units)


atexit.register(_shape.cache_clear)  # nanobind reports objects that outlive the interpreter
