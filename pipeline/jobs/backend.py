"""A backend is where work happens: a store, and either workers or this machine's threads."""

import os

from pipeline.jobs.actions import ACTIONS
from pipeline.jobs.runners import LocalRunner, Runner
from pipeline.parallel import thread_count
from pipeline.settings import DB_VARIABLE, DEFAULT_DB, broker_from
from pipeline.store import Store
from pipeline.store.job_transaction import JobRow


class Backend:
    def __init__(
        self, db: str | os.PathLike[str] | None, broker: str | None, threads: int | None
    ) -> None:
        self.location = os.fspath(db or os.environ.get(DB_VARIABLE) or DEFAULT_DB)
        self.broker = broker_from(broker)
        self.threads = thread_count(threads)
        self._store: Store | None = None

    def store(self, *, create: bool = False) -> Store:
        """Opens the store on first use. A missing file is made only if `create`."""
        self._store = self._store or Store.open(self.location, create=create)
        return self._store

    def store_if_any(self) -> Store | None:
        return self.store() if self._store or Store(self.location).exists else None

    def require_broker(self) -> None:
        # Celery takes long to load, and local work has no use for it.
        from pipeline.jobs.broker import require_reachable

        require_reachable(self.broker)

    def runner(self, job: JobRow) -> Runner:
        if not job.on_workers:
            return LocalRunner(self.store(), self.threads)
        from pipeline.jobs.cluster import ClusterRunner

        return ClusterRunner(self.store(), self.broker, list(ACTIONS[job.action].stages))

    def close(self) -> None:
        if self._store:
            self._store.close()
