"""Finding a printed puzzle among many: python -m benchmarks.readers [PRINTED]

All the puzzles are generated, and then published by an export.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.timing import PROGRAM
from pipeline import Press
from tests.support.servers import Postgres

_COPIES, _COMMANDS = 200, 9


def miscopied(puzzle: str, random: Random) -> str:
    grid = list(puzzle)
    for cell in random.sample(range(len(grid)), 2):
        grid[cell] = random.choice(".123456789".replace(grid[cell], ""))
    return "".join(grid)


def command_seconds(location: str, wanted: str, *arguments: str) -> float:
    start = time.perf_counter()
    result = subprocess.run([PROGRAM, "show", *arguments, f"--db={location}"], capture_output=True)
    if wanted not in result.stdout.decode():
        raise SystemExit(f"show {' '.join(arguments)} did not find {wanted}.")
    return time.perf_counter() - start


def report(location: str, total: int, folder: Path) -> None:
    random, calls = Random(1), []
    with Press(location, broker="") as press:
        press.generate({"easy": total}, seed=1)
        press.export(folder / "all.txt", publish="Archive")
        copies = {p.id: miscopied(p.puzzle, random) for p in press.query(sample=_COPIES, seed=1)}
        for key, copy in copies.items():
            start = time.perf_counter()
            if key not in [match.found.record.id for match in press.nearest(copy)]:
                raise SystemExit(f"{copy} did not lead to {key}.")
            calls.append(time.perf_counter() - start)
        last = press.find_printed("Archive", number=total)
    assert last
    shown = [command_seconds(location, *pair) for pair in list(copies.items())[:_COMMANDS]]
    by_number = command_seconds(location, last.record.id, "--book=Archive", f"--number={total}")
    print(f"  `nearest`: median {1000 * median(calls):.1f} ms, slowest {1000 * max(calls):.0f} ms")
    print(f"  `show GRID`: median {median(shown):.2f} s, slowest {max(shown):.2f} s")
    print(f"  `show --book --number`: {by_number:.2f} s", flush=True)


def main() -> None:
    total, server = int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Postgres()
    try:
        with tempfile.TemporaryDirectory() as name:
            for sort, location in (
                ("SQLite", f"{name}/big.db"),
                ("PostgreSQL", server.new_database()),
            ):
                print(f"{sort}, {total:,} printed puzzles")
                report(location, total, Path(name))
    finally:
        server.stop()


if __name__ == "__main__":
    main()
