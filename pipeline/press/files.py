"""Answers each puzzle of some files, in order and in flat memory, for the command line.

Solving and rating run on this machine's threads or, given a broker, as a job on the workers.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import BinaryIO, NamedTuple

from pipeline.formats import answers
from pipeline.formats.answers import with_unreadable, write_answers
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.formats.tabular import Format
from pipeline.model.records import Explanation, Validation
from pipeline.parallel import in_order, thread_count
from pipeline.press.grids import RATE_BATCH, solve_batch, validations
from pipeline.settings import broker_from
from pipeline.stages.explain import explanations
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import ENGINES, parse_engine, solve

__all__ = ["ENGINES", "Servers", "explain_files", "rate_files", "solve_files", "validate_files"]

_VALIDATE_BATCH, _EXPLAIN_BATCH = 1024, 8


class Servers(NamedTuple):
    """The options that say where work runs. Each defaults as it does for `Press`."""

    db: str | None
    broker: str | None
    threads: int | None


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


def solve_files(
    inputs: Sequence[str],
    kind: str | None,
    engine: str,
    output: BinaryIO,
    form: Format,
    servers: Servers,
) -> bool:
    """Writes the solutions, and returns True if every record was a proper puzzle."""
    engine = parse_engine(engine)
    if broker_from(servers.broker):
        return _on_workers("solve", inputs, kind, engine, output, form, servers)
    chunks = read_chunks(inputs, kind, solve_batch(engine))
    solved = in_order(lambda c: solve(c.grids, engine), chunks, thread_count(servers.threads))
    texts = (answers.solved_answer(form, *pair) for pair in solved)
    return write_answers(output, answers.SOLUTIONS.header(form), texts)


def rate_files(
    inputs: Sequence[str], kind: str | None, output: BinaryIO, form: Format, servers: Servers
) -> bool:
    """Writes the ratings, and returns True if every record was a proper puzzle."""
    if broker_from(servers.broker):
        return _on_workers("rate", inputs, kind, "native", output, form, servers)
    chunks = read_chunks(inputs, kind, RATE_BATCH)
    rated = in_order(lambda chunk: rate_grids(chunk.grids), chunks, thread_count(servers.threads))
    texts = (answers.rated_answer(form, *pair) for pair in rated)
    return write_answers(output, answers.RATINGS.header(form), texts)


def _on_workers(
    action: str,
    inputs: Sequence[str],
    kind: str | None,
    engine: str,
    output: BinaryIO,
    form: Format,
    servers: Servers,
) -> bool:
    from pipeline.press.service import Service

    with closing(Service(servers.db, broker=servers.broker)) as service:
        return service.all_were_proper(
            service.answer(action, inputs, kind, engine, output, form).id
        )
