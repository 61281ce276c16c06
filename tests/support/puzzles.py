"""Puzzles for tests, and ways to disguise them."""

import csv
from functools import cache
from pathlib import Path

from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, KINDS, kind_named
from pipeline.kinds.criteria import Criteria
from pipeline.model.grid import Grids
from pipeline.model.layout import Structure
from pipeline.model.levels import Level
from pipeline.model.symmetry import Symmetry
from pipeline.stages.generate import generate


def rows_of(name):
    with (Path(__file__).parent.parent / "data" / name).open() as file:
        return list(csv.DictReader(file))


OTHER_KINDS = [kind for kind in KINDS if kind != "9x9"]
CASES = rows_of("cases.csv")
RATED = [(row["puzzle"], float(row["rating"])) for row in rows_of("rated.csv")]

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
CLASHING = "8" + PUZZLE[1:]
AMBIGUOUS = "." * 81


def grids(*puzzles, layout=CLASSIC.layout):
    return Grids.of(layout, puzzles)


def dug(count, stream=1, symmetry=Symmetry.ROTATE180, stop=(17, 17)):
    return list(kernel.dig(CLASSIC.layout, symmetry, stop, stream, range(count)))


@cache
def made(kind, level, draws=8):
    """Puzzles of a kind, most of them of the level."""
    return [
        find.puzzle for find in generate(Criteria(kind_named(kind), Level(level)), 1, range(draws))
    ]


def solution_of(puzzle, layout=CLASSIC.layout):
    return kernel.solve_again(grids(puzzle, layout=layout)).decode().strip()


def disguise(puzzle, random, layout=CLASSIC.layout):
    """The same puzzle with its lines shuffled and its digits relabelled, and perhaps transposed."""
    size = layout.size

    def shuffled(group):
        return [
            start + line
            for start in random.sample(range(0, size, group), size // group)
            for line in random.sample(range(group), group)
        ]

    rows, columns = shuffled(layout.box_height), shuffled(layout.box_width)
    if layout.structure is Structure.OTHER:
        while rows[::-1] != [size - 1 - row for row in rows]:
            rows = shuffled(layout.box_height)
        columns = random.choice([rows, rows[::-1]])
    flip = layout.box_height == layout.box_width and random.random() < 0.5
    cells = (c * size + r if flip else r * size + c for r in rows for c in columns)
    labels = str.maketrans(layout.symbols, "".join(random.sample(layout.symbols, size)))
    return "".join(puzzle[cell] for cell in cells).translate(labels)
