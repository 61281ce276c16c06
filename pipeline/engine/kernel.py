"""All calls to C++ go through here. Each takes a batch and releases the GIL, so threads overlap."""

import atexit
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

from pipeline.engine import _native
from pipeline.engine.native_steps import TECHNIQUES, killer_step_from, step_from, technique_at
from pipeline.engine.paths import KillerSummary, PathSummary
from pipeline.errors import PressError
from pipeline.model.grid import Grids
from pipeline.model.layout import Layout, Structure, boxed_layout
from pipeline.model.ranges import Range
from pipeline.model.steps import Step, Technique
from pipeline.model.symmetry import Symmetry, orbits

# It rises whenever a seed gives other puzzles or a stage another result. A job runs on one version.
ENGINE_VERSION = 5

_UNCAGED = boxed_layout("9x9", 3, 3)  # A killer's cages lie on this.


class SteeringLimits(NamedTuple):
    """Steering changes a puzzle's clues until its rating lies in a range. These limit it."""

    ratings: Range
    ceiling: float  # A puzzle beyond it counts with the least that it could rate.
    tries: int  # A classic or jigsaw solution grid is given up after so many.
    most_clues: int  # A grid of any other kind is dug on until it has no more than this.


class KillerRecipe(NamedTuple):
    symmetry: Symmetry  # The cages have it, and so do any clues.
    sizes: dict[int, int]  # A new cage aims at each number of cells with this weight.
    is_telling: bool  # If it is true, cages grow towards sums with few combinations.
    ratings: Range
    way_in: float  # No harder step may come before the first digit is placed.
    clues: tuple[int, int]  # The number of clues is drawn from this range.


def available_builds() -> list[str]:
    """Lists the builds of the kernel that this processor can run, fastest first."""
    return _native.available_builds()


def chosen_build() -> str:
    builds = available_builds()
    build = os.environ.get("SUDOKU_PRESS_BUILD") or builds[0]
    if build not in builds:
        raise PressError(
            f"SUDOKU_PRESS_BUILD is {build!r}, but this machine runs only: {', '.join(builds)}."
        )
    return build


def are_classic_grids(data: bytes) -> bool:
    """Tells whether the bytes are whole grids of digits and dots, sooner than Python could."""
    return _native_for(_UNCAGED).are_grids(data)


def solve(puzzles: Grids) -> bytes:
    """Gives a line for each puzzle: its solution if there is exactly one, or else its status."""
    return _solver_for(puzzles.layout).solve(*_buffers(puzzles), True)


def solve_again(puzzles: Grids) -> bytes:
    """Gives the same lines by another solver, which has nothing in common with the generator."""
    return _solver_for(puzzles.layout).solve(*_buffers(puzzles), False)


def dig(
    layout: Layout, symmetry: Symmetry, stop: tuple[int, int], stream: int, draws: range
) -> Grids:
    """Digs a classic puzzle for each draw, down to a count of clues that is drawn from `stop`."""
    pattern = orbits(layout, symmetry)
    return Grids(layout, _native_for(layout).dig(pattern, stop, stream, draws.start, len(draws)))


def steer(
    layout: Layout,
    symmetry: Symmetry,
    stop: tuple[int, int],
    limits: SteeringLimits,
    stream: int,
    draws: range,
    region_symmetry: Symmetry = Symmetry.NONE,
) -> list[tuple[int, str, str | None]]:
    """Returns each draw that gave a puzzle likely to be within the limits, with that puzzle.

    A jigsaw comes with its regions, which have `region_symmetry`.
    """
    numbers = (*map(_tenths, (*limits.ratings, limits.ceiling)), limits.tries, limits.most_clues)
    patterns = orbits(layout, symmetry), orbits(layout, region_symmetry)
    return _native_for(layout).steer(*patterns, stop, numbers, stream, draws.start, len(draws))


def make_killers(recipe: KillerRecipe, stream: int, draws: range) -> list[tuple[int, str, str]]:
    """Returns each draw that gave a killer by the recipe, with its clues and its packed cages."""
    ratings = [_tenths(rating) for rating in (*recipe.ratings, recipe.way_in)]
    pattern, sizes = orbits(_UNCAGED, recipe.symmetry), [recipe.sizes.get(n, 0) for n in range(9)]
    limits = sizes, recipe.is_telling, ratings, recipe.clues
    return _killers().make(pattern, *limits, stream, draws.start, len(draws))


def canonical_forms(puzzles: Grids) -> list[bytes]:
    """Gives for each puzzle the one form that it shares with all its disguises.

    A jigsaw's form goes on with a colon and its regions, and a killer's with its cages.
    """
    with _refusing_regular_grids():
        return _solver_for(puzzles.layout).canonical_forms(*_buffers(puzzles)).splitlines()


def both_forms(puzzles: Grids, solutions: Sequence[str]) -> tuple[list[bytes], list[str]]:
    """Gives the canonical forms of proper puzzles, and the forms that `form_summaries` takes."""
    if not solutions:
        return [], []
    if puzzles.layout.structure is Structure.KILLER:  # Its rater finds the form for itself.
        return canonical_forms(puzzles), [""] * len(puzzles)
    with _refusing_regular_grids():
        native = _native_for(puzzles.layout)
        lines, rated = native.both_forms(*_buffers(puzzles), "".join(solutions).encode())
    text, width = rated.decode(), len(rated) // len(puzzles)
    return lines.splitlines(), [text[at : at + width] for at in range(0, len(text), width)]


def path_summaries(
    puzzles: Grids, ceiling: float = math.inf, *, effort: bool = True
) -> list[PathSummary]:
    """Rates proper puzzles. One that passes the ceiling is left there, with a lower bound.

    Without `effort` it is quicker, but the minutes mean nothing.
    """
    rows = _solver_for(puzzles.layout).path_summaries(*_buffers(puzzles), _tenths(ceiling), effort)
    is_killer = puzzles.layout.structure is Structure.KILLER
    return _summaries(KillerSummary if is_killer else PathSummary, rows)


def form_summaries(
    puzzles: Grids, forms: Sequence[str], ceiling: float = math.inf
) -> list[PathSummary]:
    """Gives the same summaries. If every puzzle has its form, none is solved or sorted again."""
    if not all(forms):
        return path_summaries(puzzles, ceiling)
    if not forms:
        return []
    native = _native_for(puzzles.layout)
    return _summaries(PathSummary, native.form_summaries("".join(forms).encode(), _tenths(ceiling)))


def solution_path(layout: Layout, puzzle: str) -> list[Step]:
    """Lists the steps behind a proper puzzle's rating."""
    buffers = _buffers(Grids.of(layout, [puzzle]))
    if layout.structure is Structure.KILLER:
        return [killer_step_from(layout, step) for step in _killers().steps(*buffers)]
    return [step_from(layout, step) for step in _native_for(layout).steps(*buffers)]


@cache
def killer_ladder() -> list[tuple[Technique, float]]:
    """Lists the rungs of the killers' ladder in order, each with the least that it rates."""
    return [(TECHNIQUES[number], value / 10) for number, value in _native.killer_rungs()]


@contextmanager
def _refusing_regular_grids() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        raise PressError("A grid is too regular to be given an id.") from None


def _summaries(record: type[PathSummary], rows: "list[_native.SummaryRow]") -> list[PathSummary]:
    return [tuple.__new__(record, (*_unpacked(row[:4]), row[4])) for row in rows]


@lru_cache(1 << 14)
def _unpacked(packed: tuple[int, bool, int, int]) -> tuple[object, ...]:
    """Gives all of a summary but the effort, which many puzzles have in common."""
    value, finished, hardest, used = packed
    techniques = tuple(name for index, name in enumerate(TECHNIQUES) if used >> index & 1)
    return value / 10, not finished, technique_at(hardest), techniques


def _tenths(rating: float) -> int:
    return round(min(rating, 100) * 10)


def _buffers(puzzles: Grids) -> tuple[bytes, bytes]:
    """Gives the grids, and the regions or the packed cages of those that have their own."""
    own = [layout.regions or layout.packed_cages or "" for layout in puzzles.own_layouts]
    return puzzles.data, "".join(own).encode()


def _solver_for(layout: Layout) -> "_native.Layout | _native.Killers":
    return _killers() if layout.structure is Structure.KILLER else _native_for(layout)


def _killers() -> _native.Killers:
    return _built_killers("_native" if chosen_build() == "portable" else "_native_avx2")


def _native_for(layout: Layout) -> _native.Layout:
    """Gives the kernel's form of the kind's layout. What is a puzzle's own goes with its grid."""
    return _built(layout.shared, _module_for(layout))


def _module_for(layout: Layout) -> str:
    """Only the classic solver gains from AVX-512, so every other kind has AVX2 in that build."""
    build = chosen_build()
    if layout.structure is Structure.SAMURAI:
        return "_native_samurai" if build == "portable" else "_native_samurai_avx2"
    if build == "portable":
        return "_native"
    if layout.structure is Structure.CLASSIC:
        return f"_native_{build}"
    return "_native_nine_avx2" if layout.size == 9 else "_native_any_avx2"


@lru_cache(64)
def _built(layout: Layout, module: str) -> _native.Layout:
    units = [(int(unit.role), unit.cells) for unit in layout.units]
    implied = [
        [list(map(layout.units.index, group)) for group in each] for each in layout.implied_units
    ]
    sizes = int(layout.structure), layout.box_height, layout.box_width
    native: _native.Layout = import_module(f"pipeline.engine.{module}").Layout(
        *sizes, units, layout.rearrangements, implied
    )
    return native


@cache
def _built_killers(module: str) -> _native.Killers:
    classic = _built(_UNCAGED, module)
    killers: _native.Killers = import_module(f"pipeline.engine.{module}").Killers(classic)
    return killers


# Otherwise nanobind reports leaks on the way out.
atexit.register(_built.cache_clear)
atexit.register(_built_killers.cache_clear)
