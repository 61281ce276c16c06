"""The stock is all the stored puzzles. This reads it, and a job's transaction adds to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, func, select, text

from pipeline.kinds import CLASSIC, KINDS
from pipeline.model.filters import Filter
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle, Stock
from pipeline.model.rows import Rows
from pipeline.store import planning, puzzles, queries, ratings
from pipeline.store.database import Database
from pipeline.store.queries import Selection
from pipeline.store.tables import entries, stock_changes


class PuzzleStock:
    def __init__(self, database: Database) -> None:
        self._database = database

    def rows(self, selection: Selection) -> Iterator[Rows]:
        """Streams the rows of a selection from one snapshot, a few thousand at a time.

        A bad selection is refused by this call, before any row is asked for.
        """
        with self._database.read() as connection:
            query = queries.statement(connection, selection)
        return self._stream(query, selection.is_short)

    def count(self, selection: Selection) -> int:
        with self._database.read() as connection:
            return queries.count(connection, selection)

    def exceeds(self, where: Filter, number: int) -> bool:
        """Tells whether more than so many puzzles match, without counting them all."""
        with self._database.read() as connection:
            return planning.exceeds(connection, where, number)

    def known_ids(self, ids: Iterable[str]) -> set[str]:
        """Returns those of the ids that are stored."""
        with self._database.read_routinely() as connection:
            return puzzles.known_ids(connection, ids)

    def stale_in_span(self, after: int, last: int) -> list[Puzzle]:
        """Lists by kind the puzzles in a span of row numbers that an older rater rated."""
        with self._database.read() as connection:
            return ratings.stale_in_span(connection, after, last)

    def by_level(self) -> list[Stock]:
        """Counts every level of the classic kind, and of any other kind that is stored."""
        with self._database.read() as connection:
            used = _by_level(connection, entries, func.count())
            totals = _by_level(connection, stock_changes, func.sum(stock_changes.c.change))
        kinds = {CLASSIC.name, *(kind for kind, _ in +totals)}
        return [
            Stock(kind=kind, level=level, total=total, used=taken, unused=total - taken)
            for kind in KINDS
            for level in Level
            for total, taken in [(totals[kind, level], used[kind, level])]
            if total or (kind in kinds and level in KINDS[kind].levels)
        ]

    def _stream(self, query: Select[Any], is_short: bool) -> Iterator[Rows]:
        """Rows come straight from the driver, since wrapping each would double an export's time."""
        if is_short:  # The reader may be slow, so the transaction ends before it gets a row.
            with self._database.read() as connection, connection.execute(query) as result:
                rows = result.cursor.fetchall()
            yield from filter(None, [rows])
            return
        with self._database.read() as connection:
            if self._database.is_sqlite:
                with connection.execute(query) as result:
                    yield from iter(partial(result.cursor.fetchmany, queries.ROWS_AT_ONCE), [])
                return
            # This holds no locks that a writer wants, so it may wait for the reader.
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            sql = query.compile(connection, compile_kwargs={"render_postcompile": True})
            driver: Any = connection.connection.driver_connection
            with driver.cursor(name="found", scrollable=False) as cursor:
                cursor.execute(str(sql), sql.params)
                yield from iter(partial(cursor.fetchmany, queries.ROWS_AT_ONCE), [])


def _by_level(
    connection: Connection, table: Table, measure: ColumnElement[Any]
) -> Counter[tuple[str, str]]:
    key = table.c.kind, table.c.level
    rows = connection.execute(select(*key, measure).group_by(*key))
    return Counter({(kind, level): int(number) for kind, level, number in rows})
