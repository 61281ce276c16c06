"""Batches: the record of work that messages merely announce.

    ready --release--> queued --claim--> running --hand_on--> ready, for its next stage

A queued or running batch has a lease, and is released again when that runs out, so any message may
be lost. A claim succeeds once and draws a new ticket, so any message may arrive twice. Only the
newest ticket can commit, so a worker that wakes from a freeze changes nothing. A batch's row goes
when its work has been stored or delivered.
"""

import os
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    case,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from pipeline.errors import PressError
from pipeline.store.connection import now
from pipeline.store.jobs import JobState
from pipeline.store.models import batches, jobs

LEASE_SECONDS = float(os.environ.get("SUDOKU_PRESS_LEASE") or 15)
MOST_ATTEMPTS = 5


class BatchState(StrEnum):
    READY = "ready"
    QUEUED = "queued"
    RUNNING = "running"
    ANSWERED = "answered"  # its payload is a result, which waits for the producer
    FAILED = "failed"


class Message(NamedTuple):
    """All that a worker is told."""

    stage: str
    job_id: int
    number: int


@dataclass(frozen=True)
class Batch:
    """A claimed batch, with what it needs of its job."""

    job_id: int
    number: int
    stage: str
    ticket: int
    notes: dict[str, Any]
    payload: bytes
    action: str
    settings: dict[str, Any]


def create(
    connection: Connection, message: Message, notes: dict[str, Any], payload: bytes = b""
) -> None:
    fresh = {"state": BatchState.READY, "ticket": 0, "attempts": 0, "lease_until": 0}
    row = message._asdict() | fresh | {"notes": notes, "payload": payload}
    connection.execute(insert(batches), row)


def count_by_state(connection: Connection, job_id: int) -> dict[str, int]:
    query = select(batches.c.state, func.count()).where(batches.c.job_id == job_id)
    return dict(connection.execute(query.group_by(batches.c.state)).all())


def release(connection: Connection, job_id: int) -> list[Message]:
    """Leases the batches that need a message, and sets aside those that keep failing.

    The caller sends the messages after it commits.
    """
    expired = and_(
        batches.c.state.in_([BatchState.QUEUED, BatchState.RUNNING]),
        batches.c.lease_until < now(connection),
    )
    due = connection.execute(
        select(batches.c.stage, batches.c.number, batches.c.attempts)
        .where(batches.c.job_id == job_id, or_(batches.c.state == BatchState.READY, expired))
        .order_by(batches.c.number)
        .with_for_update(skip_locked=True)
    ).all()
    change = update(batches).where(batches.c.job_id == job_id)
    if hopeless := [row.number for row in due if row.attempts >= MOST_ATTEMPTS]:
        error = func.coalesce(batches.c.error, "its worker died or froze each time")
        connection.execute(
            change.where(batches.c.number.in_(hopeless)).values(
                state=BatchState.FAILED, error=error
            )
        )
    messages = [Message(row.stage, job_id, row.number) for row in due if row.number not in hopeless]
    if messages:
        connection.execute(
            change.where(batches.c.number.in_([message.number for message in messages])).values(
                state=BatchState.QUEUED, lease_until=now(connection) + LEASE_SECONDS
            )
        )
    return messages


def claim(connection: Connection, message: Message, engine_version: int) -> Batch | None:
    """Takes a batch, unless it is taken or finished, or its job is not running on this engine."""
    job = connection.execute(
        select(jobs.c.action, jobs.c.settings).where(
            jobs.c.id == message.job_id,
            jobs.c.state == JobState.RUNNING,
            jobs.c.engine_version == engine_version,
        )
    ).first()
    row = (
        job
        and connection.execute(
            update(batches)
            .filter_by(**message._asdict(), state=BatchState.QUEUED)
            .values(
                state=BatchState.RUNNING,
                ticket=batches.c.ticket + 1,
                attempts=batches.c.attempts + 1,
                lease_until=now(connection) + LEASE_SECONDS,
            )
            .returning(batches.c.ticket, batches.c.notes, batches.c.payload)
        ).first()
    )
    if not job or not row:
        return None
    return Batch(**message._asdict(), **row._asdict(), **job._asdict())


def renew(connection: Connection, batch: Batch) -> bool:
    """Extends the lease and locks the row. False if the batch is no longer this ticket's."""
    change = update(batches).where(_held(batch)).values(lease_until=now(connection) + LEASE_SECONDS)
    return connection.execute(change).rowcount == 1


def hand_on(
    connection: Connection, batch: Batch, stage: str, notes: dict[str, Any], payload: bytes = b""
) -> None:
    _change(
        connection,
        batch,
        BatchState.READY,
        stage=stage,
        notes=notes,
        payload=payload,
        attempts=0,
        error=None,
    )


def answer(connection: Connection, batch: Batch, payload: bytes) -> None:
    _change(connection, batch, BatchState.ANSWERED, payload=payload, error=None)


def retry(connection: Connection, batch: Batch, error: str) -> None:
    _change(connection, batch, BatchState.READY, error=error)


def finish(connection: Connection, batch: Batch) -> None:
    connection.execute(delete(batches).where(_held(batch)))


def state_and_answer(connection: Connection, job_id: int, number: int) -> tuple[str | None, bytes]:
    answer = case((batches.c.state == BatchState.ANSWERED, batches.c.payload))
    query = select(batches.c.state, answer).filter_by(job_id=job_id, number=number)
    state, payload = connection.execute(query).first() or (None, None)
    return state, payload or b""


def notes_of(connection: Connection, job_id: int, number: int) -> dict[str, Any]:
    """Locks the batch."""
    query = select(batches.c.notes).filter_by(job_id=job_id, number=number).with_for_update()
    notes: dict[str, Any] | None = connection.scalar(query)
    if notes is None:
        raise PressError(f"Job {job_id} was cancelled, or resumed by another producer.")
    return notes


def annotate(connection: Connection, job_id: int, number: int, notes: dict[str, Any]) -> None:
    connection.execute(update(batches).filter_by(job_id=job_id, number=number).values(notes=notes))


def collect(connection: Connection, job_id: int, number: int) -> bool:
    """Drops a batch whose answer has been delivered. False if it was gone already."""
    return connection.execute(delete(batches).filter_by(job_id=job_id, number=number)).rowcount == 1


def reset(connection: Connection, job_id: int) -> None:
    """Takes back every unfinished batch of a job, failed ones included."""
    numbers = _unlocked(job_id, batches.c.state != BatchState.ANSWERED)
    change = update(batches).where(batches.c.job_id == job_id, numbers)
    connection.execute(change.values(state=BatchState.READY, attempts=0, error=None))


def discard(connection: Connection, job_id: int, level: str | None = None) -> None:
    """Drops a job's batches, or those of one level."""
    only = [] if level is None else [batches.c.notes["level"].as_string() == level]
    connection.execute(delete(batches).where(batches.c.job_id == job_id, _unlocked(job_id, *only)))


def _unlocked(job_id: int, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Whoever holds a job's lock must not wait for a batch, whose holder wants that lock next."""
    numbers = select(batches.c.number).where(batches.c.job_id == job_id, *conditions)
    return batches.c.number.in_(numbers.with_for_update(skip_locked=True).correlate(None))


def _change(connection: Connection, batch: Batch, state: BatchState, **values: object) -> None:
    connection.execute(update(batches).where(_held(batch)).values(state=state, **values))


def _held(batch: Batch) -> ColumnElement[bool]:
    return and_(
        batches.c.job_id == batch.job_id,
        batches.c.number == batch.number,
        batches.c.ticket == batch.ticket,
        batches.c.state == BatchState.RUNNING,
    )
