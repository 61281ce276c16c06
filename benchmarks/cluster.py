"""What the cluster costs and how it scales, beside a local run. Linux only.

python -m benchmarks.cluster [scale] [cost] [contention] [memory]
"""

import filecmp
import os
import sys
from pathlib import Path

from benchmarks.rig import Rig, rig
from benchmarks.timing import PROGRAM, measure
from pipeline import Press
from tests.support.puzzles import dug


def cpu_of_family(pid: int) -> float:
    """Seconds used by a process, its live children and those that it has reaped."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        fields = path.read_text().rpartition(")")[2].split() if path.exists() else ["", "0"]
        if pid in (int(path.parent.name), int(fields[1])):
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def server_cpu(cluster: Rig) -> list[float]:
    postmaster = int((cluster.postgres.folder / "data/postmaster.pid").read_text().split()[0])
    workers = sum(cpu_of_family(worker.process.pid) for worker in cluster.workers)
    return [workers, cpu_of_family(postmaster), cpu_of_family(cluster.redis.process.pid)]


def scale() -> None:
    with rig() as cluster, Press() as press:
        rates = []
        for seed in (1, 2):
            cluster.start_worker()
            cluster.wait_for_workers()
            rates.append(press.generate({"diabolical": 8000 * seed}, seed=seed).rate)
    print(f"diabolical: 1 worker {rates[0]:,.0f} a second, 2 workers {rates[1] / rates[0]:.2f}x")


def cost(level: str = "hard", count: int = 30_000, workers: int = 2, processes: int = 1) -> None:
    order = [PROGRAM, "generate", f"--level={level}:{count}", "--seed=1"]
    with rig() as cluster:
        local = measure([*order, "--broker=", f"--db={cluster.folder}/local.db"])
        for _ in range(workers):
            cluster.start_worker(processes)
        cluster.wait_for_workers()
        before = server_cpu(cluster)
        producer = measure(order)
        spent = [now - then for now, then in zip(server_cpu(cluster), before, strict=True)]
        with cluster.store.database.read() as connection:
            batches = connection.exec_driver_sql("SELECT batch_count FROM jobs").scalar_one()
        log = (cluster.folder / "workers.log").read_text()
    total = sum(spent) + producer.cpu
    parts = zip(["workers", "PostgreSQL", "Redis", "producer"], [*spent, producer.cpu], strict=True)
    print(
        f"{count:,} {level} on {workers * processes} processes: CPU {total:.1f} s against "
        f"{local.cpu:.1f} s locally ({total / local.cpu:.2f}x); wall {producer.wall:.1f} s against "
        f"{local.wall:.1f} s; {batches} batches, {log.count('stage finished')} tasks, "
        f"{log.count('warning') + log.count('error')} warnings\n  ms a batch:",
        ", ".join(f"{name} {1000 * seconds / batches:.1f}" for name, seconds in parts),
    )


def contention() -> None:
    cost(workers=2, processes=16)
    cost("easy", 200_000)


def memory() -> None:
    for millions in (1, 10):
        with rig() as cluster:
            source, ours, theirs = (cluster.folder / name for name in ("in", "local", "cluster"))
            block = "".join(f"{puzzle}\n" for puzzle in dug(100_000))
            with source.open("w") as file:
                file.writelines([block] * (10 * millions))
            cluster.start_worker(2)
            cluster.wait_for_workers()
            local = measure([PROGRAM, "solve", str(source), "--broker="], ours)
            spread = measure([PROGRAM, "solve", str(source)], theirs)
            peak = cluster.redis.client.info("memory")["used_memory_peak"] / 2**20
            print(
                f"solve {millions}M: producer {spread.megabytes:.0f} MB in {spread.wall:.1f} s, "
                f"Redis {peak:.1f} MB; local {local.megabytes:.0f} MB in {local.wall:.1f} s; "
                f"same bytes {filecmp.cmp(ours, theirs, shallow=False)}"
            )


if __name__ == "__main__":
    for part in (scale, cost, contention, memory):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
