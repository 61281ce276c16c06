"""Says in SQL that this worker is alive, and keeps jobs moving whether or not a producer is."""

import logging
import os
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import Any

from celery import signals

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Outage, PressError
from pipeline.jobs.broker import publish, require_reachable
from pipeline.jobs.dispatch import advance
from pipeline.store import jobs, workers
from pipeline.store.connection import evict_frozen
from pipeline.store.schema import open_database, require_current
from workers.application import BROKER, DB, app, database

log = logging.getLogger(__name__)

_stopping = threading.Event()


@signals.worker_init.connect
def check_servers(**_: Any) -> None:
    try:
        require_reachable(BROKER)
        open_database(DB, create=True).close()
    except PressError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


@signals.worker_ready.connect
def start_beating(sender: Any, **_: Any) -> None:
    me = workers.Worker(
        name=f"{sender.hostname}:{os.getpid()}",
        queues=",".join(app.amqp.queues.consume_from),
        slots=sender.controller.concurrency,
        engine_version=ENGINE_VERSION,
    )
    log.info("Listening on %s with %s processes.", me.queues, me.slots)
    threading.Thread(target=_keep_beating, args=[me], daemon=True).start()


@signals.worker_shutting_down.connect
def stop_beating(**_: Any) -> None:
    _stopping.set()


def _keep_beating(me: workers.Worker) -> None:
    while not _stopping.is_set():
        try:
            _beat(me)
        except Outage as outage:
            log.warning("%s. Waiting for it.", str(outage).rstrip("."))
        except PressError as error:
            log.error("Refusing work: %s", error)
        except Exception:
            log.exception("The heartbeat failed, and goes on.")
        _stopping.wait(workers.HEARTBEAT_SECONDS)
    with suppress(Outage), database().write() as connection:
        workers.leave(connection, me.name)


def _beat(me: workers.Worker) -> None:
    with database().write() as connection:
        require_current(connection)
        workers.beat(connection, me)
        evict_frozen(connection)
        running = jobs.running_on_workers(connection)
    for job_id, version in running.items():
        if version != ENGINE_VERSION:
            _refuse(job_id, version)
            continue
        with database().write() as connection:
            messages = advance(connection, job_id, threads=None)
        publish(app, messages)


@cache
def _refuse(job_id: int, version: int) -> None:
    """Says so once for each job."""
    message = "Refused: the job needs engine version %s, and this worker has version %s."
    log.error(message, version, ENGINE_VERSION, extra={"job": job_id})
