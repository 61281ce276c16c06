"""The runner for workers. It sends the messages, and says what a job is waiting for."""

import logging
import time
from collections.abc import Iterable

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Outage
from pipeline.jobs.broker import make_app, publish, require_reachable
from pipeline.store import Store
from pipeline.store.batches import Message

_CHECK_SECONDS = 3
_REPEAT_SECONDS = 30

log = logging.getLogger(__name__)


class ClusterRunner:
    threads = None

    def __init__(self, store: Store, url: str, queues: list[str]) -> None:
        self._store, self._url, self._app = store, url, make_app(url)
        self._queues = queues
        self._checked = time.monotonic()
        self._complaint, self._complained = "", 0.0

    def send(self, messages: Iterable[Message]) -> None:
        publish(self._app, messages)

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)
        if time.monotonic() - self._checked > _CHECK_SECONDS:
            self.warn_of_obstacles()

    def warn_of_obstacles(self) -> None:
        complaint, self._checked = self._obstacle(), time.monotonic()
        stale = self._checked - self._complained > _REPEAT_SECONDS
        if complaint and (complaint != self._complaint or stale):
            log.warning("%s The job waits.", complaint)
            self._complained = self._checked
        self._complaint = complaint

    def close(self) -> None:
        self._app.close()

    def _obstacle(self) -> str:
        try:
            require_reachable(self._url)
            alive = self._store.workers.alive()
        except Outage as outage:
            return f"{str(outage).rstrip('.')}."
        usable = [worker for worker in alive if worker.engine_version == ENGINE_VERSION]
        heard = {queue for worker in usable for queue in worker.queues.split(",")}
        if not (unheard := [queue for queue in self._queues if queue not in heard]):
            return ""
        advice = "start one with `sudoku-press worker` on the same database"
        if len(usable) < len(alive):
            advice = f"{len(alive) - len(usable)} are not on engine version {ENGINE_VERSION}"
        return f"No worker is listening on {', '.join(unheard)}: {advice}."
