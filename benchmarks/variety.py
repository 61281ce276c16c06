"""The puzzles that `generate` makes, beside those of the same level among plain random ones.

python -m benchmarks.variety
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count, islice
from statistics import mean, stdev

from pipeline.engine import kernel
from pipeline.model.geometry import CLASSIC
from pipeline.model.grid import Grids
from pipeline.model.levels import Level
from pipeline.stages.generate import generate
from pipeline.stages.rate import Difficulty, rate
from pipeline.stages.recipe import Recipe

SAMPLE, DRAWS = 3000, 512
LEVELS = [Level.EASY, Level.MEDIUM, Level.HARD, Level.EXPERT, Level.DIABOLICAL]

Source = Callable[[Recipe, range], Iterable[str]]


def steered(recipe: Recipe, draws: range) -> Iterable[str]:
    return (puzzle for _, puzzle in generate(recipe, 1, draws))


def unsteered(recipe: Recipe, draws: range) -> Iterable[str]:
    return kernel.dig(CLASSIC, recipe.symmetry, recipe.stop, 2, draws)


def sample(recipe: Recipe, source: Source) -> list[Difficulty]:
    batches = (source(recipe, range(first, first + DRAWS)) for first in count(0, DRAWS))
    rated = (
        found
        for puzzles in batches
        for found in rate(Grids.of(CLASSIC, puzzles), recipe.ratings.high)
    )
    return list(islice(filter(recipe.admits, rated), SAMPLE))


def spread(values: list[float], places: int) -> str:
    return f"{mean(values):.{places}f} ± {stdev(values):.{places}f}"


def main() -> None:
    print("| Level | | Rating | Clues | Minutes | Techniques | The commonest hardest steps |")
    for level in LEVELS:
        for source in (steered, unsteered):
            found = sample(Recipe(CLASSIC, level), source)
            hardest = Counter(puzzle.technique for puzzle in found)
            cells = [
                level,
                source.__name__,
                spread([puzzle.rating for puzzle in found], 2),
                spread([puzzle.clues for puzzle in found], 1),
                spread([puzzle.minutes for puzzle in found], 1),
                str(len({name for puzzle in found for name in puzzle.techniques})),
                ", ".join(f"{name} {n / SAMPLE:.0%}" for name, n in hardest.most_common(3)),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
