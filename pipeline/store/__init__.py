"""All SQL, and every transaction. No connection leaves this folder.

A caller either makes one call, which is one transaction, or enters a named transaction such as
`store.jobs.changing(job_id)`. Locks are always taken in this order, so that none can deadlock: a
batch, puzzles, the ledger, a job, and then the jobs that it ordered.
"""

from typing import Self

from pipeline.store import read_only, schema
from pipeline.store.catalogue import Catalogue
from pipeline.store.database import Database
from pipeline.store.jobs import Jobs
from pipeline.store.stock import PuzzleStock
from pipeline.store.workers import Workers


class Store:
    """A database, seen as its stock of puzzles, its catalogue, its jobs and its workers."""

    def __init__(self, location: str) -> None:
        """Nothing is connected to or checked until the store is used."""
        self.database = Database(location)
        self.stock = PuzzleStock(self.database)
        self.catalogue = Catalogue(self.database)
        self.jobs = Jobs(self.database)
        self.workers = Workers(self.database)

    @classmethod
    def open(cls, location: str, *, create: bool) -> Self:
        """Brings our database up to date. Only if `create` is one made, or another added to."""
        store = cls(location)
        try:
            if read_only.needs_copy(store.database):
                read_only.switch_to_copy(store.database)
            else:
                schema.prepare(store.database, create=create)
        except BaseException:
            store.close()
            raise
        return store

    @property
    def name(self) -> str:
        """The name for messages, which holds no password."""
        return self.database.name

    @property
    def exists(self) -> bool:
        return self.database.exists

    def upgrade(self) -> None:
        schema.upgrade(self.database)

    def require_current(self) -> None:
        """Raises an error unless the database answers and has this program's schema."""
        with self.database.read() as connection:
            schema.require_current(connection)

    def close(self) -> None:
        self.database.close()
