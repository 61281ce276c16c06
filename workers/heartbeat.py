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
from pipeline.jobs.scheduling import advance
from pipeline.store import Store
from pipeline.store.job_transaction import JobState
from pipeline.store.workers import HEARTBEAT_SECONDS, WorkerRow
from workers.application import BROKER, DB, app, shared, store

log = logging.getLogger(__name__)

_stopping = threading.Event()


@signals.worker_init.connect
def check_servers(**_: Any) -> None:
    try:
        require_reachable(BROKER)
        Store.open(DB, create=True).close()
        if storage := shared():
            storage.require_reachable()
    except PressError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


@signals.worker_ready.connect
def start_beating(sender: Any, **_: Any) -> None:
    me = WorkerRow(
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


def _keep_beating(me: WorkerRow) -> None:
    while not _stopping.is_set():
        try:
            _beat(me)
        except Outage as outage:
            log.warning("%s. Waiting for it.", str(outage).rstrip("."))
        except PressError as error:
            log.error("Refusing work: %s", error)
        except Exception:
            log.exception("The heartbeat failed, and goes on.")
        _stopping.wait(HEARTBEAT_SECONDS)
    with suppress(Outage):
        store().workers.leave(me.name)


def _beat(me: WorkerRow) -> None:
    store().workers.beat(me)
    for row in store().jobs.find(state=JobState.RUNNING, on_workers=True):
        if row.engine_version != ENGINE_VERSION:
            _refuse(row.id, row.engine_version)
            continue
        with store().jobs.changing(row.id) as job:
            messages = advance(job, threads=None)
        publish(app, messages)


@cache
def _refuse(job_id: int, version: int) -> None:
    """Says so once for each job."""
    message = "Refused: the job needs engine version %s, and this worker has version %s."
    log.error(message, version, ENGINE_VERSION, extra={"job": job_id})
