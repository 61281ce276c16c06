"""The producer's view of the workers: sends messages, and says what a job is waiting for."""

import logging
import time
from collections.abc import Iterable

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Outage
from pipeline.jobs.broker import make_app, publish, require_reachable
from pipeline.jobs.dispatch import ACTIONS
from pipeline.store import workers
from pipeline.store.batches import Message
from pipeline.store.connection import Database

_CHECK_SECONDS = 3
_REPEAT_SECONDS = 30

log = logging.getLogger(__name__)


class ClusterRunner:
    threads = None

    def __init__(self, database: Database, url: str) -> None:
        self._database, self._url, self._app = database, url, make_app(url)
        self._queues: list[str] = []
        self._checked = time.monotonic()
        self._complaint, self._complained = "", 0.0

    def announce(self, job_id: int, action: str) -> None:
        log.warning("Job %s goes to the workers.", job_id)
        self._queues = list(ACTIONS[action].stages)

    def send(self, messages: Iterable[Message]) -> None:
        publish(self._app, messages)

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)
        if time.monotonic() - self._checked > _CHECK_SECONDS:
            self.check()

    def check(self) -> None:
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
            with self._database.read() as connection:
                alive = workers.alive(connection)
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
