"""Checks the rule that no digit stands twice in a unit. Nothing here calls a solver."""

from collections import defaultdict
from dataclasses import dataclass

from pipeline.model.grid import BLANK
from pipeline.model.layout import Layout


@dataclass(frozen=True, kw_only=True)
class Clash:
    """A digit that stands more than once in a unit."""

    digit: str
    unit: str
    cells: tuple[str, ...]

    def __str__(self) -> str:
        times = "twice" if len(self.cells) == 2 else f"{len(self.cells)} times"
        return f"{self.digit} appears {times} in {self.unit} ({', '.join(self.cells)})"


def find_clashes(layout: Layout, grid: str) -> list[Clash]:
    """Finds every clash, in one pass over the cells."""
    places = defaultdict(list)
    for cell, symbol in enumerate(grid):
        if symbol != BLANK:
            for unit in layout.units_of[cell]:
                places[symbol, unit.name].append(cell)
    return [
        Clash(
            digit=symbol,
            unit=name,
            cells=tuple(map(layout.cell_name, cells)),
        )
        for (symbol, name), cells in places.items()
        if len(cells) > 1
    ]


def is_solution(layout: Layout, puzzle: str, grid: str) -> bool:
    """Tells whether the grid is complete, keeps the puzzle's clues and breaks no rule."""
    return (
        len(grid) == len(puzzle)
        and all(clue in (BLANK, symbol) for clue, symbol in zip(puzzle, grid, strict=True))
        and all({grid[cell] for cell in unit.cells} == set(layout.symbols) for unit in layout.units)
    )
