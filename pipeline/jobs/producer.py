"""Starts jobs and sees them through."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Outage
from pipeline.jobs import steering
from pipeline.jobs.dispatch import advance
from pipeline.jobs.order import Order
from pipeline.jobs.patience import patiently
from pipeline.jobs.runners import Runner
from pipeline.model.levels import Level
from pipeline.model.records import Job
from pipeline.store import jobs, quotas, ratings
from pipeline.store.batches import Message
from pipeline.store.connection import Database
from pipeline.store.jobs import JobState
from pipeline.store.reports import STALLED, report

Watcher = Callable[[Job], None]

_LOOK_SECONDS = 0.4

log = logging.getLogger(__name__)


def start(
    connection: Connection, runner: Runner, action: str, settings: dict[str, Any], total: int | None
) -> int:
    job_id = jobs.create(
        connection,
        action,
        settings,
        total=total,
        on_workers=runner.threads is None,
        engine_version=ENGINE_VERSION,
    )
    runner.announce(job_id, action)
    return job_id


def start_generation(
    database: Database, runner: Runner, order: Order, counts: Mapping[Level, int]
) -> int:
    with database.write() as connection:
        return begin_generation(connection, runner, order, counts)


def begin_generation(
    connection: Connection, runner: Runner, order: Order, counts: Mapping[Level, int]
) -> int:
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
            messages = advance(connection, job_id, runner.threads)
        with database.read() as connection:
            return messages, report(connection, job_id)

    messages, job = patiently(look)
    runner.send(messages)
    return job


def see_through(database: Database, runner: Runner, job_id: int, watch: Watcher | None) -> Job:
    """Drives a job to its end."""
    with paused_on_interrupt(database, job_id):
        while True:
            job = nudge(database, runner, job_id)
            if watch:
                watch(job)
            if job.state not in (JobState.RUNNING, STALLED):
                return job
            runner.wait(_LOOK_SECONDS)


@contextmanager
def paused_on_interrupt(database: Database, job_id: int) -> Iterator[None]:
    """Ctrl-C, or output that can no longer be written, pauses the job. Finished batches stay."""
    try:
        yield
    except (KeyboardInterrupt, OSError):
        with suppress(Outage), database.write() as connection:
            steering.pause(connection, job_id)
            log.warning(
                "Job %s is paused. Go on with `sudoku-press jobs resume %s`.", job_id, job_id
            )
        raise
