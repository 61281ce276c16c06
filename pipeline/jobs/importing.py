"""Import jobs. Workers check and rate; the producer stores, in input order, so that which of two
copies counts as the duplicate never depends on timing."""

from typing import Any, NamedTuple

from sqlalchemy import Connection

from pipeline.jobs.actions import Action, Commit
from pipeline.jobs.bulk import answering, grids_of
from pipeline.jobs.payloads import decode, encode
from pipeline.kinds import kind_named
from pipeline.model.rows import Row, as_row
from pipeline.stages.check import Proper, check
from pipeline.stages.rate import rate
from pipeline.store import batches, puzzles
from pipeline.store.batches import Batch
from pipeline.store.connection import Database


class Checked(NamedTuple):
    """A proper puzzle. It has no row if it was already in the store."""

    proper: Proper
    row: Row | None


def run_check(database: Database, batch: Batch) -> Commit:
    payload = encode(check(grids_of(batch)))
    return lambda connection: batches.hand_on(connection, batch, "rate", batch.notes, payload)


def run_rate(database: Database, batch: Batch) -> Commit:
    kind = kind_named(batch.notes["kind"])
    results = [item if isinstance(item, str) else Proper(*item) for item in decode(batch.payload)]
    passed = [result for result in results if isinstance(result, Proper)]
    with database.read() as connection:
        known = puzzles.known_ids(connection, (proper.id for proper in passed))
    fresh = [proper for proper in passed if proper.id not in known]
    rows = iter(map(as_row, rate(kind, fresh)))
    answer = [
        item if isinstance(item, str) else Checked(item, None if item.id in known else next(rows))
        for item in results
    ]
    return answering(batch, encode(answer))


def results_in(payload: bytes) -> list[Checked | str]:
    """For each grid, a proper puzzle or else its status."""
    return [
        item if isinstance(item, str) else Checked(Proper(*item[0]), item[1])
        for item in decode(payload)
    ]


def store_once(
    connection: Connection, job_id: int, number: int, rows: list[Row], source: str, tag: str | None
) -> set[str]:
    """Stores a batch's rows and returns the new ids: the same ones if a resumed job asks again."""
    notes: dict[str, Any] = batches.notes_of(connection, job_id, number)
    if "new" not in notes:
        notes["new"] = sorted(puzzles.add(connection, rows, job_id, source, tag))
        batches.annotate(connection, job_id, number, notes)
    return set(notes["new"])


IMPORT = Action(stages={"check": run_check, "rate": run_rate})
