"""Starts and resumes jobs without waiting for them, for the desk. A supervisor runs them."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.errors import NotFound, PressError, file_errors
from pipeline.formats.delivery import spool_for
from pipeline.jobs import lifecycle
from pipeline.jobs.actions import action_of
from pipeline.jobs.actions.action import Action, Settings
from pipeline.jobs.actions.answer import RATE, SOLVE, AnswerSettings
from pipeline.jobs.actions.feed import FEED
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.actions.import_ import IMPORT, import_settings
from pipeline.jobs.backend import Backend
from pipeline.jobs.reports import STALLED, as_job
from pipeline.jobs.supervisor import Supervisor
from pipeline.model.records import Job
from pipeline.press.books import BookSpec, FeedSpec, book_settings, feed_settings
from pipeline.press.downloads import REPORT
from pipeline.press.starting import start_book
from pipeline.stages.order import Order
from pipeline.store.job_transaction import JobRow, JobState
from pipeline.store.jobs import JobStatus

WAITING = "waiting"  # A job is shown so while it waits for its turn to have a process.


class BackgroundJobs:
    """Each job that writes files gets a new folder within `folder`."""

    def __init__(self, backend: Backend, folder: Path) -> None:
        self._backend, self._store, self._folder = backend, backend.store(create=True), folder
        self._supervisor = Supervisor(backend)

    def open(self) -> None:
        """Starts running jobs, including those that an earlier desk left unfinished."""
        self._supervisor.start()

    def close(self) -> None:
        self._supervisor.stop()

    def generate(self, levels: Mapping[str, int], **options: Any) -> Job:
        """Takes the options of `Press.generate`."""
        return self._start(GENERATE, Order.of(levels, **options))

    def book(self, spec: BookSpec, replacing: bool, supersedes: Sequence[str] = ()) -> Job:
        out = str(self._new_folder())
        settings = book_settings(
            self._backend, spec, out, replace=replacing, overwrite=False, downloadable=True
        )
        settings = replace(settings, supersedes=list(supersedes))
        with file_errors():
            return self._started(start_book(self._backend, settings, supervised=True))

    def feed(self, spec: FeedSpec) -> Job:
        folder = self._new_folder()
        settings = feed_settings(self._backend, spec, str(folder), overwrite=False)
        return self._start(FEED, replace(settings, downloadable=True), folder)

    def import_(self, file: Path, kind: str | None, tag: str | None, published: str | None) -> Job:
        folder = self._new_folder()
        settings = import_settings([str(file)], kind, tag, published, str(folder / REPORT))
        return self._start(IMPORT, replace(settings, names=[file.name], folder=str(folder)), folder)

    def answer(self, name: str, file: Path, kind: str | None) -> Job:
        """Solves or rates the puzzles of a file."""
        action, folder = SOLVE if name == SOLVE.name else RATE, self._new_folder()
        settings = AnswerSettings.of(
            [str(file)], kind, action.batch_size("native"), format="csv", out=str(folder / REPORT)
        )
        own: dict[str, Any] = {"names": [file.name], "folder": str(folder)}
        return self._start(
            action, replace(settings, spool=spool_for(settings.output), **own), folder
        )

    def pause(self, job_id: int) -> Job:
        lifecycle.pause(self._store, job_id)
        return self.job(job_id)

    def cancel(self, job_id: int) -> Job:
        lifecycle.cancel(self._backend, self._with_parent(job_id))
        return self.job(job_id)

    def resume(self, job_id: int) -> Job:
        """A job that is already being worked on is left with whoever is doing so."""
        if not self.can_resume(job_id):
            raise PressError(
                f"Job {job_id} reads a pipe or prints its answers: "
                f"use `sudoku-press jobs resume {job_id}`."
            )
        top = self._with_parent(job_id)
        if self.job(top).state not in (JobState.RUNNING, WAITING):
            self._supervisor.end(top)
            self._started(lifecycle.resume(self._backend, top, supervised=True))
        return self.job(job_id)

    def can_resume(self, job_id: int) -> bool:
        job = self._store.jobs.get(job_id)
        return action_of(job).can_run_unattended(job)

    def job(self, job_id: int) -> Job:
        return self._shown(self._store.jobs.status(job_id))

    def asked_of(self, job_id: int) -> tuple[dict[str, Any], bool, str | None]:
        """Gives a job's spec, whether it was to replace a series, and the edition it corrects."""
        if "spec" not in (settings := self._store.jobs.get(job_id).settings):
            raise NotFound(f"Job {job_id} builds no book and no feed.")
        return (
            settings["spec"],
            settings["replace"],
            next(iter(settings.get("supersedes", [])), None),
        )

    def latest(self, limit: int, before: int | None = None, *, children: bool = True) -> list[Job]:
        """Lists jobs, newest first, from below the id `before`."""
        which = {} if children else {"parent_id": None}
        return list(map(self._shown, self._store.jobs.latest(limit, before, **which)))

    def running(self) -> list[Job]:
        """Lists the latest jobs that are running, waiting or stalled, oldest first."""
        found = self._store.jobs.latest(2 * lifecycle.MOST_SUPERVISED, state=JobState.RUNNING)
        return list(map(self._shown, reversed(found)))

    def unfinished(self) -> list[Job]:
        """Lists the running jobs and then the paused ones, without the jobs that they ordered."""
        most = lifecycle.MOST_SUPERVISED
        paused = self._store.jobs.latest(most, state=JobState.PAUSED, parent_id=None)
        return [*(job for job in self.running() if not job.parent), *map(self._shown, paused)]

    def children(self, job_id: int) -> list[Job]:
        """Lists the jobs that a book or a feed ordered for the puzzles that the stock lacked."""
        found = self._store.jobs.latest(lifecycle.MOST_SUPERVISED, parent_id=job_id)
        return list(map(self._shown, reversed(found)))

    def _with_parent(self, job_id: int) -> int:
        """An unfinished job is part of the one that ordered it, and goes on or ends with that."""
        job = self._store.jobs.get(job_id)
        if not job.parent_id or job.state in lifecycle.FINISHED:
            return job_id
        is_over = self._store.jobs.get(job.parent_id).state in lifecycle.FINISHED
        return job_id if is_over else job.parent_id

    def _new_folder(self) -> Path:
        return self._folder / secrets.token_hex(8)

    def _start(
        self, action: Action[Settings, Any], settings: Settings, folder: Path | None = None
    ) -> Job:
        with file_errors():
            if folder:
                folder.mkdir(parents=True)
            return self._started(lifecycle.start(self._backend, action, settings, supervised=True))

    def _started(self, job: JobRow) -> Job:
        self._supervisor.reconcile()
        return self.job(job.id)

    def _shown(self, status: JobStatus) -> Job:
        job = as_job(status)
        is_waiting = job.state in (JobState.RUNNING, STALLED) and job.id in self._supervisor.waiting
        return replace(job, state=WAITING) if is_waiting else job
