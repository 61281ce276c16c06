"""The puzzles that `generate` makes, beside those of the same level among plain random ones.

python -m benchmarks.variety
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count, islice
from statistics import mean, stdev

from pipeline.engine import kernel
from pipeline.kinds import CLASSIC
from pipeline.kinds.criteria import Criteria
from pipeline.model.grid import Grids
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.stages.check import Proper, check
from pipeline.stages.generate import generate
from pipeline.stages.rate import rate

SAMPLE, DRAWS = 3000, 512
LEVELS = [Level.EASY, Level.MEDIUM, Level.HARD, Level.EXPERT, Level.DIABOLICAL]

Source = Callable[[Criteria, range], Iterable[str]]


def steered(criteria: Criteria, draws: range) -> Iterable[str]:
    return (find.puzzle for find in generate(criteria, 1, draws))


def unsteered(criteria: Criteria, draws: range) -> Iterable[str]:
    return kernel.dig(CLASSIC.layout, criteria.symmetry, criteria.stop, 2, draws)


def sample(criteria: Criteria, source: Source) -> list[Puzzle]:
    batches = (source(criteria, range(first, first + DRAWS)) for first in count(0, DRAWS))
    checked = (check(Grids.of(CLASSIC.layout, puzzles)) for puzzles in batches)
    proper = ([each for each in batch if isinstance(each, Proper)] for batch in checked)
    rated = (
        puzzle
        for batch in proper
        for puzzle in rate(CLASSIC, batch, criteria.symmetry, criteria.ratings.high)
    )
    return list(islice((p for p in rated if criteria.admits(p, p.clues)), SAMPLE))


def mean_and_deviation(values: list[float], places: int) -> str:
    return f"{mean(values):.{places}f} ± {stdev(values):.{places}f}"


def main() -> None:
    print("| Level | | Rating | Clues | Minutes | Techniques | The commonest hardest steps |")
    for level in LEVELS:
        for source in (steered, unsteered):
            found = sample(Criteria(CLASSIC, level), source)
            hardest = Counter(puzzle.technique for puzzle in found)
            cells = [
                level,
                source.__name__,
                mean_and_deviation([puzzle.rating for puzzle in found], 2),
                mean_and_deviation([puzzle.clues for puzzle in found], 1),
                mean_and_deviation([puzzle.minutes for puzzle in found], 1),
                str(len({name for puzzle in found for name in puzzle.techniques})),
                ", ".join(f"{name} {n / SAMPLE:.0%}" for name, n in hardest.most_common(3)),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
