"""A cluster on loopback, for benchmarks."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.timing import PROGRAM
from pipeline.store import Store
from tests.support.servers import Postgres, Redis, Worker, wait_for


class Rig:
    """Commands that this process starts find the cluster in their environment."""

    def __init__(self, stack: ExitStack) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.redis, self.postgres = Redis(), Postgres()
        stack.callback(self.redis.stop)
        stack.callback(self.postgres.stop)
        url = self.postgres.new_database()
        os.environ.update(SUDOKU_PRESS_DB=url, SUDOKU_PRESS_BROKER=self.redis.url)
        self.store = stack.enter_context(closing(Store.open(url, create=True)))
        self.workers: list[Worker] = []
        stack.callback(lambda: [worker.stop() for worker in self.workers])

    def start_worker(self, processes: int = 1) -> None:
        command = [PROGRAM, "worker", f"--concurrency={processes}"]
        self.workers.append(Worker(command, {}, self.folder / "workers.log"))

    def last_words(self) -> str:
        return (self.folder / "workers.log").read_text()[-12_000:]

    def wait_for_workers(self) -> None:
        wait_for(lambda: len(self.store.workers.alive()) >= len(self.workers), "the workers")


@contextmanager
def rig() -> Iterator[Rig]:
    with ExitStack() as stack:
        yield Rig(stack)
