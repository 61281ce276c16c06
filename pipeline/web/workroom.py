"""Starts, steers and reports the jobs that are ordered at the desk.

Each runs in a process of its own, so that none slows a page. SQL says which are unfinished, so a
desk that starts again takes them up again.
"""

from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from pipeline.api import book_jobs, books
from pipeline.api.site import Site
from pipeline.errors import Busy, NotFound, PressError
from pipeline.jobs import producer, steering
from pipeline.jobs.order import Order
from pipeline.model.records import Job, Volume
from pipeline.store import jobs, reports
from pipeline.store.jobs import JobRow, JobState
from pipeline.web.asks import BookFile, BookOrder, Ordered
from pipeline.web.limits import MOST_OPEN_JOBS
from pipeline.web.processes import Processes

WAITING = "waiting"  # for its turn
RESUMABLE = ("generate", "book", "rerate")  # the others read a file or a pipe


class Workroom:
    def __init__(self, site: Site, shelf: Path) -> None:
        self._site, self._database, self._shelf = site, site.database(), shelf
        self._processes = Processes(site)

    def open(self) -> None:
        self._processes.start()

    def close(self) -> None:
        self._processes.stop()

    def order(self, ask: Ordered) -> Job:
        order = Order.of(**ask.model_dump(exclude={"levels"}))
        counts = order.checked_counts(ask.levels)
        with self._site.runner() as runner, self._database.write() as connection:
            job_id = producer.begin_generation(connection, runner, order, counts)
            _adopt(connection, job_id)
        return self._started(job_id)

    def build(self, ask: BookOrder) -> Job:
        books.require_buildable(ask)
        with self._database.write() as connection:
            job_id = book_jobs.begin(connection, ask, self._shelf, ask.replace)
            _adopt(connection, job_id)
        return self._started(job_id)

    def pause(self, job_id: int) -> Job:
        with self._database.write() as connection:
            steering.pause(connection, job_id)
        return self.job(job_id)

    def cancel(self, job_id: int) -> Job:
        with self._database.write() as connection:
            steering.cancel(connection, job_id)
        return self.job(job_id)

    def resume(self, job_id: int) -> Job:
        """Here even a cancelled job goes on, to what it still lacks."""
        job = self.job(job_id)
        if job.action not in RESUMABLE:
            raise PressError(
                f"Job {job_id} reads an input: use `sudoku-press jobs resume {job_id}`."
            )
        if job.state in (JobState.RUNNING, WAITING, JobState.DONE, JobState.SHORT):
            return job
        self._processes.end(job_id)
        with self._database.write() as connection:
            steering.revive(connection, job_id)
            steering.reopen(connection, job_id, on_workers=bool(self._site.broker))
            _adopt(connection, job_id)
        return self._started(job_id)

    def job(self, job_id: int) -> Job:
        with self._database.read() as connection:
            return self._as_seen(reports.report(connection, job_id))

    def latest(self, limit: int) -> list[Job]:
        with self._database.read() as connection:
            return list(map(self._as_seen, reports.latest(connection, limit)))

    def unfinished(self) -> list[Job]:
        with self._database.read() as connection:
            rows = jobs.running(connection)[-2 * MOST_OPEN_JOBS :]
            return [self._as_seen(reports.report(connection, row.id)) for row in rows]

    def row(self, job_id: int) -> JobRow:
        with self._database.read() as connection:
            return jobs.get(connection, job_id)

    def volumes(self, job_id: int) -> list[Volume]:
        return book_jobs.volumes_of(self.row(job_id))

    def file(self, job_id: int, number: int, name: BookFile) -> Path:
        for volume in self.volumes(job_id):
            if volume.volume == number and (path := Path(volume.folder, name)).is_file():
                return path
        raise NotFound(f"Job {job_id} has no such file.")

    def _started(self, job_id: int) -> Job:
        self._processes.look()
        return self.job(job_id)

    def _as_seen(self, job: Job) -> Job:
        is_waiting = (
            job.state in (JobState.RUNNING, reports.STALLED) and job.id in self._processes.waiting
        )
        return replace(job, state=WAITING) if is_waiting else job


def _adopt(connection: Connection, job_id: int) -> None:
    steering.set_keeper(connection, job_id, at_desk=True)
    if len(jobs.running_at_desk(connection)) > MOST_OPEN_JOBS:
        raise Busy(f"{MOST_OPEN_JOBS} jobs are under way already. Wait for one, or cancel it.")
