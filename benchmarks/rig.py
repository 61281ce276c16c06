"""A cluster on loopback, for benchmarks."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from benchmarks.timing import PROGRAM
from pipeline.store import Store
from tests.support.servers import Postgres, Redis, Worker, wait_for


class Rig:
    """Commands that this process starts find the cluster in their environment."""

    def __init__(self, stack: ExitStack, program: str) -> None:
        self.program = program
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.redis, self.postgres = Redis(), Postgres()
        stack.callback(self.redis.stop)
        stack.callback(self.postgres.stop)
        url = self.postgres.new_database()
        os.environ.update(SUDOKU_PRESS_DB=url, SUDOKU_PRESS_BROKER=self.redis.url)
        subprocess.run([program, "db", "upgrade"], check=True, capture_output=True)
        self.store = stack.enter_context(closing(Store(url)))
        self.workers: list[Worker] = []
        stack.callback(lambda: [worker.stop() for worker in self.workers])

    def start_worker(self, processes: int = 1) -> None:
        command = [self.program, "worker", f"--concurrency={processes}"]
        self.workers.append(Worker(command, {}, self.folder / "workers.log"))

    def stop_last_worker(self) -> None:
        self.workers.pop().stop()
        wait_for(lambda: len(self.store.workers.alive()) == len(self.workers), "it to be missed")

    def cpu(self) -> list[float]:
        """Gives the seconds that the workers, PostgreSQL and Redis have used so far."""
        postmaster = int((self.postgres.folder / "data/postmaster.pid").read_text().split()[0])
        workers = sum(_cpu_of_family(worker.process.pid) for worker in self.workers)
        return [workers, _cpu_of_family(postmaster), _cpu_of_family(self.redis.process.pid)]

    def last_words(self) -> str:
        return (self.folder / "workers.log").read_text()[-12_000:]

    def wait_for_workers(self) -> None:
        wait_for(lambda: len(self.store.workers.alive()) >= len(self.workers), "the workers")


@contextmanager
def rig(program: str = PROGRAM) -> Iterator[Rig]:
    with ExitStack() as stack:
        yield Rig(stack, program)


def _cpu_of_family(pid: int) -> float:
    """Gives the seconds used by a process, its live children and those that it has reaped."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if pid in (int(path.parent.name), int(fields[1])):
                ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")
