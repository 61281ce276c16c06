"""Runs one stage of one batch. Local threads and Celery tasks both come here."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.jobs.actions import action_of
from pipeline.jobs.actions.action import Commit, HandOn, Superseded
from pipeline.jobs.heartbeat import heartbeat
from pipeline.jobs.retry import with_retries
from pipeline.jobs.scheduling import advance
from pipeline.store import Store
from pipeline.store.batches import LEASE_SECONDS, Message
from pipeline.store.job_transaction import JobState

if TYPE_CHECKING:
    from pipeline.storage.base import Storage

log = logging.getLogger(__name__)


def work_on(
    store: Store, shared: "Storage | None", message: Message, threads: int | None
) -> list[Message]:
    """Claims the batch, works on it and commits. Returns the messages that follow from that."""
    batch = with_retries(lambda: store.jobs.claim(message, ENGINE_VERSION))
    if batch is None:
        return []

    action = action_of(batch)

    def conclude(commit: Commit) -> list[Message]:
        """If the work came too late, neither the batch nor the files that it wrote may stay."""
        messages, has_failed = None, False
        with suppress(Superseded), store.jobs.committing(batch) as job:
            if job:
                commit(job)
                messages, has_failed = advance(job, threads), job.lock().state == JobState.FAILED
        if messages is None or has_failed:
            action.abandon(store, shared, batch.job_id)
        if messages is not None:
            return messages
        action.tidy(store, shared, batch.job_id)
        with store.jobs.committing(batch) as job:
            return advance(job, threads) if job and job.batches.delete(batch.number) else []

    started = time.monotonic()
    about = {"job": batch.job_id, "batch": batch.number, "stage": batch.stage}
    try:
        with heartbeat(LEASE_SECONDS / 3, lambda: store.jobs.renew(batch)):
            commit = with_retries(lambda: action.work(store, shared, batch))
            if threads is not None:
                commit = _through_later_stages(store, shared, commit)
        messages = with_retries(lambda: conclude(commit))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:500]
        log.warning("Job %s, batch %s failed: %s", batch.job_id, batch.number, cause, extra=about)
        return with_retries(lambda: conclude(lambda job: job.batches.retry(batch, cause)))
    log.info("stage finished", extra=about | {"seconds": round(time.monotonic() - started, 3)})
    return messages


def _through_later_stages(store: Store, shared: "Storage | None", commit: Commit) -> Commit:
    """A local thread serves every queue, so it keeps a batch until that is to start over.

    This spares the database the payloads. If a stage fails, the batch is handed on to it as usual,
    and is then tried again and set aside in that stage's name.
    """
    with suppress(Exception):
        while isinstance(commit, HandOn):
            if commit.stage == (action := action_of(commit.batch)).queues[0]:
                break
            batch = replace(commit.batch, stage=commit.stage, notes=commit.notes)
            commit = action.work(store, shared, replace(batch, payload=commit.payload))
    return commit
