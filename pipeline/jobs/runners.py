"""A runner gets a job's messages worked on, by this process's threads or by Celery workers."""

import queue
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from pipeline.jobs.work import work_on
from pipeline.store import Store
from pipeline.store.batches import Message

if TYPE_CHECKING:
    from pipeline.storage.base import Storage


class Runner(Protocol):
    @property
    def threads(self) -> int | None:
        """The number of local threads, or None on the cluster."""

    def warn_of_obstacles(self) -> None:
        """Logs a warning if there is anything that the job must wait for."""

    def send(self, messages: Iterable[Message]) -> None: ...

    def wait(self, seconds: float) -> None:
        """Returns after so long at most."""

    def close(self) -> None: ...


class LocalRunner:
    def __init__(self, store: Store, shared: "Storage | None", threads: int) -> None:
        self.threads = threads
        self._store, self._shared = store, shared
        self._pool = ThreadPoolExecutor(threads)
        self._finished: queue.SimpleQueue[Future[list[Message]]] = queue.SimpleQueue()
        self._pending = 0

    def warn_of_obstacles(self) -> None:
        pass

    def send(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self._pending += 1
            future = self._pool.submit(work_on, self._store, self._shared, message, self.threads)
            future.add_done_callback(self._finished.put)

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                future = self._finished.get(timeout=left)
                self._pending -= 1
                self.send(future.result())
                if not self._pending:
                    return

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
