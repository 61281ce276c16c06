"""Import jobs. Workers check and rate; the producer stores, in input order, so that which of two
copies counts as the duplicate never depends on timing."""

import json
from typing import Any, NamedTuple

from sqlalchemy import Connection

from pipeline.jobs.actions import Action, Commit
from pipeline.jobs.bulk import answering, grids_of
from pipeline.model.grid import Grids
from pipeline.model.symmetry import symmetry_of
from pipeline.stages.check import Proper, check
from pipeline.stages.rate import rate
from pipeline.store import batches, puzzles
from pipeline.store.batches import Batch
from pipeline.store.connection import Database
from pipeline.store.puzzles import NewPuzzle


class Checked(NamedTuple):
    """A proper puzzle. It has no row if it was already in the store."""

    proper: Proper
    row: NewPuzzle | None


def run_check(database: Database, batch: Batch) -> Commit:
    payload = json.dumps(check(grids_of(batch))).encode()
    return lambda connection: batches.hand_on(connection, batch, "rate", batch.notes, payload)


def run_rate(database: Database, batch: Batch) -> Commit:
    geometry = grids_of(batch).geometry
    results = [
        item if isinstance(item, str) else Proper(*item) for item in json.loads(batch.payload)
    ]
    passed = [result for result in results if isinstance(result, Proper)]
    with database.read() as connection:
        known = puzzles.known_ids(connection, (proper.id for proper in passed))
    fresh = [proper for proper in passed if proper.id not in known]
    difficulties = rate(Grids.of(geometry, (proper.puzzle for proper in fresh)))
    rows = {
        proper: NewPuzzle.of(
            proper,
            difficulty,
            geometry.kind,
            str(symmetry_of(geometry, proper.puzzle)),
            batch.job_id,
        )
        for proper, difficulty in zip(fresh, difficulties, strict=True)
    }
    answer = [item if isinstance(item, str) else Checked(item, rows.get(item)) for item in results]
    return answering(batch, json.dumps(answer).encode())


def results_in(payload: bytes) -> list[Checked | str]:
    """For each grid, a proper puzzle or else its status."""
    return [
        item
        if isinstance(item, str)
        else Checked(Proper(*item[0]), item[1] and NewPuzzle(*item[1]))
        for item in json.loads(payload)
    ]


def store_once(connection: Connection, job_id: int, number: int, rows: list[NewPuzzle]) -> set[str]:
    """Stores a batch's rows and returns the new ids: the same ones if a resumed job asks again."""
    notes: dict[str, Any] = batches.notes_of(connection, job_id, number)
    if "new" not in notes:
        notes["new"] = sorted(puzzles.add(connection, rows))
        batches.annotate(connection, job_id, number, notes)
    return set(notes["new"])


IMPORT = Action(stages={"check": run_check, "rate": run_rate})
