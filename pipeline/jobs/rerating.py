"""Jobs that rate again the stored puzzles that an older rater graded."""

from itertools import groupby

from sqlalchemy import Connection

from pipeline.jobs.actions import Action, Commit
from pipeline.kinds import kind_named
from pipeline.stages.rate import rate
from pipeline.store import batches, jobs, ratings
from pipeline.store.batches import Batch, Message
from pipeline.store.connection import Database
from pipeline.store.jobs import JobRow

_BATCH = 1000


def plan(connection: Connection, job: JobRow, room: int) -> int:
    """A batch is a span of row numbers. The job's bookmark is the end of the last."""
    after, added = job.bookmark.get("after", 0), 0
    while added < room and (last := ratings.end_of_span(connection, after, _BATCH)):
        message = Message("rate", job.id, job.batch_count + added)
        batches.create(connection, message, {"after": after, "last": last})
        jobs.change(connection, job.id, bookmark=job.bookmark | {"after": last})
        after, added = last, added + 1
    return added


def run_rate(database: Database, batch: Batch) -> Commit:
    with database.read() as connection:
        stale = ratings.stale_in_span(connection, batch.notes["after"], batch.notes["last"])
    fresh = [
        puzzle
        for kind, group in groupby(stale, key=lambda puzzle: puzzle.kind)
        for puzzle in rate(kind_named(kind), list(group))
    ]

    def commit(connection: Connection) -> None:
        ratings.replace(connection, fresh)
        jobs.record_progress(connection, batch.job_id, len(fresh))
        batches.finish(connection, batch)

    return commit


RERATE = Action(plan=plan, stages={"rate": run_rate})
