"""A producer is the process that runs a job: it sends the messages and does what workers cannot."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, BinaryIO, TypeVar

from pipeline.errors import JobStopped, PressError, Terminated
from pipeline.jobs import lifecycle
from pipeline.jobs.actions import action_of
from pipeline.jobs.actions.action import Action, Settings
from pipeline.jobs.backend import Backend
from pipeline.jobs.reports import STALLED, as_job
from pipeline.jobs.retry import with_retries
from pipeline.jobs.scheduling import advance, window
from pipeline.model.records import Job, Volume
from pipeline.store.batches import Message
from pipeline.store.job_transaction import JobRow, JobState, JobTransaction

Watcher = Callable[[Job], None]
Result = TypeVar("Result")

_REPORT_SECONDS = 0.4

log = logging.getLogger(__name__)


class Producer:
    """It is given the row that `lifecycle.start` or `lifecycle.resume` returned, and is used once.

    `watch` is called with the job's progress, or with its children's. `output` takes the answers
    of a solve or rate job, and `on_volume` is called with each volume that a book job finishes.
    """

    def __init__(
        self,
        backend: Backend,
        job: JobRow,
        watch: Watcher | None = None,
        *,
        output: BinaryIO | None = None,
        on_volume: Callable[[Volume], None] | None = None,
    ) -> None:
        self.backend, self.store, self.job = backend, backend.store(), job
        self.watch, self.output, self.on_volume = watch, output, on_volume
        self.window = 1  # So many batches may be under way, as of the last change.
        self._runner = backend.runner(job)

    def run(self) -> Job:
        """Runs the job until it ends or is stopped, and reports on it.

        An error that is fit to show fails the job. Ctrl-C, or output that can no longer be
        written, pauses it. So does SIGTERM, unless the workers can finish the job alone. Each is
        then raised again.
        """
        try:
            return self._run()
        except JobStopped:
            with suppress(PressError):  # More may have been reserved since it was cancelled.
                action_of(self.job).abandon(
                    self.store, self.backend.storage_of(self.job), self.job.id
                )
            raise
        except (PressError, OSError) as error:
            self._stop_at(error)
            raise
        except KeyboardInterrupt as interrupt:
            goes_on = self.job.on_workers and action_of(self.job).can_detach(self.job)
            if not (goes_on and isinstance(interrupt, Terminated)):
                self._pause()
            raise

    def detach(self) -> Job:
        """Sends the first messages, and leaves the job to the workers."""
        with closing(self._runner):
            if self.job.state != JobState.RUNNING:
                return self._status()
            self._prepare()
            self._runner.warn_of_obstacles()
            return self.report()

    # The rest is for actions.

    def report(self) -> Job:
        """Sends whatever messages are due, and shows the job to its watcher as it then stands."""

        def attempt() -> list[Message]:
            with self.store.jobs.changing(self.job.id) as job:
                return advance(job, self._runner.threads)

        self._runner.send(with_retries(attempt))
        job = self._status()
        if self.watch:
            self.watch(job)
        return job

    def wait(self, seconds: float) -> None:
        """Lets the batches be worked on for so long at most."""
        self._runner.wait(seconds)

    def wait_for_end(self) -> None:
        while self.report().state in (JobState.RUNNING, STALLED):
            self.wait(_REPORT_SECONDS)

    def change(self, write: Callable[[JobTransaction], Result]) -> Result:
        """Makes a change if this producer still owns the job, and then moves the job on.

        An outage is waited out, so `write` may be called again after it has taken effect.
        """

        def attempt() -> tuple[Result, list[Message]]:
            with self.store.jobs.changing(self.job.id) as job:
                self.require_owner_of(job)
                result = write(job)
                self.window = window(job, self._runner.threads)
                return result, advance(job, self._runner.threads)

        result, messages = with_retries(attempt)
        self._runner.send(messages)
        return result

    def require_ownership(self) -> None:
        """Raises `JobStopped` if the job was paused, cancelled or resumed by someone else."""
        self.change(lambda job: None)

    def require_owner_of(self, job: JobTransaction) -> JobRow:
        """Does the same within a transaction, and returns the job's row."""
        return self._owned(job.lock())

    def look(self) -> JobRow:
        """Reads the job's row, which costs the database much less than `report` does.

        It raises `JobStopped` as `require_ownership` does.
        """
        return self._owned(with_retries(lambda: self.store.jobs.get(self.job.id)))

    def run_child(self, action: Action[Settings, Any], settings: Settings, checkpoint: Any) -> Job:
        """Orders another job on this one's behalf, and runs it to its end.

        This job's checkpoint is saved together with the order.
        """
        earlier = self.change(lambda job: len(job.children()))

        def start(job: JobTransaction) -> JobRow:
            job.record_progress()
            job.save_checkpoint(checkpoint)
            if started := job.children()[earlier:]:
                return started[0].lock()  # The commit went through just before an outage.
            return lifecycle.start_child(self.backend, job, action, settings)

        return self.wait_for_child(self.change(start))

    def finish_children(self) -> list[Job]:
        """Runs to their end the jobs that this one ordered before it stopped."""
        return list(map(self.wait_for_child, self.resume_children()))

    def resume_children(self) -> list[JobRow]:
        resume = partial(lifecycle.resume_child, self.backend, self.job)
        return self.change(lambda job: list(map(resume, job.children())))

    def wait_for_child(self, child: JobRow) -> Job:
        ended = Producer(self.backend, child, self.watch)._run()
        self.require_ownership()  # The child may have ended only because this job was stopped.
        return ended

    def _owned(self, row: JobRow) -> JobRow:
        if row.state in (JobState.CANCELLED, JobState.PAUSED):
            raise JobStopped(f"Job {row.id} was {row.state}.")
        if row.owner != self.job.owner:
            raise JobStopped(f"Job {row.id} was resumed by another producer.")
        return row

    def _run(self) -> Job:
        with closing(self._runner):
            if self.job.state == JobState.RUNNING:
                self._prepare()
                action_of(self.job).run(self)
        return self._status()

    def _status(self) -> Job:
        return as_job(with_retries(lambda: self.store.jobs.status(self.job.id)))

    def _prepare(self) -> None:
        if self.job.on_workers:
            log.warning("Job %s goes to the workers.", self.job.id)
        action_of(self.job).prepare(self)

    def _stop_at(self, error: PressError | OSError) -> None:
        """If the job was cancelled or has changed hands, that is the real cause, and is raised."""
        row = self.job
        with suppress(PressError):
            row = self.store.jobs.get(row.id)
            if isinstance(error, PressError):
                lifecycle.fail(self.store, self.job, str(error))
            else:
                self._pause()
        if row.owner != self.job.owner or row.state == JobState.CANCELLED:
            self._owned(row)

    def _pause(self) -> None:
        with suppress(PressError):
            if lifecycle.pause_own(self.store, self.job):
                message = "Job %s is paused. Go on with `sudoku-press jobs resume %s`."
                log.warning(message, self.job.id, self.job.id)
