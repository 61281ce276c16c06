"""The catalogue answers what was printed where, and begins the transactions on the ledger."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select, true

from pipeline.errors import PressError
from pipeline.model.cages import Cage
from pipeline.model.editions import Edition
from pipeline.model.records import Book, Provenance
from pipeline.store import lookup, names, nearest
from pipeline.store.bitmaps import upkeep
from pipeline.store.database import Database
from pipeline.store.editions import editions_where
from pipeline.store.exports import Issue
from pipeline.store.ledger import FEED, Ledger
from pipeline.store.names import key_of
from pipeline.store.queries import Selection
from pipeline.store.tables import entries, publications, repeats


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def changing(self) -> Iterator[Ledger]:
        """Locks the ledger. An error in the block undoes all its changes."""
        with self._database.write() as connection:
            yield Ledger.locked(connection)
            upkeep.keep_up(connection)

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        with self._database.read() as connection:
            yield Ledger(connection)

    @contextmanager
    def issuing(self, series: str, selection: Selection) -> Iterator[Issue]:
        """Reserves puzzles as the next issue of a series. If the block fails, they are released."""
        issue = None
        try:
            with self.changing() as ledger:
                book_id = ledger.next_issue(series)
                size = ledger.enter_selection(book_id, selection)
                *earlier, book = ledger.issues_of(series)
                unfinished = [other.volume for other in earlier if not other.published]
                issue = Issue(self._database, book, size, unfinished)
            yield issue
        finally:
            if issue and not issue.is_kept:
                issue.release()

    def publish(self, series: str, volume: int | None) -> None:
        with self.changing() as ledger:
            for book in ledger.chosen(series, volume):
                if not book.draft:
                    ledger.publish(book.id)

    def release(
        self,
        series: str,
        volume: int | None,
        since: str | None,
        approve: Callable[[list[Book]], None],
    ) -> None:
        """`approve` is first shown what would go. `since` spares the earlier days of a feed."""
        with self._database.write() as connection:
            ledger = Ledger.locked(connection)
            issues = ledger.chosen(series, volume)
            if since and issues[0].contents != FEED:
                raise PressError(f"{series!r} is not a feed, so it cannot be released by date.")
            if not (issues := [book for book in issues if book.day >= (since or "")]):
                raise PressError(f"{series!r} has no day from {since} on.")
            approve(_books(connection, publications.c.id.in_([book.id for book in issues])))
            for book in reversed(issues):
                ledger.release(book.id)

    def free_unfinished(self, series: str, contents: str, may_free: Callable[[], bool]) -> None:
        """Releases the issues that have no files. `may_free` is asked under the lock."""
        with self.changing() as ledger:
            issues = [
                b for b in ledger.issues_of(series) if b.contents == contents and not b.published
            ]
            unfinished = [book for book in issues if not ledger.editions(book.id).all()]
            for book in reversed(unfinished) if unfinished and may_free() else []:
                ledger.release(book.id)

    def rename(self, old: str, new: str) -> None:
        """Files still have the old name, so each issue remembers it."""
        if not (new := " ".join(new.split())) or len(new) > 200:
            raise PressError("The name of a series must have from 1 to 200 characters.")
        with self.changing() as ledger:
            issues = ledger.chosen(old)
            if key_of(new) != key_of(old) and ledger.issues_of(new):
                raise PressError(f"The ledger already has {new!r}. Choose another name.")
            for book in issues:
                former = "\n".join([*book.former_names.splitlines(), key_of(old)])
                ledger.change(book.id, title=new, title_key=key_of(new), former_names=former)
            for book in ledger.with_reprints():
                ledger.change(book.id, contents=_reprinting(book.contents, old, new))

    def books(self, series: str | None = None) -> list[Book]:
        which = true() if series is None else publications.c.title_key == key_of(series)
        with self._database.read() as connection:
            return _books(connection, which)

    def names(self) -> list[str]:
        """Lists the names of the series in order."""
        query = select(publications.c.title_key, publications.c.title).where(~publications.c.draft)
        with self._database.read() as connection:
            return list(
                dict(connection.execute(query.distinct().order_by("title_key")).all()).values()
            )

    def latest_names(self, count: int) -> list[str]:
        """Lists the series that were added to last, the latest first."""
        query = select(publications.c.title_key).where(~publications.c.draft).group_by("title_key")
        with self._database.read() as connection:
            return list(
                connection.scalars(query.order_by(func.max(publications.c.id).desc()).limit(count))
            )

    def contents_by_series(self) -> dict[str, str]:
        """Gives the contents of one issue of each series, by the series' key."""
        query = select(publications.c.title_key, func.min(publications.c.contents))
        with self._database.read() as connection:
            return dict(connection.execute(query.group_by(publications.c.title_key)).all())

    def unknown(self, name: str) -> str | None:
        """Says so if a name is neither a series nor the title of an edition."""
        with self._database.read() as connection:
            return None if names.is_known(connection, name) else names.unknown(connection, name)

    def provenance(self, puzzle_id: str, grid: str | None = None) -> Provenance | None:
        """If a book has shown the puzzle in the disguise of `grid`, that place is given."""
        with self._database.read() as connection:
            found = lookup.provenance(connection, puzzle_id)
            return lookup.in_disguise(connection, found, grid) if found and grid else found

    def printed_at(
        self,
        book: str,
        volume: int | None,
        number: int | None,
        date: str | None,
        edition: str | None,
    ) -> Provenance | None:
        with self._database.read() as connection:
            return lookup.printed_at(connection, book, volume, number, date, edition)

    def printed_near(self, grid: str) -> list[tuple[str, str]]:
        with self._database.read() as connection:
            return nearest.printed_near(connection, grid)

    def killers_near(self, grid: str, cages: Sequence[Cage]) -> list[str]:
        with self._database.read() as connection:
            return nearest.killers_near(connection, grid, cages)


def _books(connection: Connection, which: ColumnElement[bool]) -> list[Book]:
    """The days of a feed are all its volume 1, so they make one record."""

    def over(measure: Callable[..., ColumnElement[Any]], column: str) -> list[ColumnElement[Any]]:
        return [
            select(measure(t.c[column]))
            .filter_by(publication_id=publications.c.id)
            .scalar_subquery()
            for t in (entries, repeats)
        ]

    which &= ~publications.c.draft
    editions = defaultdict[int, list[Edition]](list)
    for _, book_id, edition in editions_where(connection, which):
        editions[book_id].append(edition)
    query = select(
        *publications.c["id", "title_key", "title", "volume", "published"],
        *over(func.count, "number"),
        *over(func.min, "date"),
        *over(func.max, "date"),
    )
    volumes = defaultdict(list)
    for row in connection.execute(query.where(which).order_by("title_key", "volume", "day")):
        volumes[row.title_key, row.volume].append(row)
    return [
        Book(
            title=rows[0].title,
            volume=rows[0].volume,
            puzzles=sum(count for row in rows for count in row[5:7]),
            published=any(row.published for row in rows),
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
            editions=tuple({str(e): e for row in rows for e in editions[row.id]}.values()),
        )
        for rows in volumes.values()
        for dates in [[date for row in rows for date in row[7:] if date]]
    ]


def _reprinting(contents: str, old: str, new: str) -> str:
    """Gives a volume's contents with another name for a series that it reprints."""
    sections = json.loads(contents)
    for section in sections:
        if key_of(old) in section.get("reprint", []):
            section["reprint"] = sorted({*section["reprint"]} - {key_of(old)} | {key_of(new)})
    return json.dumps(sections, sort_keys=True)
