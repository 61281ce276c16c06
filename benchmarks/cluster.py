"""What generating on workers costs and how it scales. Linux only.

    python -m benchmarks.cluster [scale] [cost] [locking] [storing] [--beside OTHER_PROGRAM]

`storing` compares PostgreSQL's work with that for the `sudoku-press` of another installation.
"""

import argparse
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor

from benchmarks.rig import rig
from benchmarks.timing import PROGRAM, measure
from benchmarks.waits import sampled_waits
from pipeline import Press

ORDERS = {"hard": 30_000, "easy": 200_000}
ROUNDS = 5


def scale() -> None:
    with rig() as cluster, Press() as press:
        rates = []
        for seed in (1, 2):
            cluster.start_worker()
            cluster.wait_for_workers()
            rates.append(press.generate({"diabolical": 8000 * seed}, seed=seed).rate)
    print(f"diabolical: 1 worker {rates[0]:,.0f} a second, 2 workers {rates[1] / rates[0]:.2f}x")


def cost() -> None:
    for level, count in ORDERS.items():
        with tempfile.TemporaryDirectory() as folder:
            local = measure([*_order(PROGRAM, level), "--broker=", f"--db={folder}/local.db"])
        spent = _spent_on_workers(PROGRAM, level)
        print(
            f"{count:,} {level}: all CPU {sum(spent.values()) / local.cpu:.2f}x a local run's; "
            f"servers {(spent['PostgreSQL'] + spent['Redis']) / spent['workers']:.2f} "
            "of the workers'; µs a puzzle:",
            ", ".join(f"{name} {1e6 * seconds / count:.1f}" for name, seconds in spent.items()),
        )


def locking() -> None:
    for level in ORDERS:
        with rig() as cluster:
            cluster.start_worker()
            cluster.wait_for_workers()
            with sampled_waits(every=0.01) as waits:
                measure(_order(PROGRAM, level))
        share = waits["locked"] / waits["looks"]
        print(f"{level}: one worker keeps the job locked for {share:.1%} of the time")


def storing(other: str) -> None:
    """The two clusters run at once, so that a slow spell of the machine falls on both alike."""
    ratios = []
    for _ in range(ROUNDS):
        with ProcessPoolExecutor(2) as pool:
            spent = pool.map(_spent_on_workers, [PROGRAM, other], ["easy", "easy"])
            ours, theirs = (each["PostgreSQL"] for each in spent)
        print(f"PostgreSQL's CPU for {ORDERS['easy']:,} easy: {ours:.2f} s, and {theirs:.2f} s")
        ratios.append(ours / theirs)
    print(f"The median ratio is {statistics.median(ratios):.2f}.")


def _order(program: str, level: str) -> list[str]:
    return [program, "generate", f"--level={level}:{ORDERS[level]}", "--seed=1"]


def _spent_on_workers(program: str, level: str) -> dict[str, float]:
    with rig(program) as cluster:
        for _ in range(2):
            cluster.start_worker()
        cluster.wait_for_workers()
        before = cluster.cpu()
        producer = measure(_order(program, level)).cpu
        spent = [now - then for now, then in zip(cluster.cpu(), before, strict=True)]
    return dict(
        zip(["workers", "PostgreSQL", "Redis", "producer"], [*spent, producer], strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["scale", "cost", "locking"])
    parser.add_argument("--beside", default=PROGRAM, metavar="OTHER_PROGRAM")
    options = parser.parse_args()
    if "scale" in options.parts:
        scale()
    if "cost" in options.parts:
        cost()
    if "locking" in options.parts:
        locking()
    if "storing" in options.parts:
        storing(options.beside)


if __name__ == "__main__":
    main()
