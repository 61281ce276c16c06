"""Reads jobs, and begins the transactions in which they change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from pipeline.store import workers
from pipeline.store.batches import Batch, Batches, Message
from pipeline.store.database import Database, now
from pipeline.store.job_transaction import (
    JOB_COLUMNS,
    STALE_SECONDS,
    JobRow,
    JobState,
    JobTransaction,
    QuotaRow,
    insert_job,
    read_job,
    read_quotas,
)
from pipeline.store.schema import require_current
from pipeline.store.tables import jobs


class JobStatus(NamedTuple):
    """All that the store knows of how a job stands."""

    row: JobRow
    is_stalled: bool  # It is running, but nothing has worked on it lately.
    workers: int | None  # So many are alive. It is None for a local job.
    quotas: list[QuotaRow]
    failures: list[str]


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def adding(self, **values: object) -> Iterator[JobTransaction]:
        """Adds a job with the given columns. Nobody sees it until the block ends."""
        with self._database.write() as connection:
            yield insert_job(connection, **values)

    @contextmanager
    def changing(self, job_id: int) -> Iterator[JobTransaction]:
        with self._database.write() as connection:
            yield JobTransaction(connection, job_id)

    @contextmanager
    def committing(self, batch: Batch) -> Iterator[JobTransaction | None]:
        """Locks a claimed batch for its result. It yields None if the batch was taken away."""
        with self.changing(batch.job_id) as job:
            yield job if job.batches.renew(batch) else None

    def claim(self, message: Message, engine_version: int) -> Batch | None:
        """Takes a batch, unless it is taken or gone, or its job is not running on this engine."""
        query = select(jobs.c.action, jobs.c.settings).filter_by(
            id=message.job_id, state=JobState.RUNNING, engine_version=engine_version
        )
        with self._database.write() as connection:
            require_current(connection)
            job = connection.execute(query).first()
            return Batches(connection, message.job_id).claim(message, *job) if job else None

    def renew(self, batch: Batch) -> bool:
        """Extends a claimed batch's lease. Returns False if the batch was taken away."""
        with self.committing(batch) as job:
            return job is not None

    def state_and_answer(self, job_id: int, number: int) -> tuple[str | None, bytes]:
        """Gives the state of a batch, or None if it is gone, and its answer if it has one."""
        with self._database.read_routinely() as connection:
            return Batches(connection, job_id).state_and_answer(number)

    def get(self, job_id: int) -> JobRow:
        with self._database.read_routinely() as connection:
            return read_job(connection, job_id)

    def count_stored(self, job_id: int, level: str) -> int:
        """Counts the puzzles of one level that a generation job has stored."""
        with self._database.read_routinely() as connection:
            return sum(q.stored for q in read_quotas(connection, job_id) if q.level == level)

    def find(self, **values: object) -> list[JobRow]:
        """Lists the jobs whose columns have the given values, oldest first."""
        query = select(*JOB_COLUMNS).filter_by(**values).order_by(jobs.c.id)
        with self._database.read_routinely() as connection:
            return [JobRow(*row) for row in connection.execute(query)]

    def count_by_state(self) -> dict[str, int]:
        query = select(jobs.c.state, func.count()).group_by(jobs.c.state)
        with self._database.read_routinely() as connection:
            return dict.fromkeys(map(str, JobState), 0) | dict(connection.execute(query).all())

    def status(self, job_id: int) -> JobStatus:
        with self._database.read_routinely() as connection:
            return _status(connection, read_job(connection, job_id))

    def latest(self, limit: int, before: int | None = None, **values: object) -> list[JobStatus]:
        """Reports on the newest jobs whose columns have the given values, newest first."""
        query = select(*JOB_COLUMNS).filter_by(**values).order_by(jobs.c.id.desc()).limit(limit)
        query = query if before is None else query.where(jobs.c.id < before)
        with self._database.read_routinely() as connection:
            return [_status(connection, JobRow(*row)) for row in connection.execute(query).all()]


def _status(connection: Connection, job: JobRow) -> JobStatus:
    idle = select(now(connection) - jobs.c.touched_at).where(jobs.c.id == job.id)
    is_running = job.state == JobState.RUNNING
    return JobStatus(
        row=job,
        is_stalled=is_running and connection.execute(idle).scalar_one() > STALE_SECONDS,
        workers=len(workers.alive(connection)) if job.on_workers else None,
        quotas=read_quotas(connection, job.id),
        failures=Batches(connection, job.id).failures(),
    )
