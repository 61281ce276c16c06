"""The solve stage finds each puzzle's solution and proves that there is no other."""

from collections import Counter

from pipeline.engine import kernel
from pipeline.engine.solvers import SOLVERS, Solver
from pipeline.engine.solvers.budget import GaveUp
from pipeline.errors import PressError
from pipeline.model.grid import Grids, Status, to_digits, to_text
from pipeline.model.layout import Layout
from pipeline.model.records import Solution
from pipeline.model.rules import find_clashes

ENGINES = ["native", *SOLVERS]

_STATUS_WORDS = {status.value: status for status in Status}
_FAILURES = [s.value for s in (Status.INVALID, Status.UNSOLVABLE, Status.MULTIPLE, Status.GAVE_UP)]


def solve(puzzles: Grids, engine: str = "native") -> bytes:
    """Gives a line for each puzzle: its solution if there is exactly one, or else its status."""
    if engine == "native":
        return kernel.solve(puzzles)
    lines = (_answer(SOLVERS[engine], *pair) for pair in puzzles.with_layouts())
    return "".join(f"{line}\n" for line in lines).encode()


def outcomes(lines: bytes) -> list[tuple[Status, str | None]]:
    """Reads the status and the solution from each line that `solve` wrote."""
    return [
        (_STATUS_WORDS[line], None) if line in _STATUS_WORDS else (Status.UNIQUE, line)
        for line in lines.decode().splitlines()
    ]


def count_outcomes(grids: Grids, lines: bytes) -> Counter[str]:
    """Counts by status the lines that `solve` wrote for the grids, without taking them apart."""
    counts = Counter[str]()
    if len(lines) != len(grids.data) + len(grids):  # A status is shorter than any solution.
        counts.update({word: lines.count(word.encode()) for word in _FAILURES})
    counts[Status.UNIQUE.value] = len(grids) - counts.total()
    return +counts


def solutions(grids: Grids, lines: bytes) -> list[Solution]:
    """Makes a record of each line that `solve` wrote for the grids."""
    return [
        Solution(puzzle=puzzle, status=status, solution=solution)
        for puzzle, (status, solution) in zip(grids, outcomes(lines), strict=True)
    ]


def parse_engine(name: str) -> str:
    if name.lower() not in ENGINES:
        raise PressError(f"Unknown engine {name!r}. Choose from: {', '.join(ENGINES)}.")
    return name.lower()


def _answer(solver: Solver, layout: Layout, puzzle: str) -> str:
    if find_clashes(layout, puzzle):
        return Status.INVALID
    try:
        found = solver(layout.for_search, to_digits(puzzle), 2)
    except GaveUp:
        return Status.GAVE_UP
    match found:
        case []:
            return Status.UNSOLVABLE
        case [solution]:
            return to_text(solution)
        case _:
            return Status.MULTIPLE
