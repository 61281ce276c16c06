"""Decides what an import makes of each record, and stores the puzzles that are new."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pipeline.formats.box_shapes import doubts
from pipeline.formats.entries import Chunk, Remark
from pipeline.formats.labels import Label
from pipeline.formats.lines import line_of
from pipeline.kinds import Kind, kind_named
from pipeline.model.grid import BLANK, Status
from pipeline.model.records import Verdict
from pipeline.model.rows import COLUMNS, Row
from pipeline.model.rules import find_clashes
from pipeline.stages.check import Proper
from pipeline.stages.rate import in_columns, rate_proved
from pipeline.store import Store
from pipeline.store.job_transaction import JobTransaction
from pipeline.store.pending import Pending

# This is a record's verdict, with the row to store if it may be new.
Judged = tuple[Verdict, Row | None]

_FULL_GRID = "full-grid"
_IS_FULL = "the grid is full, so it is no puzzle and is not stored"


class Checked(NamedTuple):
    """A proper puzzle of the input. It has no row if it was already in the store."""

    proper: Proper
    row: Row | None


class Stored(NamedTuple):
    new_ids: set[str]
    elsewhere: dict[str, str]  # This gives the title of any other publication that has a puzzle.

    def warnings(self) -> list[str]:
        return [f"{key} is already in {title}." for key, title in self.elsewhere.items()]

    def verdicts(self, judged: Iterable[Judged]) -> Iterator[Verdict]:
        """The first copy of each new id is the new one."""
        new = set(self.new_ids)
        for verdict, _ in judged:
            if verdict.id in new and verdict.outcome == "duplicate":
                new.remove(verdict.id)
                verdict = replace(verdict, outcome="new")
            if verdict.id in self.elsewhere:
                verdict = replace(verdict, cause=f"already in {self.elsewhere[verdict.id]}")
            yield verdict


def rate_unknown(store: Store, kind: Kind, results: Sequence[Proper | str]) -> list[Checked | str]:
    """Takes what the check stage found, and rates the puzzles that are not stored yet."""
    passed = [result for result in results if isinstance(result, Proper)]
    known = store.stock.known_ids(proper.id for proper in passed)
    rows = iter(rate_proved(in_columns(kind, [each for each in passed if each.id not in known])))
    return [
        item
        if isinstance(item, str)
        else Checked(item._replace(form=""), None if item.id in known else next(rows))
        for item in results
    ]


def checked_from(items: list[Any]) -> list[Checked | str]:
    """Reads back what `rate_unknown` gave, after it has travelled as JSON."""
    return [item if isinstance(item, str) else _checked_from(*item) for item in items]


def _checked_from(values: list[Any], row: Row | None) -> Checked:
    """The records of engine version 4 or before have no form, and their minutes are out of date."""
    proper = Proper(*values)
    if row and len(values) < len(Proper._fields):
        (row,) = rate_proved(in_columns(kind_named(row[COLUMNS.index("kind")]), [proper]))
    return Checked(proper, row)


def judge(chunk: Chunk, results: Sequence[Checked | str]) -> Iterator[Judged]:
    """A sound puzzle counts as a duplicate until the store has taken its row."""
    readable = enumerate(zip(chunk.grids.with_layouts(), results, strict=True))
    notes = dict(doubts(chunk.grids))
    for place, line in enumerate(chunk.lines):
        facts: dict[str, Any] = {"source": chunk.source, "line": line}
        if place in chunk.causes:
            cause: str | None = chunk.causes[place]
            yield Verdict(**facts, outcome="unreadable", status="unreadable", cause=cause), None
            continue
        index, ((layout, puzzle), result) = next(readable)
        facts["puzzle"] = line_of(layout, puzzle) if layout.packed_cages else puzzle
        if BLANK not in puzzle and (result == Status.UNIQUE or isinstance(result, Checked)):
            yield Verdict(**facts, outcome=_FULL_GRID, status="unique", cause=_IS_FULL), None
            continue
        if isinstance(result, str):
            cause = notes.get(index) or "; ".join(map(str, find_clashes(layout, puzzle))) or None
            yield Verdict(**facts, outcome=result, status=result, cause=cause), None
            continue
        facts |= {"status": "unique", "id": result.proper.id}
        if chunk.solutions.get(place, result.proper.solution) == result.proper.solution:
            yield Verdict(**facts, outcome="duplicate"), result.row
        else:
            cause = f"its solution is {result.proper.solution}"
            yield Verdict(**facts, outcome="wrong-solution", cause=cause), None


def problems_of(chunk: Chunk, judged: Iterable[Judged]) -> list[str]:
    """Lists the reader's problems and the full grids, each with its file and line."""
    full = [Remark(each.line, _IS_FULL) for each, _ in judged if each.outcome == _FULL_GRID]
    return replace(chunk, remarks=[*chunk.remarks, *full]).problems()


def sound_ids(judged: Iterable[Judged]) -> list[str]:
    return [verdict.id for verdict, _ in judged if verdict.id and verdict.outcome == "duplicate"]


def store_first_copies(job: JobTransaction, judged: Sequence[Judged], tag: str | None) -> Stored:
    first = {str(verdict.id): (verdict.source, row) for verdict, row in reversed(judged) if row}
    sources = {key: source for key, (source, _) in first.items()}
    return Stored(job.add_puzzles([row for _, row in first.values()], sources, tag), {})


def note_homes(
    job: JobTransaction, judged: Sequence[Judged], stored: Stored, issue: int | None
) -> None:
    """Notes which puzzles are in some publication already.

    A job that an earlier release began has its `issue`, and goes on entering puzzles in that.
    """
    ledger, ids = job.ledger(), list(dict.fromkeys(sound_ids(judged)))
    homes = ledger.homes_of(ids)
    stored.elsewhere.update({key: title for key, (book, title) in homes.items() if book != issue})
    if issue:
        ledger.append(issue, [key for key in ids if key not in homes])


def as_pending(judged: Sequence[Judged], labels: Sequence[Label]) -> list[Pending]:
    return [
        Pending(v.id if v.outcome == "duplicate" else None, f"{v.source}:{v.line}", label)
        for (v, _), label in zip(judged, labels, strict=True)
    ]


def labels_of(chunk: Chunk) -> list[Label]:
    return [chunk.labels.get(place, {}) for place in range(len(chunk))]
