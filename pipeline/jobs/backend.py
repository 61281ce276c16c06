"""A backend is where work happens: a store, and either workers or this machine's threads."""

import os
from typing import TYPE_CHECKING

from pipeline.jobs.actions import action_of
from pipeline.jobs.runners import LocalRunner, Runner
from pipeline.parallel import thread_count
from pipeline.settings import DB_VARIABLE, DEFAULT_DB, broker_from, shared_from
from pipeline.storage import open_storage
from pipeline.store import Store
from pipeline.store.job_transaction import JobRow

if TYPE_CHECKING:
    from pipeline.storage.base import Storage


class Backend:
    def __init__(
        self,
        db: str | os.PathLike[str] | None,
        broker: str | None,
        threads: int | None,
        shared: str | os.PathLike[str] | None = None,
    ) -> None:
        self.location = os.fspath(db or os.environ.get(DB_VARIABLE) or DEFAULT_DB)
        self.broker = broker_from(broker)
        self.shared = shared_from(shared)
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

    def storage(self) -> "Storage | None":
        """Gives the shared storage for a new job. It must answer now, and needs workers."""
        if not (self.broker and self.shared):
            return None
        (storage := open_storage(self.shared)).require_reachable()
        return storage

    def storage_of(self, job: JobRow) -> "Storage | None":
        """Gives the shared storage of a job that uses any. By default it is where the job began."""
        root = job.settings.get("shared_root")
        return open_storage(self.shared or root) if root else None

    def runner(self, job: JobRow) -> Runner:
        if not job.on_workers:
            return LocalRunner(self.store(), self.storage_of(job), self.threads)
        from pipeline.jobs.cluster import ClusterRunner

        return ClusterRunner(self.store(), self.broker, action_of(job).queues)

    def close(self) -> None:
        if self._store:
            self._store.close()
