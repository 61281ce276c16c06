"""This checkout beside an earlier release, in one run: the same answers, and the ratio of CPU time.

    python -m benchmarks.release OTHER_PROGRAM DATA

OTHER_PROGRAM is the `sudoku-press` of the release, installed elsewhere. DATA is a folder of CSV
files with a `puzzle` column, which are rated, and of `solve/*.txt`, which are solved.
"""

import argparse
import filecmp
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import PROGRAM, measure

STOCK = ["generate", "--level=easy:150000", "--level=hard:2000", "--seed=1", "--threads=1"]
ORDERS = {
    "9x9": {"easy": 30_000, "medium": 15_000, "hard": 8000, "expert": 8000, "diabolical": 5000},
    "6x6": {"easy": 20_000},
    "9x9-x": {"hard": 2000},
    "16x16": {"easy": 1500},
}
SOLVED_BYTES = 60_000_000


class Work(NamedTuple):
    name: str
    arguments: list[str]
    needs_stock: bool = False
    # This command prints the result that must be the same. By default, the work itself does.
    result: list[str] | None = None


def works(data: Path, folder: Path) -> Iterator[Work]:
    one_thread, stored = "--threads=1", ["query", "--format=csv"]
    for path in sorted(data.glob("solve/*.txt")):
        lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
        text = "".join(f"{line[:81]}\n" for line in lines)
        copies = max(1, SOLVED_BYTES // len(text) // (30 if "hardest" in path.name else 1))
        (folder / path.name).write_text(text * copies)
        yield Work(f"solve {path.stem}", ["solve", str(folder / path.name), one_thread])
    for path in sorted(data.glob("*.csv")):
        if "puzzle" in path.read_text().partition("\n")[0].split(","):
            yield Work(f"rate {path.stem}", ["rate", str(path), "--format=csv", one_thread])
    for kind, levels in ORDERS.items():
        for level, count in levels.items():
            order = [f"--kind={kind}", f"--level={level}:{count}", "--seed=1", one_thread]
            yield Work(f"generate {kind} {level}", ["generate", *order], result=stored)
    yield Work("import", ["import", str(data / "rated-random.csv"), one_thread], result=stored)
    yield Work("query", ["query", "--format=jsonl"], needs_stock=True)
    yield Work("export", ["export", "all.csv"], needs_stock=True)
    book = [
        "book",
        "--level=easy:500",
        "--level=hard:500",
        "--printer=kdp",
        "--seed=1",
        "--out=out",
    ]
    yield Work("book of 1,000", [*book, one_thread], True, [*stored, "--used"])


def cpu_seconds(program: str, work: Work, stock: Path, result: Path) -> float:
    with tempfile.TemporaryDirectory() as name:
        if work.needs_stock:
            shutil.copytree(stock, name, dirs_exist_ok=True)
        cost = measure([program, *work.arguments], result, Path(name), allowed_codes=(0, 1))
        if work.result:
            measure([program, *work.result], result, Path(name))
        if exported := next(Path(name).glob("*.csv"), None):
            shutil.copy(exported, result)
    return cost.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=2, help="the mean time of so many is taken")
    parser.add_argument("--only", default="", help="only the work whose name has this in it")
    options = parser.parse_args()
    programs = {"ours": PROGRAM, "other": str(Path(options.other).absolute())}
    # The two run at once on one core, so that a slow spell of the machine falls on both alike.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    print("| Work | Ours, CPU s | Release, CPU s | Ratio | Same result |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, program in programs.items():
            (folder / side).mkdir()
            subprocess.run([program, *STOCK], cwd=folder / side, check=True, capture_output=True)
        for work in works(options.data.absolute(), folder):
            if options.only not in work.name:
                continue
            ours = other = 0.0
            for _ in range(options.rounds):
                with ThreadPoolExecutor() as pool:
                    runs = [
                        pool.submit(cpu_seconds, program, work, folder / s, folder / f"{s}.out")
                        for s, program in programs.items()
                    ]
                ours += runs[0].result() / options.rounds
                other += runs[1].result() / options.rounds
            same = filecmp.cmp(folder / "ours.out", folder / "other.out", shallow=False)
            cells = f"{ours:.2f} | {other:.2f} | {ours / other:.2f} | {'yes' if same else 'NO'}"
            print(f"| {work.name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
