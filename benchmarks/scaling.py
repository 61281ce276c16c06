"""Two threads beside one, start-up time, and storing into a large SQLite file.

python -m benchmarks.scaling
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from operator import attrgetter
from pathlib import Path
from random import Random

from sqlalchemy import select

from benchmarks.library import MIX, fill
from benchmarks.timing import PROGRAM, Cost, measure
from pipeline import Press
from pipeline.engine.identity import as_id
from pipeline.model.rows import COLUMNS
from pipeline.store import Store, puzzles, tables
from pipeline.store.bitmaps import upkeep
from tests.support.puzzles import PUZZLE, dug

BATCH, BATCHES = 4000, 10
RUNS = 3  # The least time counts.


def threads(folder: Path) -> None:
    (folder / "in.txt").write_text("".join(f"{puzzle}\n" for puzzle in dug(50_000)) * 200)
    for work in (["solve", "in.txt"], ["generate", "--level=hard:50000"]):

        def run(threads: int, work: list[str] = work) -> Cost:
            with tempfile.TemporaryDirectory() as empty:
                options = [f"--threads={threads}", f"--db={empty}/stock.db"]
                return measure([PROGRAM, *work, *options], folder=folder)

        def two_processes() -> Cost:
            """This is what the machine itself allows."""
            with ThreadPoolExecutor() as pool:
                return max(pool.map(run, [1, 1]), key=attrgetter("wall"))

        turns = [(run(1), run(2), two_processes()) for _ in range(RUNS)]
        one, two, apart = (min(each, key=attrgetter("wall")) for each in zip(*turns, strict=True))
        print(
            f"{' '.join(work)}: two threads {one.wall / two.wall:.2f}x in {two.megabytes:.0f} MB; "
            f"two separate processes {2 * one.wall / apart.wall:.2f}x",
            flush=True,
        )
    start = min(measure([PROGRAM, "solve", PUZZLE]).wall for _ in range(5))
    print(f"solve starts in {start:.2f} s", flush=True)


def storing(location: str, total: int) -> None:
    with Press(location, broker="") as press:
        press.generate(MIX, seed=1)
    with closing(Store.open(location, create=False).database) as database:
        fill(database, total)
        upkeep.catch_up(database, beyond=0)
        with database.read() as connection:
            query = select(*(tables.puzzles.c[name] for name in COLUMNS))
            rows = connection.execute(query.limit(BATCH)).all()
        random = Random(2)

        def store(count: int) -> float:
            fresh = [(as_id(random.randbytes(10)), *rows[n % BATCH][1:]) for n in range(count)]
            start = time.process_time()
            with database.write() as connection:
                puzzles.add(connection, fresh, 1)
                upkeep.keep_up(connection)
            return time.process_time() - start

        # Indexes that were built at one go have full pages. Split them, as growing would have.
        store(total // 30)
        upkeep.catch_up(database, beyond=0)
        spent = sum(store(BATCH) for _ in range(BATCHES))
    print(
        f"storing after {total:,}: {1e6 * spent / BATCH / BATCHES:.0f} CPU µs a puzzle", flush=True
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        threads(Path(name))
        for total in (1_000_000, 10_000_000):
            storing(f"{name}/{total}.db", total)


if __name__ == "__main__":
    main()
