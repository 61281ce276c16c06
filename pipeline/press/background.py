"""Starts and resumes jobs without waiting for them, for the desk. A supervisor runs them."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.errors import PressError
from pipeline.jobs import lifecycle
from pipeline.jobs.actions import action_of
from pipeline.jobs.actions.book import BOOK
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.backend import Backend
from pipeline.jobs.reports import STALLED, as_job
from pipeline.jobs.supervisor import Supervisor
from pipeline.model.records import Job, Volume
from pipeline.press.books import BookSpec, book_settings
from pipeline.press.starting import start_book
from pipeline.stages.order import Order
from pipeline.store.job_transaction import JobRow, JobState
from pipeline.store.jobs import JobStatus

WAITING = "waiting"  # A job is shown so while it waits for its turn to have a process.


class BackgroundJobs:
    def __init__(self, backend: Backend, books: Path) -> None:
        self._backend, self._store, self._books = backend, backend.store(create=True), books
        self._supervisor = Supervisor(backend)

    def open(self) -> None:
        """Starts running jobs, including those that an earlier desk left unfinished."""
        self._supervisor.start()

    def close(self) -> None:
        self._supervisor.stop()

    def generate(self, levels: Mapping[str, int], **options: Any) -> Job:
        """Takes the options of `Press.generate`."""
        order = Order.of(levels, **options)
        return self._started(lifecycle.start(self._backend, GENERATE, order, supervised=True))

    def book(self, spec: BookSpec, replace: bool) -> Job:
        out = self._books.absolute() / secrets.token_hex(8)
        settings = book_settings(
            self._backend, spec, str(out), replace=replace, overwrite=False, downloadable=True
        )
        return self._started(start_book(self._backend, settings, supervised=True))

    def pause(self, job_id: int) -> Job:
        lifecycle.pause(self._store, job_id)
        return self.job(job_id)

    def cancel(self, job_id: int) -> Job:
        lifecycle.cancel(self._backend, job_id)
        return self.job(job_id)

    def resume(self, job_id: int) -> Job:
        """A job that is already being worked on is left with whoever is doing so."""
        if not self.can_resume(job_id):
            raise PressError(
                f"Job {job_id} reads a pipe or prints its answers: "
                f"use `sudoku-press jobs resume {job_id}`."
            )
        if (job := self.job(job_id)).state in (JobState.RUNNING, WAITING):
            return job
        self._supervisor.end(job_id)
        return self._started(lifecycle.resume(self._backend, job_id, supervised=True))

    def can_resume(self, job_id: int) -> bool:
        job = self._store.jobs.get(job_id)
        return action_of(job).can_run_unattended(job)

    def job(self, job_id: int) -> Job:
        return self._shown(self._store.jobs.status(job_id))

    def latest(self, limit: int) -> list[Job]:
        return list(map(self._shown, self._store.jobs.latest(limit)))

    def running(self) -> list[Job]:
        """Lists the latest jobs that are running, waiting or stalled, oldest first."""
        found = self._store.jobs.latest(2 * lifecycle.MOST_SUPERVISED, state=JobState.RUNNING)
        return list(map(self._shown, reversed(found)))

    def latest_child(self, job_id: int) -> Job | None:
        """Finds the last job that a book ordered for the puzzles that the stock lacked."""
        return next(map(self._shown, self._store.jobs.latest(1, parent_id=job_id)), None)

    def volumes(self, job_id: int) -> list[Volume]:
        """Lists the volumes that a job has finished, if it builds a book in a desk's folder."""
        job = self._store.jobs.get(job_id)
        action = action_of(job)
        return (
            action.volumes(job)
            if job.action == BOOK.name and action.settings(job).downloadable
            else []
        )

    def _started(self, job: JobRow) -> Job:
        self._supervisor.reconcile()
        return self.job(job.id)

    def _shown(self, status: JobStatus) -> Job:
        job = as_job(status)
        is_waiting = job.state in (JobState.RUNNING, STALLED) and job.id in self._supervisor.waiting
        return replace(job, state=WAITING) if is_waiting else job
