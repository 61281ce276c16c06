"""Starts jobs and sees them through."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.engine.levels import Level
from pipeline.errors import Outage
from pipeline.jobs.dispatch import advance
from pipeline.jobs.order import Order
from pipeline.jobs.patience import patiently
from pipeline.jobs.runners import Runner
from pipeline.records import Job
from pipeline.store import batches, jobs, quotas, ratings
from pipeline.store.batches import Message
from pipeline.store.connection import Database
from pipeline.store.jobs import JobState
from pipeline.store.reports import report

Watcher = Callable[[Job], None]

_LOOK_SECONDS = 0.25


def start(
    connection: Connection, runner: Runner, action: str, settings: dict[str, Any], total: int | None
) -> int:
    return jobs.create(
        connection,
        action,
        settings,
        total=total,
        on_workers=runner.threads is None,
        engine_version=ENGINE_VERSION,
    )


def start_generation(
    database: Database, runner: Runner, order: Order, counts: Mapping[Level, int]
) -> int:
    with database.write() as connection:
        job_id = start(connection, runner, "generate", order.as_settings(), sum(counts.values()))
        quotas.create(connection, job_id, counts)
    return job_id


def start_rerating(database: Database, runner: Runner) -> int:
    with database.write() as connection:
        return start(connection, runner, "rerate", {}, ratings.count_stale(connection))


def nudge(database: Database, runner: Runner, job_id: int) -> Job:
    """Sends whatever is due, and reports the job as it then stands."""

    def look() -> tuple[list[Message], Job]:
        with database.write() as connection:
            return advance(connection, job_id, runner.threads), report(connection, job_id)

    messages, job = patiently(look)
    runner.send(messages)
    return job


def see_through(database: Database, runner: Runner, job_id: int, watch: Watcher | None) -> Job:
    """Drives a job to its end. An interrupt pauses it, and finished batches stay stored."""
    try:
        while True:
            job = nudge(database, runner, job_id)
            if watch:
                watch(job)
            if job.state != JobState.RUNNING:
                return job
            runner.wait(_LOOK_SECONDS)
    except KeyboardInterrupt:
        with suppress(Outage):
            pause(database, job_id)
        raise


def pause(database: Database, job_id: int) -> None:
    with database.write() as connection:
        if jobs.get(connection, job_id, lock=True).state == JobState.RUNNING:
            jobs.change(connection, job_id, state=JobState.PAUSED)
            batches.reset(connection, job_id)
