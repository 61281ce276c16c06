"""Validates, solves, rates and explains grids that a program holds. It needs no database."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pipeline.errors import PressError
from pipeline.formats.answers import warn_of, with_own_layouts, with_unreadable
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import chunked, chunks_of, read_text
from pipeline.kinds import kind_named
from pipeline.model.grid import Grids, Status
from pipeline.model.printed import Ambiguity
from pipeline.model.records import Explanation, Rating, Solution, Validation
from pipeline.model.rules import find_clashes
from pipeline.parallel import in_order, thread_count
from pipeline.stages import solve as solve_stage
from pipeline.stages.count import HIGHEST_LIMIT, USUAL_LIMIT, ambiguity_of
from pipeline.stages.explain import explanations
from pipeline.stages.rate import rate_grids

GridLike = str | Sequence[Sequence[str | int | None]] | dict[str, Any]
Record = TypeVar("Record", Validation, Solution, Rating, Explanation)

# A batch has so many grids, which is enough to hide the cost of a call and soon answered.
RATE_BATCH = 256


def solve_batch(engine: str) -> int:
    return 8192 if engine == "native" else 8


def validate(puzzle: GridLike, *, kind: str | None = None) -> Validation:
    """Checks the rules only, and names every clash. A grid is text, rows or a record's dict."""
    return _one(puzzle, kind, validations)


def solve(puzzle: GridLike, *, engine: str = "native", kind: str | None = None) -> Solution:
    """Solves a grid and proves its solution unique."""
    return _one(puzzle, kind, _solver(engine))


def rate(puzzle: GridLike, *, kind: str | None = None) -> Rating:
    """Rates a grid, if it is proper."""
    return _one(puzzle, kind, rate_grids)


def explain(puzzle: GridLike, *, hint: bool = False, kind: str | None = None) -> Explanation:
    """Lists the steps behind a puzzle's rating. If they stop short, the solution comes with them.

    With `hint`, it gives only the next step and the first one that is harder than a single.
    """
    return _one(puzzle, kind, lambda grids: explanations(grids, hint))


def count_solutions(
    puzzle: GridLike, *, limit: int = USUAL_LIMIT, kind: str | None = None
) -> Ambiguity:
    """Counts a grid's solutions up to a limit, and names the cells in which they differ."""
    if not 2 <= limit <= HIGHEST_LIMIT:
        raise PressError(f"The limit must be from 2 to {HIGHEST_LIMIT:,}.")
    ((layout, grid),) = one_grid(puzzle, kind).with_layouts()
    return ambiguity_of(layout, grid, limit)


def solve_all(
    puzzles: Iterable[GridLike],
    *,
    engine: str = "native",
    kind: str | None = None,
    threads: int | None = None,
) -> Iterator[Solution]:
    """Solves a stream of grids in order, in constant memory. A bad one is `unreadable`."""
    return _all(puzzles, kind, solve_batch(engine), threads, _solver(engine), Solution)


def rate_all(
    puzzles: Iterable[GridLike], *, kind: str | None = None, threads: int | None = None
) -> Iterator[Rating]:
    """Rates a stream of grids in order, in constant memory. A bad one is `unreadable`."""
    return _all(puzzles, kind, RATE_BATCH, threads, rate_grids, Rating)


def validations(grids: Grids) -> list[Validation]:
    return [
        Validation(
            puzzle=grid, status=Status.INVALID if found else Status.VALID, clashes=tuple(found)
        )
        for layout, grid in grids.with_layouts()
        for found in [find_clashes(layout, grid)]
    ]


def one_grid(puzzle: GridLike, kind: str | None) -> Grids:
    return one_record(puzzle, kind).grids


def one_record(puzzle: GridLike, kind: str | None) -> Chunk:
    chunk = next(chunks_of([puzzle], kind, 1))
    if chunk.causes:
        raise PressError(f"Not a puzzle: {chunk.causes[0]}.")
    return chunk


def records_in(text: str, kind: str | None) -> Iterator[Chunk]:
    """Reads text as a file's would be read, a record at a time. A chunk may have only remarks."""
    given = kind_named(kind).layout if kind else None
    return chunked("", read_text(iter([text.removesuffix("\n") + "\n"]), given), 1)


def _solver(engine: str) -> Callable[[Grids], list[Solution]]:
    engine = solve_stage.parse_engine(engine)
    return lambda grids: solve_stage.solutions(grids, solve_stage.solve(grids, engine))


def _one(puzzle: GridLike, kind: str | None, work: Callable[[Grids], list[Record]]) -> Record:
    chunk = _noted(one_record(puzzle, kind))
    (record,) = with_own_layouts(chunk.grids, work(chunk.grids))
    return record


def _noted(chunk: Chunk) -> Chunk:
    warn_of(remark.text for remark in chunk.remarks)
    return chunk


def _all(
    puzzles: Iterable[GridLike],
    kind: str | None,
    size: int,
    threads: int | None,
    work: Callable[[Grids], list[Record]],
    record_type: type[Record],
) -> Iterator[Record]:
    if isinstance(puzzles, str):
        raise PressError("Expected several puzzles, such as a list or an open file, not one text.")
    chunks = map(_noted, chunks_of(puzzles, kind, size))
    answered = in_order(lambda chunk: work(chunk.grids), chunks, thread_count(threads))
    return (
        record for chunk, found in answered for record in with_unreadable(chunk, found, record_type)
    )
