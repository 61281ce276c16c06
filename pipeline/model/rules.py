"""The rule of the game: no digit twice in a unit. Nothing here calls a solver."""

from collections import defaultdict
from dataclasses import dataclass

from pipeline.model.geometry import Geometry
from pipeline.model.grid import BLANK


@dataclass(frozen=True, kw_only=True)
class Clash:
    """A digit that stands more than once in a unit."""

    digit: str
    unit: str
    cells: tuple[str, ...]

    def __str__(self) -> str:
        times = "twice" if len(self.cells) == 2 else f"{len(self.cells)} times"
        return f"{self.digit} appears {times} in {self.unit} ({', '.join(self.cells)})"


def find_clashes(geometry: Geometry, grid: str) -> list[Clash]:
    """Every clash, from one pass over the cells."""
    places = defaultdict(list)
    for cell, symbol in enumerate(grid):
        if symbol != BLANK:
            for unit in geometry.units_of[cell]:
                places[symbol, unit.kind, unit.number].append(cell)
    return [
        Clash(
            digit=symbol,
            unit=f"{kind.name.lower()} {number}",
            cells=tuple(map(geometry.cell_name, cells)),
        )
        for (symbol, kind, number), cells in places.items()
        if len(cells) > 1
    ]


def is_solution(geometry: Geometry, puzzle: str, grid: str) -> bool:
    """Whether the grid is complete, keeps the puzzle's clues and breaks no rule."""
    return (
        len(grid) == len(puzzle)
        and all(clue in (BLANK, symbol) for clue, symbol in zip(puzzle, grid, strict=True))
        and all(
            {grid[cell] for cell in unit.cells} == set(geometry.symbols) for unit in geometry.units
        )
    )
