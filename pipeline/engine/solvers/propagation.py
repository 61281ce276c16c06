"""Constraint propagation, after the method of Peter Norvig's essay on Sudoku.

The *marks* are the digits still possible in each cell. Striking one out can force others:

1. A cell left with one digit strikes it from the cell's peers.
2. A unit left with one place for a digit puts it there.

When nothing more is forced, search tries a mark on a copy, and then goes on without that mark.
It first looks for a mark that fails at once; without that, a sparse grid with one hopeless corner
takes minutes to refute.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from pipeline.engine.solvers.budget import Budget
from pipeline.model.geometry import Geometry

Mark = tuple[int, int]  # a cell and a digit
Marks = list[frozenset[int]]  # by cell


def solve(geometry: Geometry, grid: Sequence[int], limit: int) -> list[list[int]]:
    marks = [frozenset(geometry.digits)] * geometry.cell_count
    if not all(assign(geometry, marks, cell, digit) for cell, digit in enumerate(grid) if digit):
        return []
    return list(islice(search(geometry, marks, Budget(geometry)), limit))


def assign(geometry: Geometry, marks: Marks, cell: int, digit: int) -> bool:
    """Strikes out the cell's other digits. False if that leads to a contradiction."""
    return strike(geometry, marks, [(cell, other) for other in marks[cell] - {digit}])


def strike(geometry: Geometry, marks: Marks, doomed: list[Mark]) -> bool:
    """Strikes out the doomed marks, and all that follow. False at a contradiction."""
    while doomed:
        cell, digit = doomed.pop()
        if digit not in marks[cell]:
            continue
        marks[cell] -= {digit}
        if not marks[cell]:
            return False
        if len(marks[cell]) == 1:
            (last,) = marks[cell]
            doomed += [(peer, last) for peer in geometry.peers[cell]]
        for unit in geometry.units_of[cell]:
            places = [place for place in unit.cells if digit in marks[place]]
            if not places:
                return False
            if len(places) == 1:
                doomed += [(places[0], other) for other in marks[places[0]] - {digit}]
    return True


def search(geometry: Geometry, marks: Marks, budget: Budget) -> Iterator[list[int]]:
    """Every solution that the marks allow."""
    while open_cells := [cell for cell in geometry.cells if len(marks[cell]) > 1]:
        doomed = first_hopeless(geometry, marks, budget)
        if doomed is None:
            cell = min(open_cells, key=lambda cell: len(marks[cell]))
            doomed, trial = (cell, min(marks[cell])), marks.copy()
            if assign(geometry, trial, *doomed):
                yield from search(geometry, trial, budget)
        if not strike(geometry, marks, [doomed]):
            return
    yield [digit for (digit,) in marks]


def first_hopeless(geometry: Geometry, marks: Marks, budget: Budget) -> Mark | None:
    """One of a digit's two places in a unit, where putting the digit fails at once."""
    for unit in geometry.units:
        budget.spend()
        for digit in geometry.digits:
            places = [place for place in unit.cells if digit in marks[place]]
            if len(places) == 2 and not assign(geometry, marks.copy(), places[0], digit):
                return places[0], digit
    return None
