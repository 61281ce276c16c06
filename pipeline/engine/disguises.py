"""A disguise is the same puzzle with its lines moved and its digits renamed."""

from random import Random

from pipeline.model.layout import Layout
from pipeline.model.symmetry import balanced_orders, symmetry_of


def disguised(layout: Layout, puzzle: str, solution: str, random: Random) -> tuple[str, str]:
    """Gives a puzzle and its solution in a random disguise that keeps the symmetry of the clues.

    The layout must be a small one with no units but rows, columns and boxes.
    """
    size, symbols = layout.size, layout.symbols
    names = str.maketrans(symbols, "".join(random.sample(symbols, size)))
    while True:
        rows = random.choice(balanced_orders(size, layout.box_height))
        columns = random.choice(balanced_orders(size, layout.box_width))
        moved, answer = (
            "".join(grid[row * size + column] for row in rows for column in columns)
            for grid in (puzzle, solution)
        )
        if symmetry_of(layout, moved) is symmetry_of(layout, puzzle):
            return moved.translate(names), answer.translate(names)
