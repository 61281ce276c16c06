"""Answers each puzzle of some files, in order and in flat memory, with no database."""

import os
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple, Self

from pipeline.errors import PressError
from pipeline.formats import answers
from pipeline.formats.answers import with_unreadable, write_answers
from pipeline.formats.entries import Chunk
from pipeline.formats.outputs import Output
from pipeline.formats.reading import read_chunks
from pipeline.formats.sources import expanded
from pipeline.formats.tabular import Format, parse_format
from pipeline.model.records import Explanation, Validation
from pipeline.parallel import in_order, thread_count
from pipeline.press.grids import RATE_BATCH, solve_batch, validations
from pipeline.stages.explain import explanations
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import ENGINES, parse_engine, solve

__all__ = ["ENGINES", "Request", "answer_here", "explain_files", "validate_files"]

_VALIDATE_BATCH, _EXPLAIN_BATCH = 1024, 8
_AMPLE_BYTES = 32 << 20

Name = str | os.PathLike[str]


class Request(NamedTuple):
    """Asks for the puzzles of some inputs to be solved or rated."""

    action: str
    inputs: list[str]
    kind: str | None
    engine: str
    output: Output
    stream: BinaryIO | None  # It takes the answers if the output has no name.

    @classmethod
    def of(
        cls,
        action: str,
        inputs: Name | Sequence[Name],
        out: Name | BinaryIO,
        form: str | None,
        kind: str | None,
        engine: str = "native",
    ) -> Self:
        """Refuses whatever can be refused before any work is done."""
        names, engine = expanded(names_of(inputs)), parse_engine(engine)
        asked = None if form is None else parse_format(form)
        if isinstance(out, str | os.PathLike):
            return cls(
                action, names, kind, engine, Output.named(os.fspath(out), asked, names), None
            )
        return cls(action, names, kind, engine, Output(None, asked or Format.LINE), out)


def names_of(inputs: Name | Sequence[Name]) -> list[str]:
    if not (names := [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)):
        raise PressError("Name at least one input.")
    return [os.fspath(name) for name in names]


def validate_files(
    inputs: Sequence[str], kind: str | None
) -> Iterator[tuple[Chunk, list[Validation]]]:
    """Yields each chunk of the inputs, with a record for everything in it."""
    for chunk in read_chunks(inputs, kind, _VALIDATE_BATCH):
        yield chunk, with_unreadable(chunk, validations(chunk.grids), Validation)


def explain_files(
    inputs: Sequence[str], kind: str | None, hint: bool
) -> Iterator[tuple[Chunk, list[Explanation]]]:
    """Yields each chunk of the inputs, with a record for everything in it."""
    for chunk in read_chunks(inputs, kind, _EXPLAIN_BATCH):
        yield chunk, with_unreadable(chunk, explanations(chunk.grids, hint), Explanation)


def answer_here(request: Request, threads: int | None) -> dict[str, int]:
    """Writes the answers with this machine's threads, and counts the records by status."""
    form, engine, threads = request.output.form, request.engine, thread_count(threads)
    if request.action == "solve":
        size = solve_batch(engine) * (4 if _is_ample(request.inputs, threads) else 1)
        chunks = read_chunks(request.inputs, request.kind, size)
        solved = in_order(lambda chunk: solve(chunk.grids, engine), chunks, threads, spare=4)
        texts = (answers.solved_answer(form, *pair) for pair in solved)
        return write_answers(request.output, request.stream, answers.SOLUTIONS, texts)
    chunks = read_chunks(request.inputs, request.kind, RATE_BATCH)
    rated = in_order(lambda chunk: rate_grids(chunk.grids), chunks, threads)
    texts = (answers.rated_answer(form, *pair) for pair in rated)
    return write_answers(request.output, request.stream, answers.RATINGS, texts)


def _is_ample(inputs: Sequence[str], threads: int) -> bool:
    """Threads wait less for the GIL with large batches, but need many to end at the same time."""
    files = filter(os.path.isfile, inputs)  # Unlike Path's, this takes a name that is a long grid.
    size = sum(map(os.path.getsize, files))
    return threads > 1 and size > threads * _AMPLE_BYTES
