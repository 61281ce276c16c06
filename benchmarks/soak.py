"""Runs jobs through random faults on default settings, and compares each with a quiet local run.

python -m benchmarks.soak [--faults 100] [--seed 1]
"""

import argparse
import os
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from random import Random

from benchmarks.rig import Rig, rig
from benchmarks.timing import PROGRAM
from pipeline import Filter, Job, Press
from pipeline.jobs.broker import make_app, publish
from pipeline.jobs.retry import with_retries
from pipeline.store.batches import LEASE_SECONDS, Message
from tests.support.servers import wait_for

ORDER = {"easy": 20_000, "hard": 25_000}


class Soak:
    """Each fault returns once what it broke is back."""

    def __init__(self, cluster: Rig, press: Press, random: Random) -> None:
        self.cluster, self.press, self.random = cluster, press, random
        self.job_id = 0
        self.faults: list[Callable[[], None]] = [
            self.kill_child,
            self.kill_worker,
            self.freeze_worker,
            self.kill_redis,
            self.flush_redis,
            self.freeze_redis,
            self.crash_postgres,
            self.kill_producer,
            self.repeat_messages,
        ]

    def job(self) -> Job:
        return with_retries(lambda: self.press.job(self.job_id))

    def start_job(self, seed: int) -> None:
        before = len(with_retries(self.press.jobs))
        self._produce("generate", f"--seed={seed}", *(f"--level={k}:{n}" for k, n in ORDER.items()))
        wait_for(lambda: len(with_retries(self.press.jobs)) > before, "the job")
        self.job_id = self.press.jobs()[0].id

    def seconds_to_progress(self) -> float:
        start, before = time.monotonic(), self.job().done
        try:
            wait_for(lambda: self.job().done > before or self.job().state == "done", "progress", 45)
        except TimeoutError:
            raise SystemExit(f"stuck: {self.job()}\n{self.cluster.last_words()}") from None
        return time.monotonic() - start

    def kill_child(self) -> None:
        with suppress(ProcessLookupError):
            for child in self.random.choice(self.cluster.workers).children():
                os.kill(child, signal.SIGKILL)

    def kill_worker(self) -> None:
        self.cluster.workers.pop(self.random.randrange(2)).stop()
        self.cluster.start_worker()
        time.sleep(3)  # a worker that finds a server down as it starts rightly exits

    def freeze_worker(self) -> None:
        worker = self.random.choice(self.cluster.workers)
        worker.signal_all(signal.SIGSTOP)
        time.sleep(LEASE_SECONDS + 3)
        worker.signal_all(signal.SIGCONT)

    def kill_redis(self) -> None:
        self.cluster.redis.stop()
        time.sleep(self.random.uniform(0, 4))
        self.cluster.redis.start()

    def flush_redis(self) -> None:
        self.cluster.redis.client.flushall()

    def freeze_redis(self) -> None:
        self.cluster.redis.process.send_signal(signal.SIGSTOP)
        time.sleep(self.random.uniform(1, 8))
        self.cluster.redis.process.send_signal(signal.SIGCONT)

    def crash_postgres(self) -> None:
        self.cluster.postgres.crash()
        time.sleep(self.random.uniform(0, 3))
        self.cluster.postgres.start()

    def kill_producer(self) -> None:
        self.producer.kill()
        self.producer.wait()
        self._produce("jobs", "resume", str(self.job_id))
        time.sleep(3)

    def repeat_messages(self) -> None:
        def announced() -> list[Message]:
            with self.cluster.store.database.read() as connection:
                rows = connection.exec_driver_sql("SELECT stage, job_id, number FROM batches")
                return [Message(*row) for row in rows]

        with make_app(self.cluster.redis.url) as app:
            publish(app, with_retries(announced) * 2)

    def _produce(self, *arguments: str) -> None:
        quiet = subprocess.DEVNULL
        self.producer = subprocess.Popen([PROGRAM, *arguments], stdout=quiet, stderr=quiet)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = Random(options.seed)
    pauses: dict[str, list[float]] = defaultdict(list)
    with rig() as cluster, Press() as press:
        cluster.start_worker()
        cluster.start_worker()
        cluster.wait_for_workers()
        soak = Soak(cluster, press, random)
        while sum(map(len, pauses.values())) < options.faults:
            seed = random.getrandbits(32)
            soak.start_job(seed)
            while soak.job().done < 0.95 * sum(ORDER.values()):
                time.sleep(random.uniform(0, 0.5))
                fault = random.choice(soak.faults)
                print(fault.__name__, end=" ", flush=True)
                fault()
                pauses[fault.__name__].append(soak.seconds_to_progress())
            ended = soak.producer.wait(120)
            with Press(cluster.folder / f"{seed}.db", broker="") as quiet:
                quiet.generate(ORDER, seed=seed)
                soak.job()  # finds out whether its connection outlived the last crash
                same = list(quiet.query()) == list(press.query(Filter(job=soak.job_id)))
            alive = all(worker.process.poll() is None for worker in cluster.workers)
            print(
                f"job {soak.job_id}: exit {ended}, same puzzles {same}, workers alive {alive}",
                flush=True,
            )
            if ended or not same or not alive:
                raise SystemExit(cluster.last_words())
    for name, seconds in sorted(pauses.items()):
        print(f"{name}: {len(seconds)} times, longest wait for progress {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
