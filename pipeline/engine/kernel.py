"""The only door to C++. Calls take a batch and release the GIL, so threads run them in parallel."""

import atexit
import math
import os
from functools import cache
from importlib import import_module
from typing import NamedTuple

from pipeline.engine import _native
from pipeline.errors import PressError
from pipeline.model.geometry import CLASSIC, Geometry, balanced_orders
from pipeline.model.grid import Grids
from pipeline.model.ranges import Range
from pipeline.model.steps import Candidate, Link, Step, Technique
from pipeline.model.symmetry import Symmetry, orbits

# Rises whenever a seed gives other puzzles or a stage another result. A job runs on one version.
ENGINE_VERSION = 2

_TECHNIQUES = list(Technique)


class Grade(NamedTuple):
    rating: float
    lower_bound: bool
    technique: Technique | None
    techniques: tuple[Technique, ...]
    scarcity: float  # these two are described in native/rater/effort.h
    stalls: float


class Aim(NamedTuple):
    ratings: Range
    ceiling: float  # a puzzle beyond it counts with the least that it could rate
    tries: int  # on one classic solution grid
    most_clues: int  # on any other


def available_builds() -> list[str]:
    """The builds of the kernel that this processor can run, fastest first."""
    return ["avx2", "portable"] if _native.runs_avx2_build() else ["portable"]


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
    return _native_for(puzzles.geometry).solve(puzzles.data, True)


def solve_again(puzzles: Grids) -> bytes:
    """The same lines from the general solver, which has nothing in common with the digger."""
    return _native_for(puzzles.geometry).solve(puzzles.data, False)


def dig(
    geometry: Geometry, symmetry: Symmetry, stop: tuple[int, int], stream: int, draws: range
) -> Grids:
    """A classic puzzle for each draw, dug no further than a count of clues drawn from `stop`."""
    pattern = orbits(geometry, symmetry)
    return Grids(
        geometry, _native_for(geometry).dig(pattern, stop, stream, draws.start, len(draws))
    )


def steer(
    geometry: Geometry,
    symmetry: Symmetry,
    stop: tuple[int, int],
    aim: Aim,
    stream: int,
    draws: range,
) -> list[tuple[int, str]]:
    """The draws that gave a puzzle likely to meet the aim, each with its puzzle."""
    limits = (*map(_tenths, (*aim.ratings, aim.ceiling)), aim.tries, aim.most_clues)
    pattern = orbits(geometry, symmetry)
    return _native_for(geometry).steer(pattern, stop, limits, stream, draws.start, len(draws))


def canonical_forms(puzzles: Grids) -> Grids:
    return Grids(puzzles.geometry, _native_for(puzzles.geometry).canonical_forms(puzzles.data))


def grade(puzzles: Grids, ceiling: float = math.inf, *, effort: bool = True) -> list[Grade]:
    """Grades proper puzzles. One that passes the ceiling is left there, with a lower bound."""
    rows = _native_for(puzzles.geometry).grades(puzzles.data, _tenths(ceiling), effort)
    return [
        Grade(value / 10, not finished, _technique(hardest), _unpack(used), scarcity, stalls)
        for value, finished, hardest, used, scarcity, stalls in rows
    ]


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
        for step in _native_for(geometry).steps(puzzle.encode("ascii"))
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


def _tenths(rating: float) -> int:
    return round(min(rating, 100) * 10)


def _native_for(geometry: Geometry) -> _native.Layout:
    return _built(geometry, chosen_build() == "avx2" and geometry == CLASSIC)


@cache
def _built(geometry: Geometry, avx2: bool) -> _native.Layout:
    module = import_module("pipeline.engine._native_avx2") if avx2 else _native
    units = [(int(unit.kind), unit.cells) for unit in geometry.units]
    orders = balanced_orders(geometry.size, geometry.box_height) if geometry.diagonals else []
    native: _native.Layout = module.Layout(geometry.box_height, geometry.box_width, units, orders)
    return native


atexit.register(_built.cache_clear)  # nanobind reports objects that outlive the interpreter
