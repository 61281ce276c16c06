"""The rate stage gives puzzles their rating, level, techniques and minutes."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from pipeline.engine import kernel
from pipeline.engine.paths import PathSummary
from pipeline.kinds import Kind, kind_of
from pipeline.model.cages import as_json
from pipeline.model.grid import Grids, Status, clue_count
from pipeline.model.records import Puzzle, Rating
from pipeline.model.rows import Row, as_record
from pipeline.model.steps import Technique
from pipeline.model.symmetry import symmetry_of
from pipeline.stages.check import Proper, Proved
from pipeline.stages.solve import outcomes

# It rises whenever a puzzle could get another rating, technique or minutes, unless a migration
# corrects the stored ones.
RATER_VERSION = 2

_NAMES: dict[Technique | None, str] = {technique: technique.value for technique in Technique}


def rate_proved(
    proved: Proved, symmetry: str | None = None, ceiling: float = math.inf
) -> list[Row]:
    """Rates proper puzzles, and returns the rows that the store keeps.

    If the symmetry of their clues is not given, it is found for each puzzle. A puzzle that passes
    the ceiling is left there, with a lower bound.
    """
    grids, kind = proved.puzzles, kind_of(proved.puzzles.layout)
    if not (summaries := kernel.form_summaries(grids, proved.forms, ceiling)):
        return []
    puzzles = list(grids)
    layouts = grids.own_layouts or [grids.layout] * len(puzzles)
    clues = list(map(clue_count, puzzles))
    ratings, lower_bounds, hardest, techniques, _ = zip(*summaries, strict=True)
    columns: tuple[Iterable[object], ...] = (
        proved.ids,
        puzzles,
        proved.solutions,
        [kind.name] * len(puzzles),
        clues,
        [symmetry] * len(puzzles) if symmetry else map(str, map(symmetry_of, layouts, puzzles)),
        ratings,
        lower_bounds,
        map(_level_namer(kind), ratings, clues),
        map(_NAMES.get, hardest),
        map(_joined, techniques),
        [summary.minutes for summary in summaries],
        [layout.regions for layout in layouts],
        [layout.packed_cages and as_json(layout.cages or ()) for layout in layouts],
    )
    return list(zip(*columns, strict=True))


def rate(
    kind: Kind,
    puzzles: Sequence[Proper | Puzzle],
    symmetry: str | None = None,
    ceiling: float = math.inf,
) -> list[Puzzle]:
    """Does the same for puzzles that have a record each, and returns records."""
    return list(map(as_record, rate_proved(in_columns(kind, puzzles), symmetry, ceiling)))


def rate_grids(grids: Grids) -> list[Rating]:
    """Rates any grids. One that is not proper gets only its status."""
    kind, results = kind_of(grids.layout), outcomes(kernel.solve(grids))
    is_proper = [solution is not None for _, solution in results]
    proved = Proved.of(grids.selected(is_proper), [each for _, each in results if each])
    summaries = kernel.form_summaries(proved.puzzles, proved.forms)
    rated = map(partial(_as_rating, kind), proved.puzzles, proved.ids, summaries)
    return [
        next(rated) if solution else Rating(puzzle=puzzle, status=status)
        for puzzle, (status, solution) in zip(grids, results, strict=True)
    ]


def in_columns(kind: Kind, puzzles: Sequence[Proper | Puzzle]) -> Proved:
    solutions, ids = [each.solution for each in puzzles], [each.id for each in puzzles]
    forms = [each.form if isinstance(each, Proper) else "" for each in puzzles]
    return Proved(kind.grids(puzzles), solutions, ids, forms)


@cache
def _level_namer(kind: Kind) -> Callable[[float, int], str]:
    return cache(lambda rating, clues: kind.level(rating, clues).value)


@cache
def _joined(techniques: tuple[Technique, ...]) -> str:
    return " ".join(techniques)


def _as_rating(kind: Kind, puzzle: str, key: str, summary: PathSummary) -> Rating:
    return Rating(
        puzzle=puzzle,
        status=Status.UNIQUE,
        id=key,
        kind=kind.name,
        clues=(clues := clue_count(puzzle)),
        rating=summary.rating,
        lower_bound=summary.lower_bound,
        level=kind.level(summary.rating, clues),
        technique=summary.technique,
        techniques=summary.techniques,
        minutes=summary.minutes,
    )
