"""Queries, stats and export on large stores: python -m benchmarks.library [ROWS...]

The rows are copies of 20,000 generated puzzles under random ids, and one in a hundred is in a book.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import cycle, product
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, TypeVar

from sqlalchemy import insert, literal, select

from benchmarks.timing import PROGRAM, measure
from pipeline import Filter, Press
from pipeline.engine.identity import ID_LENGTH, as_id
from pipeline.store import Store, tables
from pipeline.store.database import Database
from pipeline.store.ledger import Ledger
from tests.support.servers import Postgres

Item = TypeVar("Item")

MIX = {
    "easy": 11_000,
    "medium": 4000,
    "hard": 2500,
    "expert": 1500,
    "diabolical": 980,
    "extreme": 20,
}
PAGE = 50
COMMON = [
    *(Filter(level=level) for level in ("easy", "expert", "extreme")),
    *(Filter(), Filter(kind="6x6"), Filter(level="hard", used=False)),
    *(Filter(rating="2.6-3.2"), Filter(rating="8.3-9"), Filter(minutes="20-25")),
]
SCARCE = [
    *(Filter(needs="jellyfish"), Filter(clues="17-20"), Filter(level="easy", symmetry="mirror")),
    *(Filter(avoids="hidden-single"), Filter(rating="7-", minutes="-25"), Filter(imported=True)),
    *(Filter(needs="swordfish,xy-wing", clues="30-"), Filter(level="extreme", used=True)),
    Filter(job=2),
]
# Random filters take up to four of these fields.
CHOICES: dict[str, list[Any]] = {
    "level": ["easy", "hard", "diabolical", "medium,expert", "extreme"],
    "rating": ["-1.5", "2-4.2", "6.6", "7-"],
    "minutes": ["-13", "18-22", "33-"],
    "clues": ["-24", "26-29", "32-"],
    "needs": ["naked-single", "x-wing", "bug", "pointing,forcing-chain"],
    "avoids": ["direct-hidden-pair", "claiming,naked-pair"],
    "symmetry": ["rotate180"],
    "used": [True, False],
    "imported": [False],
    "job": [1],
}
SORTS = [
    sign + name for name in ("id", "rating", "minutes", "clues", "added") for sign in ("", "-")
]
_INDEXES = {
    "sqlite": "SELECT name, sql FROM sqlite_master",
    "postgresql": "SELECT indexname, indexdef FROM pg_indexes",
}


def fill(database: Database, total: int) -> None:
    """Copies the rows that are there up to a total. Indexes are built afterwards, to save time."""
    table, random = tables.puzzles, Random(1)
    names = ", ".join(column.name for column in table.c if column.name not in ("number", "id"))
    seeds = sum(MIX.values())
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        listing = _INDEXES[connection.dialect.name]
        definitions = dict[str, str](connection.exec_driver_sql(listing).all())
        for index in table.indexes:
            index.drop(connection)
        for _ in range(total // seeds - 1):
            prefix = as_id(random.randbytes(10))[: ID_LENGTH // 2]
            connection.exec_driver_sql(
                f"INSERT INTO puzzles (id, {names}) "
                f"SELECT substr(id, {1 + random.randrange(9)}, 8) || '{prefix}', {names} "
                f"FROM puzzles WHERE number <= {seeds}"
            )
        for index in table.indexes:
            connection.exec_driver_sql(definitions[str(index.name)])
        book = Ledger.locked(connection).next_issue("Used")
        used = select(table.c.id, literal(book), table.c.number, table.c.kind, table.c.level).where(
            table.c.number % 100 == 0
        )
        connection.execute(
            insert(tables.entries).from_select(
                ["puzzle_id", "publication_id", "number", "kind", "level"], used
            )
        )
    if not database.is_sqlite:  # as autovacuum would have done along the way
        with database.engine.connect().execution_options(
            isolation_level="AUTOCOMMIT"
        ) as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def milliseconds(work: Callable[[Item], object], items: Iterable[Item]) -> str:
    """Gives the median and the slowest of the items, each of which is the median of three runs."""

    def once(item: Item) -> float:
        start = time.perf_counter()
        work(item)
        return 1000 * (time.perf_counter() - start)

    times = [median(once(item) for _ in range(3)) for item in items]
    return f"{median(times):.0f} ms, {max(times):.0f} ms"


def random_filters(count: int) -> list[Filter]:
    random = Random(2)
    picks = (random.sample(list(CHOICES), random.randint(1, 4)) for _ in range(count))
    return [Filter(**{name: random.choice(CHOICES[name]) for name in names}) for names in picks]


def time_queries(press: Press) -> None:
    def page(asked: tuple[Filter, str | None]) -> object:
        return list(press.query(asked[0], sort=asked[1], limit=PAGE))

    def sample(where: Filter) -> object:
        return list(press.query(where, sample=PAGE, seed=1))

    filters = [*SCARCE, *random_filters(40)]
    sorted_pages = [*product(SCARCE, SORTS), *zip(random_filters(100), cycle(SORTS))]
    for name, times in (
        ("A common page", milliseconds(page, product(COMMON, [None]))),
        ("The first page of any filter and sort", milliseconds(page, sorted_pages)),
        ("A count", milliseconds(press.count, filters)),
        ("A sample", milliseconds(sample, filters[::2])),
        ("stats --by", milliseconds(press.stats_by, ["rating", "clues", "technique", "kind"])),
    ):
        print(f"  {name}: {times}", flush=True)


def report(location: str, total: int, folder: Path) -> None:
    with Press(location, broker="") as press:
        press.generate(MIX, seed=1)
        with closing(Store.open(location, create=False).database) as database:
            fill(database, total)
        upgrade = measure([PROGRAM, "db", "upgrade", f"--db={location}"])
        print(f"  Making the bitmaps: {upgrade.wall:.0f} s")
        press.generate({"easy": 5000}, kind="6x6", seed=1)  # These rows stay pending.
        time_queries(press)
    cost = measure([PROGRAM, "export", str(folder / "all.csv"), f"--db={location}"])
    print(
        f"  export: {total / cost.wall:,.0f} rows a second in {cost.megabytes:.0f} MB", flush=True
    )


def main() -> None:
    server = Postgres()
    try:
        for total in [int(word) for word in sys.argv[1:]] or [5_000_000]:
            with tempfile.TemporaryDirectory() as name:
                for sort, location in (
                    ("SQLite", f"{name}/big.db"),
                    ("PostgreSQL", server.new_database()),
                ):
                    print(f"{sort}, {total:,} puzzles")
                    report(location, total, Path(name))
    finally:
        server.stop()


if __name__ == "__main__":
    main()
