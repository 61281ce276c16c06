"""Which workers are alive, by their heartbeats."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from pipeline.store.connection import now
from pipeline.store.models import workers

HEARTBEAT_SECONDS = 2
_SILENT_SECONDS = 4 * HEARTBEAT_SECONDS
_FORGOTTEN_SECONDS = 3600


class Worker(NamedTuple):
    name: str
    queues: str  # joined by commas
    slots: int
    engine_version: int


def beat(connection: Connection, worker: Worker) -> None:
    values = worker._asdict() | {"seen_at": now(connection)}
    if not connection.execute(update(workers).filter_by(name=worker.name).values(values)).rowcount:
        forgotten = workers.c.seen_at < now(connection) - _FORGOTTEN_SECONDS
        connection.execute(delete(workers).where(forgotten))
        connection.execute(insert(workers).values(values))


def leave(connection: Connection, name: str) -> None:
    connection.execute(delete(workers).filter_by(name=name))


def alive(connection: Connection) -> list[Worker]:
    query = select(*(workers.c[name] for name in Worker._fields)).order_by(workers.c.name)
    recent = workers.c.seen_at > now(connection) - _SILENT_SECONDS
    return [Worker(*row) for row in connection.execute(query.where(recent))]
