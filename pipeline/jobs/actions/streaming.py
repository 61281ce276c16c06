"""The producer's part in a job that reads an input: it sends chunks out and takes answers in order.

Each chunk of the input becomes a batch. Only a few exist at a time, so memory stays flat here, in
SQL and in Redis. To resume, the input is read again from its start, and a digest shows that it is
still the same.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from pipeline.errors import BadInput, PressError
from pipeline.formats.delivery import Delivery
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.formats.resumable import OutputPosition
from pipeline.formats.sources import absolute_name, expanded, require_readable
from pipeline.jobs.actions.action import Action
from pipeline.jobs.payloads import notes_of
from pipeline.jobs.retry import with_retries
from pipeline.kinds import kind_named
from pipeline.store.batches import BatchState
from pipeline.store.job_transaction import JobRow, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer

# A batch of so many grids is a few tenths of a second of rating.
RATE_BATCH = 1500

_MOST_IN_FLIGHT = 32 << 20  # This counts the bytes of the grids.
_POLL_SECONDS = 0.03
_REPORT_SECONDS = 0.5


@dataclass(frozen=True, kw_only=True)
class InputSettings:
    """What a job must remember in order to read its input again, from any folder."""

    inputs: list[str]
    names: list[str]  # These are the inputs as the user wrote them, for messages.
    kind: str | None
    batch: int  # A chunk has at most so many records.
    spool: str | None = None  # The producer gathers its output in this file until the end.
    folder: str | None = None  # A desk keeps the job's output here.

    @classmethod
    def of(cls, inputs: Sequence[str], kind: str | None, batch: int, **more: Any) -> Self:
        for name in (inputs := expanded(inputs)):
            require_readable(name)
        return cls(
            inputs=[absolute_name(name) for name in inputs],
            names=list(inputs),
            kind=kind and kind_named(kind).name,
            batch=batch,
            **more,
        )

    def chunks(self) -> Iterator[Chunk]:
        return read_chunks(self.inputs, self.kind, self.batch, self.names)


@dataclass(frozen=True, kw_only=True)
class InputCheckpoint:
    digest: str = ""  # It covers all the chunks that have become batches.
    delivered: int = 0  # The answers of so many batches have been written.
    output: OutputPosition | None = None
    outcomes: dict[str, int] = field(default_factory=dict)
    is_written: bool = False  # It is true once the output has been written from the spool.


Settings = TypeVar("Settings", bound=InputSettings)
Checkpoint = TypeVar("Checkpoint", bound=InputCheckpoint)

# This writes the answer to a chunk, and returns the fields of the checkpoint that have changed.
Deliver = Callable[[Chunk, bytes], dict[str, Any]]


class InputAction(Action[Settings, Checkpoint]):
    """Its batches are made by the producer, since only that can read the input."""

    def is_planned(self, job: JobRow) -> bool:
        checkpoint = self.checkpoint(job)
        if self.settings(job).spool:
            return checkpoint.is_written
        return job.total is not None and checkpoint.delivered == job.batch_count

    def advise(self, producer: "Producer", first: Chunk) -> None:
        """Says anything that the user should know of a job on workers that has this first chunk."""

    def can_run_unattended(self, job: JobRow) -> bool:
        return super().can_run_unattended(job) and "-" not in self.settings(job).inputs

    def desk_folder(self, job: JobRow) -> Path | None:
        return Path(folder) if (folder := self.settings(job).folder) else None

    def details(self, job: JobRow) -> dict[str, Any]:
        outcomes = dict(sorted(self.checkpoint(job).outcomes.items()))
        return {"kind": self.settings(job).kind, "outcomes": outcomes}


class InputStream(Generic[Settings, Checkpoint]):
    def __init__(self, action: InputAction[Settings, Checkpoint], producer: "Producer") -> None:
        self._action, self._producer = action, producer
        self._chunks = action.settings(producer.job).chunks()
        self._digest = blake2b(digest_size=16)
        self._in_flight: deque[tuple[int, Chunk]] = deque()
        self._chunks_read = self._records_read = 0
        self._at_end = False
        self._input_error: PressError | None = None

    def run(self, deliver: Deliver, delivery: Delivery | None) -> None:
        """If the input turns out bad, the chunks before the fault are still delivered."""
        self._catch_up()
        next_report = 0.0
        while self._in_flight or not self._at_end:
            while self._has_room():
                self._send_next()
            if time.monotonic() >= next_report:
                self._report()
                next_report = time.monotonic() + _REPORT_SECONDS
            if self._in_flight and not self._deliver_next(deliver):
                self._producer.wait(_POLL_SECONDS)
        if self._input_error:
            raise BadInput(str(self._input_error))
        if delivery and self._action.settings(self._producer.job).spool:
            delivery.finish()
            self._producer.change(lambda job: self._save(job, is_written=True))
            delivery.remove_spool()
        self._report()

    def _catch_up(self) -> None:
        """Reads the input as far as it was read before, and makes again any dropped batches."""
        row = self._producer.job
        checkpoint = self._action.checkpoint(row)
        for chunk in islice(self._chunks, row.batch_count):
            if (number := self._count(chunk)) >= checkpoint.delivered:
                self._in_flight.append((number, chunk))
        if row.batch_count and self._digest.hexdigest() != checkpoint.digest:
            raise PressError(f"The input is not the one that job {row.id} began on.")

        def restore(job: JobTransaction) -> None:
            present = job.batches.numbers()
            for number, chunk in self._in_flight:
                if number not in present:
                    self._add_batch(job, number, chunk)

        if self._in_flight:
            self._producer.change(restore)

    def _count(self, chunk: Chunk) -> int:
        """Takes a chunk into the digest and the counts, and returns its number."""
        self._digest.update(chunk.grids.data + repr(list(chunk.causes)).encode())
        for layout in chunk.grids.own_layouts:
            self._digest.update(f"{layout.regions or layout.packed_cages}".encode())
        self._chunks_read += 1
        self._records_read += len(chunk)
        return self._chunks_read - 1

    def _has_room(self) -> bool:
        held = sum(len(chunk.grids.data) for _, chunk in self._in_flight)
        is_full = len(self._in_flight) >= self._producer.window or held >= _MOST_IN_FLIGHT
        return not self._at_end and not is_full

    def _send_next(self) -> None:
        try:
            chunk = next(self._chunks, None)
        except PressError as error:
            self._input_error, self._at_end = error, True
            return
        if chunk is None:
            self._at_end = True
            self._producer.change(lambda job: job.change(total=self._records_read))
            return
        number = self._count(chunk)
        if number == 0 and self._producer.job.on_workers:
            self._action.advise(self._producer, chunk)

        def add(job: JobTransaction) -> None:
            # A commit may have gone through just before an outage, and then this is a retry.
            if job.lock().batch_count == number:
                self._add_batch(job, number, chunk)
                job.change(batch_count=number + 1)
                self._save(job, digest=self._digest.hexdigest())

        self._producer.change(add)
        self._in_flight.append((number, chunk))

    def _add_batch(self, job: JobTransaction, number: int, chunk: Chunk) -> None:
        first_stage = next(iter(self._action.stages))
        job.batches.create(number, first_stage, notes_of(chunk.grids), chunk.grids.data)

    def _deliver_next(self, deliver: Deliver) -> bool:
        """Delivers the oldest batch, and returns False if it has no answer yet."""
        (number, chunk), job_id = self._in_flight[0], self._producer.job.id
        jobs = self._producer.store.jobs
        state, answer = with_retries(lambda: jobs.state_and_answer(job_id, number))
        if state == BatchState.FAILED:
            raise PressError(
                f"Job {job_id} stopped at a batch that keeps failing: see `jobs show`."
            )
        if state != BatchState.ANSWERED:
            return False
        changes = deliver(chunk, answer)

        def collect(job: JobTransaction) -> None:
            if job.batches.delete(number):
                self._save(job, delivered=number + 1, **changes)
                job.record_progress(len(chunk))

        self._producer.change(collect)
        self._in_flight.popleft()
        return True

    def _save(self, job: JobTransaction, **changes: Any) -> None:
        job.save_checkpoint(replace(self._action.checkpoint(job.lock()), **changes))

    def _report(self) -> None:
        if self._in_flight:
            self._producer.require_ownership()
        if self._producer.watch:
            self._producer.report()
