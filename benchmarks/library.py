"""Queries, stats and export on large stores: python -m benchmarks.library [ROWS...]

The rows are copies of 20,000 generated puzzles under random ids, and one in a hundred is in a book.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

from sqlalchemy import insert, literal, select

from benchmarks.timing import PROGRAM, measure
from pipeline import Filter, Press
from pipeline.engine.identity import ID_LENGTH, as_id
from pipeline.store import Store, tables
from pipeline.store.database import Database
from pipeline.store.ledger import Ledger
from tests.support.servers import Postgres

MIX = {
    "easy": 11_000,
    "medium": 4000,
    "hard": 2500,
    "expert": 1500,
    "diabolical": 980,
    "extreme": 20,
}
PAGES = {
    "id": Filter(),
    "level": Filter(level="expert"),
    "rating": Filter(rating="2.6-3.2"),
    "rare rating": Filter(rating="8.3-9"),
    "minutes": Filter(minutes="20-25"),
    "unused": Filter(level="hard", used=False),
}


def fill(database: Database, total: int) -> None:
    """Copies the rows that are there up to a total. Indexes are built afterwards, to save time."""
    table, random = tables.puzzles, Random(1)
    names = ", ".join(column.name for column in table.c if column.name not in ("number", "id"))
    seeds = sum(MIX.values())
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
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
            index.create(connection)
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


def milliseconds(work: Callable[..., object], *arguments: object) -> str:
    def once() -> float:
        start = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - start

    return f"{1000 * median(once() for _ in range(3)):.0f}"


def report(location: str, total: int, folder: Path) -> None:
    with Press(location, broker="") as press:
        press.generate(MIX, seed=1)
        with closing(Store.open(location, create=False).database) as database:
            fill(database, total)

        def two_pages(where: Filter) -> None:
            last = list(press.query(where, limit=100))[-1]
            list(press.query(where, limit=100, after=last.id))

        pages = ", ".join(
            f"{name} {milliseconds(two_pages, where)}" for name, where in PAGES.items()
        )
        print(f"  ms for two pages of 100: {pages}; stats {milliseconds(press.stats)}")
    cost = measure([PROGRAM, "export", str(folder / "all.csv"), f"--db={location}"])
    print(
        f"  export: {total / cost.wall:,.0f} rows a second in {cost.megabytes:.0f} MB", flush=True
    )


def main() -> None:
    server = Postgres()
    try:
        for total in [int(word) for word in sys.argv[1:]] or [500_000, 5_000_000]:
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
