"""Writes an answer for each record of an input, in order, with or without a job."""

import logging
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple, TypeVar

from pipeline.formats.entries import Chunk
from pipeline.formats.resumable import OutputPosition, ResumableOutput
from pipeline.formats.tabular import Format, View
from pipeline.model.grid import Status
from pipeline.model.records import Explanation, Rating, Solution, Validation, field_names
from pipeline.stages.solve import solutions

Record = TypeVar("Record", Validation, Solution, Rating, Explanation)

log = logging.getLogger(__name__)


class Answer(NamedTuple):
    """The output for one chunk, and whether every readable grid in it was a proper puzzle."""

    chunk: Chunk
    text: bytes
    all_proper: bool


class AnswerWriter:
    """Writes the header with the first answer, so an input that is refused prints nothing."""

    def __init__(self, file: BinaryIO, header: bytes, saved: OutputPosition | None = None) -> None:
        self.output, self._header = ResumableOutput(file, saved), header
        self.all_proper = True

    def write(self, answer: Answer) -> None:
        for problem in answer.chunk.problems():
            log.warning("%s", problem)
        self.output.write(self._header + answer.text)
        self._header = b""
        self.all_proper &= answer.all_proper and not answer.chunk.causes


def write_answers(file: BinaryIO, header: bytes, answers: Iterable[Answer]) -> bool:
    """Writes all the answers, and returns True if every record was a proper puzzle."""
    writer = AnswerWriter(file, header)
    for answer in answers:
        writer.write(answer)
    return writer.all_proper


def with_unreadable(
    chunk: Chunk, records: Iterable[Record], record_type: type[Record]
) -> list[Record]:
    """Merges the records of a chunk's readable grids with an `unreadable` one for each other."""
    readable, unreadable = iter(records), record_type(puzzle=None, status=Status.UNREADABLE)
    return [unreadable if place in chunk.causes else next(readable) for place in range(len(chunk))]


def _rating_line(record: Rating) -> str:
    if record.rating is None:
        return record.status
    rating = f"{record.rating}{'+' if record.lower_bound else ''}"
    return f"{rating}\t{record.level}\t{record.technique or '-'}\t{record.minutes}"


SOLUTIONS: View[Solution] = View(
    field_names(Solution), {"status": 10, "solution": 0}, lambda r: r.solution or r.status
)
RATINGS = View(
    field_names(Rating),
    {"status": 10, "id": 16, "clues": 5, "rating": 6, "level": 10, "minutes": 7, "technique": 0},
    _rating_line,
)


def solved_answer(form: Format, chunk: Chunk, lines: bytes) -> Answer:
    """Formats the lines that the solve stage returned for a chunk's grids."""
    all_proper = len(lines) == len(chunk.grids.data) + len(chunk.grids)
    if form is Format.LINE and not chunk.causes:
        return Answer(chunk, lines, all_proper)  # They are already in this format.
    records = with_unreadable(chunk, solutions(chunk.grids, lines), Solution)
    return Answer(chunk, SOLUTIONS.body(form, records), all_proper)


def rated_answer(form: Format, chunk: Chunk, ratings: list[Rating]) -> Answer:
    text = RATINGS.body(form, with_unreadable(chunk, ratings, Rating))
    return Answer(chunk, text, all(record.id for record in ratings))
