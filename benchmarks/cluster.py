"""What the cluster costs and how it scales, beside a local run. Linux only.

python -m benchmarks.cluster [scale] [cost] [easy]
"""

import sys

from benchmarks.rig import rig
from benchmarks.timing import PROGRAM, measure
from pipeline import Press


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
        before = cluster.cpu()
        producer = measure(order)
        spent = [now - then for now, then in zip(cluster.cpu(), before, strict=True)]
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
        f"\n  PostgreSQL spends {1e6 * spent[1] / count:.1f} µs a puzzle, and the servers "
        f"{(spent[1] + spent[2]) / spent[0]:.2f} of the workers' CPU",
    )


def easy() -> None:
    cost("easy", 200_000)


if __name__ == "__main__":
    for part in (scale, cost, easy):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
