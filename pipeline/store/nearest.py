"""Finds the printed puzzles that differ from a grid in a cell or two.

An entry keeps three runs of its puzzle's cells, one from each third of the grid, and each run has
an index. Two mistakes can spoil only two of them, so a look-up of each finds the puzzle.
"""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, func, or_, select, union

from pipeline.store.tables import entries, puzzles, repeats

MOST_DIFFERENCES = 2

_COLUMNS = ("cells_1", "cells_2", "cells_3")
_LONGEST_RUN = 16  # Longer runs would only make the indexes larger.


def indexed_cells(grid: ColumnElement[str]) -> dict[str, ColumnElement[Any]]:
    """Gives the three runs of a stored grid, by the names of their columns."""
    third = func.length(grid, type_=Integer) // 3
    return {
        name: func.substr(func.substr(grid, 1 + part * third, third), 1, _LONGEST_RUN)
        for part, name in enumerate(_COLUMNS)
    }


def printed_near(connection: Connection, grid: str) -> list[tuple[str, str]]:
    """Lists the id and the printed grid of each near puzzle, nearest first."""
    third = len(grid) // 3
    runs = {name: grid[n * third :][:third][:_LONGEST_RUN] for n, name in enumerate(_COLUMNS)}
    ids = union(*(select(entries.c.puzzle_id).filter_by(**{n: run}) for n, run in runs.items()))
    entered = select(puzzles.c.id, puzzles.c.puzzle).where(puzzles.c.id.in_(ids))
    # Repeats are few, and a disguised one has a grid of its own.
    shown = indexed_cells(repeats.c.puzzle)
    again = select(repeats.c.puzzle_id, repeats.c.puzzle).where(
        or_(*(shown[name] == run for name, run in runs.items()))
    )
    found = sorted(
        (sum(map(str.__ne__, printed, grid)), key, printed)
        for key, printed in connection.execute(union(entered, again))
        if len(printed) == len(grid)
    )
    return [(key, printed) for distance, key, printed in found if distance <= MOST_DIFFERENCES]
