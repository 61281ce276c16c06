"""Prove uniqueness with a solver that took no part in digging, and find the duplicate key."""

from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.engine.identity import puzzle_ids
from pipeline.model.grid import Grids, Status
from pipeline.stages.solve import outcomes


class Proper(NamedTuple):
    """A puzzle that passed."""

    id: str
    puzzle: str
    solution: str


def check(puzzles: Grids) -> list[Proper | Status]:
    """For each puzzle, its id and solution, or else the status that bars it."""
    results = list(zip(puzzles, outcomes(kernel.solve_again(puzzles)), strict=True))
    proper = Grids.of(puzzles.geometry, (puzzle for puzzle, (_, solution) in results if solution))
    ids = iter(puzzle_ids(proper))
    return [
        Proper(next(ids), puzzle, solution) if solution else status
        for puzzle, (status, solution) in results
    ]
