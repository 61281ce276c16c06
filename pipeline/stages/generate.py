"""Dig puzzles from fresh solution grids, and keep those that fit a recipe."""

from pipeline.engine import kernel
from pipeline.model.geometry import CLASSIC
from pipeline.model.grid import Grids, clue_count
from pipeline.model.levels import RATINGS, Level
from pipeline.model.ranges import ANY, Range
from pipeline.stages.rate import rate
from pipeline.stages.recipe import Recipe

# For these, it is enough to see that a puzzle is beyond the level below.
_SCREENING = {
    Level.DIABOLICAL: RATINGS[Level.EXPERT].high,
    Level.EXTREME: RATINGS[Level.DIABOLICAL].high,
}

# The levels that are scarce among random puzzles are steered to, with so many tries a grid.
_TRIES = dict.fromkeys([Level.MEDIUM, Level.HARD, Level.EXPERT, Level.DIABOLICAL], 24)


Find = tuple[int, str]  # a draw and its puzzle


def generate(recipe: Recipe, stream: int, draws: range) -> list[Find]:
    """The likely puzzles among some draws of a stream. A draw gives the same puzzle anywhere.

    The rate stage has the last word, so chains are left to it where the level alone is asked for.
    """
    geometry, ratings = recipe.geometry, recipe.ratings
    if geometry == CLASSIC and (recipe.is_narrowed or recipe.level is Level.BEGINNER):
        dug = kernel.dig(geometry, recipe.symmetry, recipe.stop, stream, draws)
        return _admitted(recipe, list(zip(draws, dug, strict=True)))
    lowest = max([ratings.low, *(technique.least_rating for technique in recipe.needs)])
    ceiling = ratings.high if recipe.is_narrowed else _SCREENING.get(recipe.level, ratings.high)
    aim = kernel.Aim(
        Range(lowest, ratings.high), ceiling, _TRIES.get(recipe.level, 1), recipe.possible_clues[-1]
    )
    finds = kernel.steer(geometry, recipe.symmetry, recipe.stop, aim, stream, draws)
    # Where new puzzles are few, those of the level below would crowd them out of every round.
    return _admitted(recipe, finds) if recipe.is_narrowed or recipe.kind.runs_out else finds


def _admitted(recipe: Recipe, finds: list[Find]) -> list[Find]:
    finds = [(draw, puzzle) for draw, puzzle in finds if recipe.clues.holds(clue_count(puzzle))]
    puzzles = Grids.of(recipe.geometry, (puzzle for _, puzzle in finds))
    difficulties = rate(puzzles, recipe.ratings.high, timed=recipe.minutes != ANY)
    return [find for find, found in zip(finds, difficulties, strict=True) if recipe.admits(found)]
