"""Which workers are alive, as their heartbeats show."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from pipeline.store.database import Database, now
from pipeline.store.schema import require_current
from pipeline.store.tables import workers

HEARTBEAT_SECONDS = 2
_SILENT_SECONDS = 4 * HEARTBEAT_SECONDS
_FORGOTTEN_SECONDS = 3600


class WorkerRow(NamedTuple):
    name: str
    queues: str  # The names are joined by commas.
    slots: int
    engine_version: int


class Workers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def alive(self) -> list[WorkerRow]:
        with self._database.read_routinely() as connection:
            return alive(connection)

    def beat(self, worker: WorkerRow) -> None:
        """Records that a worker is alive, and ends the sessions of any that have frozen."""
        with self._database.write() as connection:
            require_current(connection)
            values = worker._asdict() | {"seen_at": now(connection)}
            known = update(workers).filter_by(name=worker.name).values(values)
            if not connection.execute(known).rowcount:
                forgotten = workers.c.seen_at < now(connection) - _FORGOTTEN_SECONDS
                connection.execute(delete(workers).where(forgotten))
                connection.execute(insert(workers).values(values))
            if not self._database.is_sqlite:
                from pipeline.store.postgres import EVICT_FROZEN

                connection.exec_driver_sql(EVICT_FROZEN)

    def leave(self, name: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(workers).filter_by(name=name))


def alive(connection: Connection) -> list[WorkerRow]:
    query = select(*(workers.c[name] for name in WorkerRow._fields)).order_by(workers.c.name)
    recent = workers.c.seen_at > now(connection) - _SILENT_SECONDS
    return [WorkerRow(*row) for row in connection.execute(query.where(recent))]
