"""Repeats puzzles in disguise, for a book that wants more small puzzles than exist."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from pipeline.engine.disguises import disguised
from pipeline.kinds import layout_of
from pipeline.model.records import Puzzle

_TRIES = 50  # This many disguises are tried, to find one that the series has not shown.


def repeats_of(
    pool: Sequence[Puzzle], shown: Sequence[Puzzle], count: int, seed: int
) -> list[Puzzle]:
    """Returns `count` disguised puzzles from the pool, starting with those shown least often."""
    random, times = Random(seed), Counter(puzzle.id for puzzle in shown)
    seen_grids = {puzzle.puzzle for puzzle in [*pool, *shown]}
    order, repeats = random.sample(pool, len(pool)), []
    for _ in range(count):
        original = min(order, key=lambda puzzle: times[puzzle.id])
        for _ in range(_TRIES):
            grid, solution = disguised(
                layout_of(original), original.puzzle, original.solution, random
            )
            if grid not in seen_grids:
                break
        times[original.id] += 1
        seen_grids.add(grid)
        repeats.append(replace(original, puzzle=grid, solution=solution))
    return repeats
