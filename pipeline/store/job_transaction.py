"""One job's row and quotas, and all that can be changed in one transaction together with them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, bindparam, case, func, insert, select, text, update

from pipeline.errors import NotFound
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.model.rows import Row
from pipeline.store import puzzles, ratings, workers
from pipeline.store.batches import LEASE_SECONDS, Batches
from pipeline.store.bitmaps import upkeep
from pipeline.store.database import now
from pipeline.store.ledger import Ledger
from pipeline.store.pending import PendingEntries
from pipeline.store.tables import jobs, quotas

# A job that nothing has touched for this long is not being worked on.
STALE_SECONDS = 30


class JobState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    DONE = "done"
    SHORT = "short"  # A level ran out of budget.
    FAILED = "failed"  # It met an error, or one of its batches was set aside.
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class JobRow:
    id: int
    action: str
    state: str
    on_workers: bool
    engine_version: int
    # The store keeps these two as JSON. Only the job's action knows their types.
    settings: dict[str, Any]
    checkpoint: dict[str, Any]
    batch_count: int  # So many batches have been made, which is also the number of the next.
    done: int
    total: int | None
    seconds: float
    error: str | None
    owner: str | None  # This token is drawn whenever the job is started or resumed.
    parent_id: int | None  # It is set on a job that another one ordered.
    supervised: bool  # It is true if a desk keeps a process running for the job.


@dataclass
class QuotaRow:
    """How many puzzles of one level a generation job wants, has planned and has stored."""

    level: str
    wanted: int
    planned: int = 0
    stored: int = 0
    tried: int = 0
    tried_in_vain: int = 0  # The last batch to report tried so many since it found a puzzle.
    gave_up: bool = False


JOB_COLUMNS = [jobs.c[field.name] for field in fields(JobRow)]

# These are built once, since building one takes longer than running it.
_JOB = select(*JOB_COLUMNS).where(jobs.c.id == bindparam("job"))
# This is FOR NO KEY UPDATE, which lets others add rows that refer to the job.
_LOCKED_JOB = _JOB.with_for_update(key_share=True)
_QUOTA_COLUMNS = [quotas.c[field.name] for field in fields(QuotaRow)]
_QUOTAS = select(*_QUOTA_COLUMNS).where(quotas.c.job_id == bindparam("job"))
_TAKE_TURN = text("SELECT pg_advisory_xact_lock('jobs'::regclass::oid::int, :job)")


def _is_id(number: int) -> bool:
    return 0 < number < 2**31


def read_job(connection: Connection, job_id: int, *, lock: bool = False) -> JobRow:
    query = _LOCKED_JOB if lock else _JOB
    row = connection.execute(query, {"job": job_id}).first() if _is_id(job_id) else None
    if row is None:
        raise NotFound(f"There is no job {job_id}.")
    return JobRow(*row)


def read_quotas(connection: Connection, job_id: int) -> list[QuotaRow]:
    """Reads a job's quotas, easiest level first."""
    rows = [QuotaRow(*row) for row in connection.execute(_QUOTAS, {"job": job_id})]
    return sorted(rows, key=lambda row: list(Level).index(Level(row.level)))


def insert_job(connection: Connection, **values: object) -> "JobTransaction":
    """Adds a running job that has done nothing yet."""
    fresh = {"state": JobState.RUNNING, "checkpoint": {}, "batch_count": 0, "done": 0, "seconds": 0}
    change = insert(jobs).values(
        **fresh, **values, created_at=now(connection), touched_at=now(connection)
    )
    return JobTransaction(connection, connection.execute(change.returning(jobs.c.id)).scalar_one())


class JobTransaction:
    """The job is locked when its row is first read or changed, and stays locked to the end.

    Puzzles and the ledger must be written before that, so that several batches of one job can
    store their puzzles at the same time.
    """

    def __init__(self, connection: Connection, job_id: int) -> None:
        self.id, self._connection = job_id, connection
        self.batches = Batches(connection, job_id)
        self._row: JobRow | None = None

    def lock(self) -> JobRow:
        """Locks the job if that has not been done yet, and returns its row as it now stands."""
        self._wait_in_line()
        self._row = self._row or read_job(self._connection, self.id, lock=True)
        return self._row

    def change(self, **values: object) -> None:
        """Only what has changed is read back if the row is at hand, since settings may be long."""
        self._wait_in_line()
        wanted = [c for c in JOB_COLUMNS if self._row is None or c.name in {"id", *values}]
        change = update(jobs).where(jobs.c.id == self.id).values(**values)
        found = self._connection.execute(change.returning(*wanted)).one()._asdict()
        self._row = replace(self._row, **found) if self._row else JobRow(**found)

    def save_checkpoint(self, checkpoint: Any) -> None:
        self.change(checkpoint=asdict(checkpoint))

    def restart_clock(self) -> None:
        """Makes sure that the time for which the job lay idle is not counted."""
        self.change(touched_at=now(self._connection))

    def record_progress(self, done: int = 0) -> None:
        """Counts finished work, and the time since the last unless the job lay idle."""
        gap = now(self._connection) - jobs.c.touched_at
        self.change(
            done=jobs.c.done + done,
            seconds=jobs.c.seconds + case((gap < STALE_SECONDS, gap), else_=0),
            touched_at=now(self._connection),
        )

    def quotas(self) -> list[QuotaRow]:
        self.lock()
        return read_quotas(self._connection, self.id)

    def add_quotas(self, rows: Sequence[QuotaRow]) -> None:
        self._connection.execute(insert(quotas), [vars(row) | {"job_id": self.id} for row in rows])

    def save_quota(self, quota: QuotaRow) -> None:
        change = update(quotas).filter_by(job_id=self.id, level=quota.level)
        self._connection.execute(change.values(vars(quota)))

    def children(self) -> list["JobTransaction"]:
        """Gives the jobs that this one ordered, within the same transaction."""
        self.lock()
        ids = select(jobs.c.id).filter_by(parent_id=self.id).order_by(jobs.c.id)
        return [JobTransaction(self._connection, n) for n in self._connection.scalars(ids).all()]

    def add_child(self, **values: object) -> "JobTransaction":
        return insert_job(self._connection, parent_id=self.id, **values)

    def count_supervised(self) -> int:
        """Counts the running jobs that desks look after, this one included."""
        query = select(func.count()).where(jobs.c.supervised, jobs.c.state == JobState.RUNNING)
        return self._connection.execute(query).scalar_one()

    def count_worker_slots(self) -> int:
        return sum(worker.slots for worker in self._alive)

    def served_queues(self) -> set[str]:
        """Names the queues on which a live worker of the job's engine version listens."""
        usable = (w for w in self._alive if w.engine_version == self.lock().engine_version)
        return {queue for worker in usable for queue in worker.queues.split(",")}

    def has_lost_parent(self) -> bool:
        """Tells whether the workers do the job for a producer that has since gone silent."""
        if (row := self.lock()).parent_id is None or not row.on_workers:
            return False
        waiting = {"id": row.parent_id, "owner": row.owner, "on_workers": False}
        is_silent = jobs.c.touched_at < now(self._connection) - LEASE_SECONDS
        query = select(jobs.c.id).filter_by(**waiting).where(is_silent)
        return self._connection.scalar(query) is not None

    def add_puzzles(
        self, rows: Sequence[Row], sources: Mapping[str, str] | None = None, tag: str | None = None
    ) -> set[str]:
        """Stores the puzzles that are new as this job's, and returns their ids.

        `sources` gives the file that each came from, by its id.
        """
        new_ids = puzzles.add(self._connection, rows, self.id, sources, tag)
        upkeep.keep_up(self._connection)
        return new_ids

    def sum_up_stock_changes(self) -> None:
        puzzles.sum_up_changes(self._connection)
        upkeep.keep_up(self._connection)

    def count_stale_ratings(self) -> int:
        return ratings.count_stale(self._connection)

    def end_of_stale_span(self, after: int, size: int) -> int | None:
        return ratings.end_of_span(self._connection, after, size)

    def replace_ratings(self, rated: Sequence[Puzzle]) -> None:
        ratings.replace(self._connection, rated)
        upkeep.keep_up(self._connection)

    def ledger(self) -> Ledger:
        return Ledger.locked(self._connection)

    def pending_entries(self) -> PendingEntries:
        return PendingEntries(self._connection, self.id)

    @cached_property
    def _alive(self) -> list[workers.WorkerRow]:
        return workers.alive(self._connection)

    def _wait_in_line(self) -> None:
        """PostgreSQL wakes all who wait for a row at each change, but only the next for this lock.

        With 64 workers on one job, that more than halves its CPU time.
        """
        if self._row is None and self._connection.dialect.name == "postgresql" and _is_id(self.id):
            self._connection.execute(_TAKE_TURN, {"job": self.id})
