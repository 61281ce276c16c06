"""Jobs that answer each puzzle of an input: what a worker does with one of their batches.

The grids travel in the batch's row and the answer comes back in it, so workers need no shared
files. `feeding.py` is the producer's side.
"""

import json
from dataclasses import fields
from typing import Any

from pipeline.jobs.actions import Action, Commit
from pipeline.jobs.payloads import grids_from
from pipeline.model.grid import Grids, Status
from pipeline.model.levels import Level
from pipeline.model.records import Rating
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import solve
from pipeline.store import batches
from pipeline.store.batches import Batch
from pipeline.store.connection import Database

# Grids a batch, for a few tenths of a second of work or two megabytes, whichever is less.
RATE_BATCH = 1500


def solve_batch(engine: str) -> int:
    return 25_000 if engine == "native" else 50


def grids_of(batch: Batch) -> Grids:
    return grids_from(batch.notes, batch.payload)


def answering(batch: Batch, payload: bytes) -> Commit:
    return lambda connection: batches.answer(connection, batch, payload)


def run_solve(database: Database, batch: Batch) -> Commit:
    return answering(batch, solve(grids_of(batch), batch.settings["engine"]))


def run_rate(database: Database, batch: Batch) -> Commit:
    rows = [[getattr(rating, name) for name in _FIELDS] for rating in rate_grids(grids_of(batch))]
    return answering(batch, json.dumps(rows).encode())


def ratings_in(payload: bytes) -> list[Rating]:
    def revive(row: dict[str, Any]) -> Rating:
        row.update(status=Status(row["status"]), techniques=tuple(row["techniques"]))
        row.update(level=row["level"] and Level(row["level"]))
        return Rating(**row)

    return [revive(dict(zip(_FIELDS, row, strict=True))) for row in json.loads(payload)]


_FIELDS = [field.name for field in fields(Rating)]

SOLVE = Action(stages={"solve": run_solve})
RATE = Action(stages={"rate": run_rate})
