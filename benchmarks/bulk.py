"""Solving through a shared folder, beside a local run. Linux only.

    python -m benchmarks.bulk [cost] [scale] [routes] [memory] [contention]

Every figure is beyond start-up, which is what the same command costs on a single puzzle.
"""

import filecmp
import os
import shutil
import statistics
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.rig import Rig, rig
from benchmarks.timing import PROGRAM, measure, peak_kilobytes
from benchmarks.waits import sampled_waits
from tests.support.puzzles import PUZZLE, dug

ROUNDS = 3
DISTINCT = 100_000  # The inputs repeat so many puzzles.


class Spent(NamedTuple):
    """These are seconds."""

    wall: float
    producer: float
    workers: float
    postgres: float
    redis: float

    @property
    def overhead(self) -> float:
        return self.producer + self.postgres + self.redis

    @property
    def cpu(self) -> float:
        return self.workers + self.overhead


@cache
def _puzzles() -> str:
    return "".join(f"{puzzle}\n" for puzzle in dug(DISTINCT))


@contextmanager
def shared_rig(millions: int, workers: int = 2, processes: int = 1) -> Iterator[Rig]:
    """The current folder has `shared/in.txt`, and `shared/one.txt` with a single puzzle."""
    with rig() as cluster:
        os.chdir(cluster.folder)
        Path("shared").mkdir()
        os.environ["SUDOKU_PRESS_SHARED"] = str(cluster.folder / "shared")
        Path("shared/one.txt").write_text(PUZZLE)
        with Path("shared/in.txt").open("w") as file:
            file.writelines([_puzzles()] * (millions * 1_000_000 // DISTINCT))
        os.sync()
        for _ in range(workers):
            cluster.start_worker(processes)
        cluster.wait_for_workers()
        yield cluster


def spent_on(cluster: Rig, arguments: Sequence[str]) -> Spent:
    """`{}` in an argument stands for the name of the input."""

    def run(name: str) -> Spent:
        shutil.rmtree("shared/out", ignore_errors=True)
        Path("printed").unlink(missing_ok=True)
        os.sync()
        before = cluster.cpu()
        cost = measure([PROGRAM, "solve", *(a.format(name) for a in arguments)], Path("printed"))
        servers = (now - then for now, then in zip(cluster.cpu(), before, strict=True))
        return Spent(cost.wall, cost.cpu, *servers)

    run("one.txt")  # A worker's first task loads its code.
    start_up, whole = run("one.txt"), run("in.txt")
    return Spent(*(all_ - fixed for all_, fixed in zip(whole, start_up, strict=True)))


IN_PLACE = ["shared/{}", "--out=shared/out/"]
LOCALLY = ["shared/{}", "--broker="]


def cost() -> None:
    with shared_rig(10) as cluster:
        rounds = [(spent_on(cluster, IN_PLACE), spent_on(cluster, LOCALLY)) for _ in range(ROUNDS)]
    for shared, local in rounds:
        print(
            f"10M on two workers: {shared.wall:.1f} s, and {local.wall:.1f} s locally. CPU:",
            ", ".join(f"{name} {getattr(shared, name):.2f}" for name in Spent._fields[1:]),
            f"and locally {local.producer:.2f}",
        )
    overhead = statistics.median(shared.overhead / shared.workers for shared, _ in rounds)
    ratio = statistics.median(shared.cpu / local.producer for shared, local in rounds)
    print(f"Producer and servers over workers: {overhead:.3f}. All over local: {ratio:.2f}.")


def scale() -> None:
    with shared_rig(10, workers=1) as cluster:
        ratios = []
        for _ in range(ROUNDS):
            one = spent_on(cluster, IN_PLACE).wall
            cluster.start_worker()
            cluster.wait_for_workers()
            ratios.append(one / spent_on(cluster, IN_PLACE).wall)
            cluster.stop_last_worker()
    print("Two workers over one:", ", ".join(f"{ratio:.2f}" for ratio in sorted(ratios)))


def routes() -> None:
    """The producer has more to do if the input or the output is not in shared storage."""
    with shared_rig(10) as cluster:
        for name in ("in.txt", "one.txt"):
            os.link(f"shared/{name}", name)
        local = spent_on(cluster, LOCALLY)
        Path("printed").rename("expected")
        for route, arguments in {
            "shared input to a pipe": ["shared/{}"],
            "local input to a pipe": ["{}"],
            "no shared storage": ["{}", "--shared="],
        }.items():
            spent = spent_on(cluster, arguments)
            print(
                f"{route}: producer and servers over workers {spent.overhead / spent.workers:.2f}, "
                f"all over local {spent.cpu / local.producer:.2f}, "
                f"same bytes {filecmp.cmp('printed', 'expected', shallow=False)}"
            )


def memory() -> None:
    for millions in (1, 10, 100):
        with shared_rig(millions) as cluster:
            producer = measure([PROGRAM, "solve", "shared/in.txt", "--out=shared/out/"])
            worker = max(peak_kilobytes(each.process.pid) for each in cluster.workers) / 1024
            redis = cluster.redis.client.info("memory")["used_memory_peak"] / 2**20
            parts = list(Path("shared/out").glob("part-*"))
            lines = sum(part.stat().st_size for part in parts) // 82
            print(
                f"{lines:,} in {len(parts)} parts: producer {producer.megabytes:.0f} MB, "
                f"worker {worker:.0f} MB, Redis {redis:.1f} MB",
                flush=True,
            )


def contention() -> None:
    """Many processes take batches of 200 puzzles, while PostgreSQL is asked what they wait for."""
    os.environ["SUDOKU_PRESS_BATCH_BYTES"] = str(200 * 82)
    for processes in (1, 32):
        with shared_rig(1, processes=processes) as cluster:
            with sampled_waits() as waits:
                spent = spent_on(cluster, IN_PLACE)
            batches, looks = cluster.store.jobs.get(3).batch_count, waits.pop("looks")
            locked = waits.pop("locked", 0) / looks * spent.wall / batches
        print(
            f"{2 * processes} processes: {batches / spent.wall:.0f} batches a second, "
            f"each with the job locked for {1000 * locked:.1f} ms. CPU ms a batch:",
            ", ".join(f"{n} {1000 * getattr(spent, n) / batches:.2f}" for n in Spent._fields[1:]),
            "\n  Sessions on average:",
            ", ".join(f"{wait} {count / looks:.1f}" for wait, count in waits.most_common(4)),
        )
    del os.environ["SUDOKU_PRESS_BATCH_BYTES"]


if __name__ == "__main__":
    for part in (cost, scale, routes, memory, contention):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
