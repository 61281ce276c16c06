"""Runs one stage of one batch. Local threads and Celery tasks both come here."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Outage
from pipeline.jobs.actions import Commit
from pipeline.jobs.dispatch import ACTIONS, advance
from pipeline.jobs.patience import patiently
from pipeline.store import batches
from pipeline.store.batches import Batch, Message
from pipeline.store.connection import Database
from pipeline.store.schema import require_current

log = logging.getLogger(__name__)


def work_on(database: Database, message: Message, threads: int | None) -> list[Message]:
    """Claims, works and commits. Returns the messages that follow from it."""

    def claim() -> Batch | None:
        with database.write() as connection:
            require_current(connection)
            return batches.claim(connection, message, ENGINE_VERSION)

    batch = patiently(claim)
    if batch is None:
        return []

    def conclude(commit: Commit) -> list[Message]:
        with database.write() as connection:
            if not batches.renew(connection, batch):
                return []
            commit(connection)
            return advance(connection, batch.job_id, threads)

    started = time.monotonic()
    about = {"job": batch.job_id, "batch": batch.number, "stage": batch.stage}
    try:
        with _lease_kept(database, batch):
            stage = ACTIONS[batch.action].stages[batch.stage]
            commit = patiently(lambda: stage(database, batch))
        messages = patiently(lambda: conclude(commit))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:500]
        log.warning("Job %s, batch %s failed: %s", batch.job_id, batch.number, cause, extra=about)

        def note_failure(connection: Connection) -> None:
            batches.retry(connection, batch, cause)

        return patiently(lambda: conclude(note_failure))
    log.info("stage finished", extra=about | {"seconds": round(time.monotonic() - started, 3)})
    return messages


@contextmanager
def _lease_kept(database: Database, batch: Batch) -> Iterator[None]:
    """Renews the lease from within this process, so that it lapses if the process freezes."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(batches.LEASE_SECONDS / 3):
            with suppress(Outage), database.write() as connection:
                batches.renew(connection, batch)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
