"""Puzzles for tests, and ways to disguise them."""

import csv
from functools import cache
from pathlib import Path

from pipeline.engine import kernel
from pipeline.model.geometry import CLASSIC, KINDS, geometry_of
from pipeline.model.grid import Grids
from pipeline.model.levels import Level
from pipeline.model.symmetry import Symmetry
from pipeline.stages.generate import generate
from pipeline.stages.recipe import Recipe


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


def grids(*puzzles, geometry=CLASSIC):
    return Grids.of(geometry, puzzles)


def dug(count, stream=1, symmetry=Symmetry.ROTATE180, stop=(17, 17)):
    return list(kernel.dig(CLASSIC, symmetry, stop, stream, range(count)))


@cache
def made(kind, level, draws=8):
    """Puzzles of a kind, most of them of the level."""
    return [p for _, p in generate(Recipe(geometry_of(kind), Level(level)), 1, range(draws))]


def solution_of(puzzle, geometry=CLASSIC):
    return kernel.solve_again(grids(puzzle, geometry=geometry)).decode().strip()


def disguise(puzzle, random, geometry=CLASSIC):
    """The same puzzle with its lines shuffled and its digits relabelled, and perhaps transposed."""
    size = geometry.size

    def shuffled(group):
        return [
            start + line
            for start in random.sample(range(0, size, group), size // group)
            for line in random.sample(range(group), group)
        ]

    rows, columns = shuffled(geometry.box_height), shuffled(geometry.box_width)
    if geometry.diagonals:
        while rows[::-1] != [size - 1 - row for row in rows]:
            rows = shuffled(geometry.box_height)
        columns = random.choice([rows, rows[::-1]])
    flip = geometry.box_height == geometry.box_width and random.random() < 0.5
    cells = (c * size + r if flip else r * size + c for r in rows for c in columns)
    labels = str.maketrans(geometry.symbols, "".join(random.sample(geometry.symbols, size)))
    return "".join(puzzle[cell] for cell in cells).translate(labels)
