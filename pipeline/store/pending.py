"""Holds the records of an import that is to be published, until the import has succeeded."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from pipeline.store.tables import pending_entries

_AT_ONCE = 5000


class Pending(NamedTuple):
    """A record of the input. A rejected one has no id, and only keeps its place."""

    puzzle_id: str | None
    origin: str  # This is its file and line.
    label: dict[str, str]  # This has the file's own book, volume, number, date and page.


class PendingEntries:
    def __init__(self, connection: Connection, job_id: int) -> None:
        self._connection, self._job_id = connection, job_id

    def add(self, position: int, records: Sequence[Pending]) -> None:
        """Adds the records that start at a position of the input. It may be called again."""
        later = pending_entries.c.position >= position
        self._connection.execute(
            delete(pending_entries).filter_by(job_id=self._job_id).where(later)
        )
        rows = [record._asdict() | {"position": n} for n, record in enumerate(records, position)]
        if rows:
            self._connection.execute(insert(pending_entries).values(job_id=self._job_id), rows)

    def blocks(self) -> Iterator[list[Pending]]:
        """Yields the records in order, a few thousand at a time."""
        query = select(*pending_entries.c[("position", *Pending._fields)])
        query = query.filter_by(job_id=self._job_id).order_by("position").limit(_AT_ONCE)
        last = -1
        while rows := self._connection.execute(
            query.where(pending_entries.c.position > last)
        ).all():
            yield [Pending(*row[1:]) for row in rows]
            last = rows[-1].position

    def clear(self) -> None:
        self._connection.execute(delete(pending_entries).filter_by(job_id=self._job_id))
