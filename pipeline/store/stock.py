"""The stock is all the stored puzzles. This reads it, and a job's transaction adds to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any

from sqlalchemy import Connection, Select, func, select, text

from pipeline.errors import PressError
from pipeline.kinds import CLASSIC, KINDS
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle, Stock, Tally
from pipeline.model.rows import Rows
from pipeline.model.steps import Technique
from pipeline.model.symmetry import Symmetry
from pipeline.store import puzzles, queries, ratings
from pipeline.store.bitmaps import upkeep
from pipeline.store.bitmaps.search import Search
from pipeline.store.database import Database
from pipeline.store.planning import in_stock
from pipeline.store.queries import Selection
from pipeline.store.tables import entries

# The stock can be counted by these fields. Those that are no numbers list their values in order.
TALLIED: dict[str, Iterable[str]] = {
    "rating": (),
    "clues": (),
    "technique": Technique,
    "techniques": Technique,
    "kind": KINDS,
    "level": Level,
    "symmetry": Symmetry,
}


class PuzzleStock:
    def __init__(self, database: Database) -> None:
        self._database = database

    def rows(self, selection: Selection) -> Iterator[Rows]:
        """Streams the rows of a selection from one snapshot, a few thousand at a time.

        A bad selection is refused by this call, before any row is asked for.
        """
        with self._searching() as connection:
            query = queries.statement(connection, selection)
        return self._stream(query, selection.is_short)

    def count(self, selection: Selection) -> int:
        with self._searching() as connection:
            return queries.count(connection, selection)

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
            key = entries.c.kind, entries.c.level
            rows = connection.execute(select(*key, func.count()).group_by(*key))
            used = Counter({(kind, level): count for kind, level, count in rows})
            totals = in_stock(connection, Filter())
        kinds = {CLASSIC.name, *(kind for kind, _ in +totals)}
        return [
            Stock(kind=kind, level=level, total=total, used=taken, unused=total - taken)
            for kind in KINDS
            for level in Level
            for total, taken in [(totals[kind, level], used[kind, level])]
            if total or (kind in kinds and level in KINDS[kind].levels)
        ]

    def tally(self, by: str, where: Filter) -> list[Tally]:
        """Counts the matches that have each value of a field, in the order of the values."""
        if (field := str(by).strip().lower()) not in TALLIED:
            raise PressError(f"Cannot count by {by!r}. Choose from: {', '.join(TALLIED)}.")
        with self._searching() as connection:
            totals, used = Search(connection, normalised(where)).count_by(field)
        places = {name: place for place, name in enumerate(TALLIED[field])}
        return [
            Tally(
                value=value,
                total=totals[value],
                used=used[value],
                unused=totals[value] - used[value],
            )
            for value in sorted(totals, key=lambda value: (places.get(value, len(places)), value))
        ]

    def _searching(self) -> AbstractContextManager[Connection]:
        """A user's own SQL may leave many rows pending. Failing to save them only costs time."""
        if not self._database.is_read_only:
            with suppress(PressError):
                upkeep.catch_up(self._database, beyond=upkeep.FAR_BEHIND)
        return self._database.read()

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
            with (
                driver.cursor(name="found", scrollable=False, binary=True) as cursor,
                ThreadPoolExecutor(1) as ahead,
            ):
                cursor.execute(str(sql), sql.params)
                # The server finds the next rows while the reader works on the last.
                rows = cursor.fetchmany(queries.ROWS_AT_ONCE)
                while rows:
                    following = ahead.submit(cursor.fetchmany, queries.ROWS_AT_ONCE)
                    yield rows
                    rows = following.result()
