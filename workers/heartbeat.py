"""Says in SQL that this worker is alive, and keeps jobs moving whether or not a producer is."""

import logging
import os
import threading
from contextlib import suppress
from typing import Any

from celery import signals

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Outage, PressError
from pipeline.jobs.broker import publish, require_reachable
from pipeline.jobs.dispatch import advance
from pipeline.store import jobs, workers
from pipeline.store.schema import open_database
from workers.application import BROKER, DB, app, database

log = logging.getLogger(__name__)

_stopping = threading.Event()


@signals.worker_init.connect
def check_servers(**_: Any) -> None:
    try:
        require_reachable(BROKER)
        open_database(DB, create=True).close()
    except PressError as error:
        log.error("%s", error)
        raise SystemExit(2) from None


@signals.worker_ready.connect
def start_beating(sender: Any, **_: Any) -> None:
    me = workers.Worker(
        name=f"{sender.hostname}:{os.getpid()}",
        queues=",".join(app.amqp.queues.consume_from),
        slots=sender.controller.concurrency,
        engine_version=ENGINE_VERSION,
    )
    threading.Thread(target=_keep_beating, args=[me], daemon=True).start()


@signals.worker_shutting_down.connect
def stop_beating(**_: Any) -> None:
    _stopping.set()


def _keep_beating(me: workers.Worker) -> None:
    while not _stopping.is_set():
        try:
            _beat(me)
        except PressError as error:
            log.warning("%s", error)
        _stopping.wait(workers.HEARTBEAT_SECONDS)
    with suppress(Outage), database().write() as connection:
        workers.leave(connection, me.name)


def _beat(me: workers.Worker) -> None:
    with database().write() as connection:
        workers.beat(connection, me)
        running = jobs.running_on_workers(connection, ENGINE_VERSION)
    for job_id in running:
        with database().write() as connection:
            messages = advance(connection, job_id, threads=None)
        publish(app, messages)
