"""What an action supplies, so that one lifecycle can serve every job.

An action has two dataclasses, which the job's row keeps as JSON. Its *settings* say what was asked
for. Its *checkpoint* says how far the work has got, beyond what the batches show. Both are stored,
so a field may be added only with a default, and changed only by a migration.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pipeline.model.records import Volume
from pipeline.store import Store
from pipeline.store.batches import Batch, Notes
from pipeline.store.job_transaction import JobRow, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.storage.base import Storage

Settings = TypeVar("Settings")
Checkpoint = TypeVar("Checkpoint")

# This writes a stage's result. It runs in one transaction, and only if the batch is still held.
Commit = Callable[[JobTransaction], None]
# This does the slow work on a batch, outside any transaction.
Stage = Callable[[Store, Batch], Commit]


@dataclass(frozen=True)
class HandOn:
    """The commit that only makes a batch ready for another stage."""

    batch: Batch
    stage: str
    notes: Notes
    payload: bytes

    def __call__(self, job: JobTransaction) -> None:
        job.batches.hand_on(self.batch, self.stage, self.notes, self.payload)


class Superseded(Exception):
    """A commit raises this to undo itself, if its job has dropped the batch since the claim."""


class Action(Generic[Settings, Checkpoint]):
    name: str
    settings_type: type[Settings]
    checkpoint_type: type[Checkpoint]
    # The stages are listed by queue, in order.
    stages: Mapping[str, Stage] = {}

    @property
    def queues(self) -> list[str]:
        """An action that has no queues never goes to the workers."""
        return list(self.stages)

    def settings(self, job: JobRow | Batch) -> Settings:
        return self.settings_type(**job.settings)

    def checkpoint(self, job: JobRow) -> Checkpoint:
        return self.checkpoint_type(**job.checkpoint)

    def before_start(self, store: Store, shared: "Storage | None", settings: Settings) -> None:
        """Does any slow setting up that must be over before a worker sees the job."""

    def begin(self, job: JobTransaction, settings: Settings) -> None:
        """Sets a new job up, in the transaction that adds it."""

    def plan(self, job: JobTransaction, room: int) -> int:
        """Adds up to so many batches and returns how many. Any process may call this."""
        return 0

    def work(self, store: Store, shared: "Storage | None", batch: Batch) -> Commit:
        """Does the slow work on a batch. `shared` is this machine's way to the shared storage."""
        return self.stages[batch.stage](store, batch)

    def is_planned(self, job: JobRow) -> bool:
        """Tells whether the job is over once `plan` adds nothing and no batch is left."""
        return True

    def stops_at_failure(self, job: JobRow) -> bool:
        """Tells whether the work is useless beyond a batch that is set aside."""
        return False

    def note_dropped(self, job: JobTransaction, dropped: list[Notes]) -> None:
        """Notes what a cancelled job's batches were, so that it can make them again."""

    def tidy(self, store: Store, shared: "Storage | None", job_id: int) -> None:
        """Removes the files that a job has no more use for. Any process may call this."""

    def abandon(self, store: Store, shared: "Storage | None", job_id: int) -> None:
        """Frees what a job reserved, if it failed or was cancelled. Any process may call this."""

    def prepare(self, producer: "Producer") -> None:
        """Does what the producer must do before it either runs a job or detaches."""

    def run(self, producer: "Producer") -> None:
        """Does the producer's part, and returns when the job has ended."""
        producer.wait_for_end()

    def can_detach(self, job: JobRow) -> bool:
        """Tells whether the workers can finish the job with no producer."""
        return False

    def needs_output(self, job: JobRow) -> bool:
        """Tells whether the producer must be given a stream for the answers."""
        return False

    def can_run_unattended(self, job: JobRow) -> bool:
        """Tells whether a process with no standard input or output can run the job."""
        return not self.needs_output(job)

    def volumes(self, job: JobRow) -> list[Volume]:
        """Lists the volumes that the job has written and proofed."""
        return []

    def desk_folder(self, job: JobRow) -> Path | None:
        """Gives the folder of the job's files if a desk chose it, and so may offer them."""
        return None

    def details(self, job: JobRow) -> dict[str, Any]:
        """Gives the fields of the `Job` record that are particular to this action."""
        return {}
