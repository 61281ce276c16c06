"""The check stage proves uniqueness with a solver that took no part in digging, and finds ids."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.engine.identity import ids_of_forms
from pipeline.model.grid import Grids, Status
from pipeline.stages.solve import outcomes


class Proved(NamedTuple):
    """Puzzles that are proved to have exactly one solution, in columns."""

    puzzles: Grids
    solutions: list[str]
    ids: list[str]
    forms: list[str]  # The rater works on these. It has to find again any that is empty.

    @classmethod
    def of(cls, puzzles: Grids, solutions: list[str]) -> "Proved":
        canonical, forms = kernel.both_forms(puzzles, solutions)
        return cls(puzzles, solutions, ids_of_forms(puzzles.layout.kind, canonical), forms)

    def selected(self, wanted: Sequence[bool]) -> "Proved":
        columns = (list(compress(column, wanted)) for column in self[1:])
        return Proved(self.puzzles.selected(wanted), *columns)


class Proper(NamedTuple):
    """One such puzzle, for work that gives each record a verdict of its own."""

    id: str
    puzzle: str
    solution: str
    regions: str | None = None
    cages: str | None = None  # They are packed.
    form: str = ""


def prove(puzzles: Grids) -> tuple[list[bool], Proved]:
    """Says which grids pass, and gives those their ids and solutions.

    A full grid is `unique`, but it is no puzzle, so it gets no id and can never be stored.
    """
    return _passing(puzzles, kernel.solve_again(puzzles))


def check(puzzles: Grids) -> list[Proper | Status]:
    """Does the same with a record for each grid. One that does not pass has only its status."""
    passed, proved = _passing(puzzles, lines := kernel.solve_again(puzzles))
    records = (
        Proper(key, puzzle, solution, layout.regions, layout.packed_cages, form)
        for (layout, puzzle), solution, key, form in zip(
            proved.puzzles.with_layouts(), proved.solutions, proved.ids, proved.forms, strict=True
        )
    )
    return [
        next(records) if is_passed else status
        for is_passed, (status, _) in zip(passed, outcomes(lines), strict=True)
    ]


def _passing(puzzles: Grids, lines: bytes) -> tuple[list[bool], Proved]:
    answers = lines.decode().splitlines()
    passed = [
        len(answer) == len(puzzle) and answer != puzzle  # A status is shorter than any solution.
        for puzzle, answer in zip(puzzles, answers, strict=True)
    ]
    return passed, Proved.of(puzzles.selected(passed), list(compress(answers, passed)))
