"""What a sort of job must supply in order to be run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection

from pipeline.store.batches import Batch
from pipeline.store.connection import Database
from pipeline.store.jobs import JobRow

# Writes a stage's result. It runs in one transaction, and only if the batch is still held.
Commit = Callable[[Connection], None]


@dataclass(frozen=True)
class Action:
    # By queue, in order. Each does its slow work outside any transaction.
    stages: Mapping[str, Callable[[Database, Batch], Commit]]
    # Adds up to so many batches to a locked job, and returns how many it added. Without it, the
    # job's producer feeds it batches.
    plan: Callable[[Connection, JobRow, int], int] | None = None
