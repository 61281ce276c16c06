"""The producer's side of a job that answers an input: feeds chunks in, and takes answers in order.

Only a window of batches exists at a time, so memory stays flat here, in SQL and in Redis. The
job's bookmark says how far the input was fed and how far answers were delivered. To resume, the
input is read again from its start, and a digest shows that it is the same.
"""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import islice
from typing import Any

from sqlalchemy import Connection

from pipeline.errors import PressError
from pipeline.formats.entries import Chunk
from pipeline.jobs.dispatch import ACTIONS, advance, window
from pipeline.jobs.patience import patiently
from pipeline.jobs.payloads import notes_of
from pipeline.jobs.producer import Watcher, nudge, paused_on_interrupt
from pipeline.jobs.runners import Runner
from pipeline.store import batches, jobs
from pipeline.store.batches import BatchState, Message
from pipeline.store.connection import Database
from pipeline.store.jobs import JobRow, JobState

# Takes a chunk and its answer, and returns what the bookmark should remember of the output.
Deliver = Callable[[int, Chunk, bytes], dict[str, Any]]

_MOST_IN_FLIGHT = 32 << 20  # bytes of grids
_POLL_SECONDS = 0.03
_NUDGE_SECONDS = 0.5


class Feeder:
    def __init__(
        self, database: Database, runner: Runner, job_id: int, chunks: Iterator[Chunk]
    ) -> None:
        self._database, self._runner, self._job_id, self._chunks = database, runner, job_id, chunks
        self._owner = secrets.token_hex(8)
        self._digest = blake2b(digest_size=16)
        self._in_flight: deque[tuple[int, Chunk]] = deque()
        self._fed = self._records = 0
        self._window = 1
        self._at_end = False
        self._input_error: PressError | None = None

    def run(self, deliver: Deliver, watch: Watcher | None = None) -> None:
        """If the input turns out bad, the chunks before that are still delivered."""
        with paused_on_interrupt(self._database, self._job_id):
            self._catch_up()
            next_nudge = 0.0
            while self._in_flight or not self._at_end:
                while self._has_room():
                    self._feed()
                if time.monotonic() >= next_nudge:
                    self._look(watch)
                    next_nudge = time.monotonic() + _NUDGE_SECONDS
                if self._in_flight and not self._deliver_next(deliver):
                    self._runner.wait(_POLL_SECONDS)
            if self._input_error:
                self._fail(self._input_error)
            self._look(watch)

    def _catch_up(self) -> None:
        """Takes the job over, and reads the input as far as it was fed."""
        with self._database.write() as connection:
            job = jobs.get(connection, self._job_id, lock=True)
            jobs.change(connection, job.id, bookmark=job.bookmark | {"owner": self._owner})
        for chunk in islice(self._chunks, job.batch_count):
            number = self._note(chunk)
            if number >= job.bookmark.get("delivered", 0):
                self._in_flight.append((number, chunk))
        if job.batch_count and self._digest.hexdigest() != job.bookmark["digest"]:
            self._fail(PressError(f"The input is not the one that job {job.id} began on."))

    def _note(self, chunk: Chunk) -> int:
        self._digest.update(chunk.grids.data + repr(list(chunk.causes)).encode())
        self._fed, self._records = self._fed + 1, self._records + len(chunk)
        return self._fed - 1

    def _has_room(self) -> bool:
        held = sum(len(chunk.grids.data) for _, chunk in self._in_flight)
        return not self._at_end and len(self._in_flight) < self._window and held < _MOST_IN_FLIGHT

    def _feed(self) -> None:
        try:
            chunk = next(self._chunks, None)
        except PressError as error:
            self._input_error, self._at_end = error, True
            return
        if chunk is None:
            self._at_end = True
            self._write(
                lambda connection, job: jobs.change(connection, job.id, total=self._records)
            )
            return
        number = self._note(chunk)

        def add(connection: Connection, job: JobRow) -> None:
            if job.batch_count == number:  # or else a commit went through just before an outage
                message = Message(next(iter(ACTIONS[job.action].stages)), job.id, number)
                batches.create(connection, message, notes_of(chunk.grids), chunk.grids.data)
                bookmark = job.bookmark | {"digest": self._digest.hexdigest()}
                jobs.change(connection, job.id, batch_count=number + 1, bookmark=bookmark)

        self._write(add)
        self._in_flight.append((number, chunk))

    def _deliver_next(self, deliver: Deliver) -> bool:
        number, chunk = self._in_flight[0]

        def fetch() -> tuple[str | None, bytes]:
            with self._database.read() as connection:
                return batches.state_and_answer(connection, self._job_id, number)

        state, answer = patiently(fetch)
        if state == BatchState.FAILED:
            self._fail(
                PressError(
                    f"Job {self._job_id} stopped at a batch that keeps failing: see `jobs show`."
                )
            )
        if state != BatchState.ANSWERED:
            return False
        output = deliver(number, chunk, answer)

        def strike_off(connection: Connection, job: JobRow) -> None:
            if batches.collect(connection, job.id, number):
                bookmark = job.bookmark | {"delivered": number + 1, "output": output}
                jobs.change(connection, job.id, bookmark=bookmark)
                jobs.record_progress(connection, job.id, len(chunk))

        self._write(strike_off)
        self._in_flight.popleft()
        return True

    def _look(self, watch: Watcher | None) -> None:
        if self._in_flight:
            self._write(lambda connection, job: None)  # to learn of a cancellation
        if watch:
            watch(nudge(self._database, self._runner, self._job_id))

    def _write(self, change: Callable[[Connection, JobRow], None]) -> None:
        """Makes a change while this producer still owns the job, and moves the job on."""

        def attempt() -> list[Message]:
            with self._database.write() as connection:
                job = jobs.get(connection, self._job_id, lock=True)
                if job.state in (JobState.CANCELLED, JobState.PAUSED):
                    raise PressError(f"Job {job.id} was {job.state}.")
                if job.bookmark["owner"] != self._owner:
                    raise PressError(f"Job {job.id} was resumed by another producer.")
                change(connection, job)
                self._window = window(connection, self._runner.threads)
                return advance(connection, job.id, self._runner.threads)

        self._runner.send(patiently(attempt))

    def _fail(self, error: PressError) -> None:
        self._write(lambda connection, job: jobs.change(connection, job.id, state=JobState.FAILED))
        raise error
