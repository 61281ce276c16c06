"""Dig puzzles from fresh solution grids, and keep those that fit a recipe."""

from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.engine.grid import Grids, clue_count
from pipeline.engine.ranges import ANY
from pipeline.stages.rate import rate
from pipeline.stages.recipe import Recipe


class Find(NamedTuple):
    draw: int
    puzzle: str


def generate(recipe: Recipe, stream: int, draws: range) -> list[Find]:
    """The fitting puzzles among some draws of a stream. A draw gives the same puzzle anywhere."""
    dug = kernel.dig(recipe.geometry, recipe.symmetry, recipe.stop, stream, draws)
    finds = [
        Find(draw, puzzle)
        for draw, puzzle in zip(draws, dug, strict=True)
        if recipe.clues.holds(clue_count(puzzle))
    ]
    puzzles = Grids.of(recipe.geometry, (find.puzzle for find in finds))
    difficulties = rate(puzzles, recipe.ratings.high, timed=recipe.minutes != ANY)
    return [find for find, found in zip(finds, difficulties, strict=True) if recipe.admits(found)]
