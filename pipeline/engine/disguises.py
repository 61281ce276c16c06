"""Other looks of the same puzzle."""

from random import Random

from pipeline.model.geometry import Geometry, balanced_orders
from pipeline.model.symmetry import symmetry_of


def disguised(geometry: Geometry, puzzle: str, solution: str, random: Random) -> tuple[str, str]:
    """With lines moved and digits renamed, and its clues as symmetric as before.

    For small kinds with no diagonals.
    """
    size, symbols = geometry.size, geometry.symbols
    names = str.maketrans(symbols, "".join(random.sample(symbols, size)))
    while True:
        rows = random.choice(balanced_orders(size, geometry.box_height))
        columns = random.choice(balanced_orders(size, geometry.box_width))
        moved, answer = (
            "".join(grid[row * size + column] for row in rows for column in columns)
            for grid in (puzzle, solution)
        )
        if symmetry_of(geometry, moved) is symmetry_of(geometry, puzzle):
            return moved.translate(names), answer.translate(names)
