"""What every action on shared storage does alike.

All its batches go on one queue, and the notes of each name a *step*. A step can be run again at
any time, without harm. The last is `finish`, unless only the producer can reach the output.
"""

import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pipeline import errors
from pipeline.errors import Outage, PressError, StorageOutage
from pipeline.jobs.actions.action import Action, Commit, Superseded
from pipeline.jobs.actions.shared.scratch import Scratch
from pipeline.jobs.retry import with_retries
from pipeline.store import Store
from pipeline.store.batches import Batch, Notes
from pipeline.store.job_transaction import JobRow, JobState, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.storage.base import Storage

_PUT_BACK_SECONDS = 1
_REPORT_SECONDS = 2
_QUICKEST_POLL, _SLOWEST_POLL = 0.02, 0.25
# A producer raises an error of the same type as the worker met, if it is one of these.
_ERROR_TYPES = {
    t.__name__: t
    for t in (errors.BadInput, errors.FailedProof, errors.ImpossibleOrder, errors.Released)
}

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class SharedSettings:
    shared_root: str  # This is the producer's name for the storage. Workers never use it.
    out_place: str | None  # It is None if the output is not in shared storage.
    token: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(frozen=True, kw_only=True)
class SharedCheckpoint:
    round: int = 0
    first_batch: int = 0  # The job has dropped the batches before this one.
    obstacle: str | None = None  # This says why a worker last put a batch back.
    error_type: str | None = None
    is_written: bool = False  # The output is whole, and only tidying is left.
    is_finished: bool = False


Settings = TypeVar("Settings", bound=SharedSettings)
Checkpoint = TypeVar("Checkpoint", bound=SharedCheckpoint)

# This does what the producer can do just now for a job, and tells whether there was anything.
Copy = Callable[[JobRow], bool]


@dataclass(frozen=True)
class Task(Generic[Settings]):
    """All that a step is given."""

    store: Store
    scratch: Scratch
    batch: Batch
    settings: Settings


class SharedAction(Action[Settings, Checkpoint]):
    queue: str

    @property
    def queues(self) -> list[str]:
        return [self.queue]

    # An action supplies these.

    def step(self, name: str, task: Task[Settings]) -> Commit:
        raise NotImplementedError

    def rewound(self, job: JobTransaction) -> dict[str, Any]:
        """Gives the changes to the checkpoint that make up for the loss of the round's files."""
        raise NotImplementedError

    def set_up(self, scratch: Scratch, settings: Settings) -> None:
        """Writes what the workers need in a new round's folder."""

    def write_output(self, task: Task[Settings]) -> dict[str, Any]:
        """Makes the output whole, and gives any changes to the checkpoint."""
        return {}

    def seal_output(self, task: Task[Settings]) -> None:
        """Tells readers that the output is whole. The job's folder may be gone by now."""

    @contextmanager
    def copying(self, producer: "Producer", scratch: Scratch) -> Iterator[Copy]:
        raise NotImplementedError

    # The rest is the same for all.

    def save(self, job: JobTransaction, **changes: Any) -> None:
        job.save_checkpoint(replace(self.checkpoint(job.lock()), **changes))

    def add_batches(self, job: JobTransaction, steps: list[Notes]) -> int:
        row = job.lock()
        for number, notes in enumerate(steps, row.batch_count):
            job.batches.create(number, self.queue, notes | {"round": self.checkpoint(row).round})
        return len(steps)

    def require_current(self, job: JobTransaction, batch: Batch) -> None:
        if batch.number < self.checkpoint(job.lock()).first_batch:
            raise Superseded

    def fail(self, job: JobTransaction, error: PressError) -> None:
        if job.lock().state == JobState.RUNNING:
            job.change(state=JobState.FAILED, error=str(error))
            self.save(job, error_type=type(error).__name__)

    def before_start(self, store: Store, shared: "Storage | None", settings: Settings) -> None:
        assert shared
        for other in [] if settings.out_place is None else store.jobs.find(state=JobState.RUNNING):
            where = other.settings.get("shared_root"), other.settings.get("out_place")
            if where == (settings.shared_root, settings.out_place):
                raise PressError(
                    f"Job {other.id} is writing {shared.name_of(str(settings.out_place))}. "
                    f"Wait for it, or stop it with `sudoku-press jobs cancel {other.id}`."
                )
        self._create(Scratch(shared, settings.token, 0), settings)

    def prepare(self, producer: "Producer") -> None:
        """A job that was cancelled, or has lost its folder, gets a new one."""
        scratch = self._scratch_of(producer, producer.job)
        if not self.checkpoint(producer.job).is_written and not scratch.exists():
            self.start_new_round(producer)

    def start_new_round(self, producer: "Producer") -> None:
        def start_over(job: JobTransaction) -> None:
            self.note_dropped(job, job.batches.discard())
            self._create(self._scratch_of(producer, job.lock()), self.settings(job.lock()))

        producer.change(start_over)
        self.tidy(producer.store, self._scratch_of(producer, producer.job).storage, producer.job.id)

    def work(self, store: Store, shared: "Storage | None", batch: Batch) -> Commit:
        """If the storage is out of reach, the batch is put back for a worker that can reach it."""
        obstacle, error = None, None
        try:
            commit = self._work(store, shared, batch)
        except StorageOutage as outage:
            obstacle = f"A worker says: {outage}"
            log.warning("%s", outage, extra={"job": batch.job_id, "batch": batch.number})
            time.sleep(_PUT_BACK_SECONDS)
        except Outage:
            raise
        except PressError as lasting:
            error = lasting

        def conclude(job: JobTransaction) -> None:
            if obstacle or error:
                job.batches.put_back(batch)
            else:
                commit(job)
            self.require_current(job, batch)
            if error:
                self.fail(job, error)
            if obstacle != self.checkpoint(job.lock()).obstacle:
                self.save(job, obstacle=obstacle)

        return conclude

    def is_planned(self, job: JobRow) -> bool:
        return self.checkpoint(job).is_finished

    def stops_at_failure(self, job: JobRow) -> bool:
        return True

    def note_dropped(self, job: JobTransaction, dropped: list[Notes]) -> None:
        row = job.lock()
        changes = {} if (saved := self.checkpoint(row)).is_written else self.rewound(job)
        self.save(job, round=saved.round + 1, first_batch=row.batch_count, **changes)

    def tidy(self, store: Store, shared: "Storage | None", job_id: int) -> None:
        row = store.jobs.get(job_id)
        if shared:
            scratch = Scratch(shared, self.settings(row).token, self.checkpoint(row).round)
            try:
                if self.checkpoint(row).is_written:
                    scratch.remove()
                else:
                    scratch.remove_earlier_rounds()
            except (PressError, OSError) as error:
                log.warning("Cannot remove %s: %s", shared.name_of(scratch.folder), error)

    def can_detach(self, job: JobRow) -> bool:
        return self.settings(job).out_place is not None

    def run(self, producer: "Producer") -> None:
        row = producer.look()
        scratch, waiting_since = self._scratch_of(producer, row), time.monotonic()
        next_report, obstacles = 0.0, set[str | None]([None])
        with self.copying(producer, scratch) as copy:
            while row.state == JobState.RUNNING:
                if time.monotonic() >= next_report:
                    producer.report()
                    next_report = time.monotonic() + _REPORT_SECONDS / (2 if producer.watch else 1)
                if (obstacle := self.checkpoint(row).obstacle) not in obstacles:
                    log.warning("%s The job waits.", obstacle)
                    obstacles.add(obstacle)
                if copy(row):
                    waiting_since = time.monotonic()
                else:
                    waited = time.monotonic() - waiting_since
                    producer.wait(min(_QUICKEST_POLL + waited / 40, _SLOWEST_POLL))
                row = producer.look()
            copy(row)
            if row.state == JobState.FAILED:
                raise self._failure(producer, row, scratch)
        if producer.watch:
            producer.report()

    def finish_as_producer(self, producer: "Producer", scratch: Scratch) -> None:
        """Ends a job whose output the producer has made whole."""
        producer.change(lambda job: self.save(job, is_written=True))
        scratch.remove()
        producer.change(lambda job: self.save(job, is_finished=True))

    def details(self, job: JobRow) -> dict[str, Any]:
        is_running = job.state == JobState.RUNNING
        return {"errors": [self.checkpoint(job).obstacle] if is_running else []}

    def _work(self, store: Store, shared: "Storage | None", batch: Batch) -> Commit:
        if shared is None:
            raise StorageOutage("The job needs shared storage: start each worker with --shared.")
        settings, name = self.settings(batch), batch.notes["step"]
        task = Task(store, Scratch(shared, settings.token, batch.notes["round"]), batch, settings)
        if name == "finish" and self.checkpoint(store.jobs.get(batch.job_id)).is_written:
            return self._seal(task)
        task.scratch.require_present()
        try:
            return self._finish(task) if name == "finish" else self.step(name, task)
        except (PressError, OSError):
            task.scratch.require_present()  # If the storage went away, that is the real cause.
            raise

    def _finish(self, task: Task[Settings]) -> Commit:
        changes = self.write_output(task)
        with suppress(Superseded), task.store.jobs.committing(task.batch) as job:
            if job:
                self.require_current(job, task.batch)
                self.save(job, is_written=True, **changes)
        if self.checkpoint(task.store.jobs.get(task.batch.job_id)).is_written:
            return self._seal(task)
        return lambda job: None  # The batch is no longer this task's, so its commit is refused.

    def _seal(self, task: Task[Settings]) -> Commit:
        task.scratch.storage.require_reachable()
        task.scratch.remove()
        self.seal_output(task)

        def commit(job: JobTransaction) -> None:
            job.batches.delete(task.batch.number)
            job.record_progress()
            self.save(job, is_finished=True)

        return commit

    def _failure(self, producer: "Producer", row: JobRow, scratch: Scratch) -> PressError:
        """A job that stopped at an error would meet it again, so its work in hand is dropped."""
        if not row.error:
            causes = "; ".join(producer.store.jobs.status(row.id).failures)
            return PressError(f"Job {row.id} failed: {causes}. `jobs resume {row.id}` tries again.")
        producer.change(lambda job: self.note_dropped(job, job.batches.discard()))
        self.tidy(producer.store, scratch.storage, row.id)
        return _ERROR_TYPES.get(str(self.checkpoint(row).error_type), PressError)(row.error)

    def _create(self, scratch: Scratch, settings: Settings) -> None:
        self.set_up(scratch, settings)
        scratch.create()

    def _scratch_of(self, producer: "Producer", row: JobRow) -> Scratch:
        """The producer waits an outage out, since nobody else can do its part."""
        storage = producer.backend.storage_of(row)
        assert storage
        token, number = self.settings(row).token, self.checkpoint(row).round
        return Scratch(storage.retrying(with_retries), token, number)
