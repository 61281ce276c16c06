"""Where work happens: a database, and either workers or threads."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from pipeline.jobs.runners import LocalRunner, Runner
from pipeline.parallel import thread_count
from pipeline.settings import DB_VARIABLE, DEFAULT_DB, broker_from
from pipeline.store import schema
from pipeline.store.connection import Database


class Site:
    def __init__(
        self, db: str | os.PathLike[str] | None, broker: str | None, threads: int | None
    ) -> None:
        self.location = os.fspath(db or os.environ.get(DB_VARIABLE) or DEFAULT_DB)
        self.broker = broker_from(broker)
        self.threads = thread_count(threads)
        self._opened: Database | None = None

    def database(self, *, create: bool = False) -> Database:
        self._opened = self._opened or schema.open_database(self.location, create=create)
        return self._opened

    @contextmanager
    def runner(self, *, create: bool = False) -> Iterator[Runner]:
        """Both servers must answer at the start. Only later outages are waited out."""
        runner: Runner
        if self.broker:
            from pipeline.jobs.broker import require_reachable
            from pipeline.jobs.cluster import ClusterRunner

            require_reachable(self.broker)
            runner = ClusterRunner(self.database(create=create), self.broker)
        else:
            runner = LocalRunner(self.database(create=create), self.threads)
        with closing(runner):
            yield runner

    def close(self) -> None:
        if self._opened:
            self._opened.close()
