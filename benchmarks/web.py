"""How long the desk's pages take on a stock of a million puzzles, on SQLite and on PostgreSQL.

python -m benchmarks.web
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.library import MIX, fill
from pipeline import Filter, Press
from pipeline.store import Store
from tests.support import servers
from tests.support.desk import RunningDesk

TOTAL, TRIES = 1_000_000, 5
PAGES = [
    "/",
    "/puzzles",
    "/puzzles?level=hard",
    "/puzzles?level=extreme&used=false",
    "/puzzles?level=easy&sort=-minutes",
    "/puzzles?level=extreme&sort=minutes",
    "/puzzles?level=expert&sort=rating",
    "/puzzles?level=hard&sort=-added",
    "/puzzles?kind=6x6",
    "/puzzles?kind=9x9",
    "/puzzles?rating=2.6-3.2",
    "/puzzles?clues=22-24",
    "/puzzles?needs=x-wing",
    "/puzzles?book=Used",
    "/puzzles?needs=jellyfish",
    "/puzzles?job=1",
    "/puzzles?job=2",
    "/puzzles?tag=nothing",
    "/puzzles?imported=true",
    "/puzzles/{id}?step=20",
    "/books",
    "/series?name=Used",
    "/make",
    "/jobs",
    "/api/puzzles?level=hard&limit=100",
    "/metrics",
]


def timings(location: str, folder: Path) -> dict[str, float]:
    with Press(location, broker="") as press:
        press.generate(MIX, seed=1)
        with closing(Store.open(location, create=False).database) as database:
            fill(database, TOTAL)
        press.upgrade()
        press.generate({"easy": 100}, kind="6x6", seed=1)
        key = next(press.query(Filter(level="diabolical"), limit=1)).id
    desk = RunningDesk(folder, f"--db={location}", "--broker=")

    def milliseconds(page: str) -> float:
        start = time.monotonic()
        desk.http.get(page.format(id=key)).raise_for_status()
        return 1000 * (time.monotonic() - start)

    try:
        return {page: median(milliseconds(page) for _ in range(TRIES)) for page in PAGES}
    finally:
        desk.stop()


def main() -> None:
    postgres = servers.Postgres()
    try:
        with tempfile.TemporaryDirectory() as name:
            both = [timings(db, Path(name)) for db in (f"{name}/stock.db", postgres.new_database())]
    finally:
        postgres.stop()
    print("| Page | SQLite | PostgreSQL |")
    for page in PAGES:
        print(f"| `{page}` | {' | '.join(f'{times[page]:.0f} ms' for times in both)} |")


if __name__ == "__main__":
    main()
