"""The catalogue answers what was printed where, and begins the transactions on the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import func, select

from pipeline.errors import PressError, Released
from pipeline.model.records import Book, Provenance, Puzzle
from pipeline.model.rows import Rows, as_record
from pipeline.store.database import Database
from pipeline.store.ledger import Ledger, Publication, entries_of
from pipeline.store.queries import RECORD_COLUMNS, Selection
from pipeline.store.tables import entries, publications, puzzles, repeats

_ROWS_AT_ONCE = 5000


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def changing(self) -> Iterator[Ledger]:
        """Locks the ledger. An error in the block undoes all its changes."""
        with self._database.write() as connection:
            yield Ledger.locked(connection)

    @contextmanager
    def issuing(self, title: str, selection: Selection) -> Iterator["Issue"]:
        """Reserves puzzles as the next issue of a title. If the block fails, they are released."""
        issue = None
        try:
            with self.changing() as ledger:
                book_id = ledger.next_issue(title)
                size = ledger.enter_selection(book_id, selection)
                *earlier, book = ledger.volumes_of(title)
                unfinished = [other.volume for other in earlier if not other.published]
                issue = Issue(self._database, book, size, unfinished)
            yield issue
        finally:
            if issue and not issue.is_kept:
                issue.release()

    def publish(self, title: str, volume: int | None) -> None:
        with self.changing() as ledger:
            for book in ledger.chosen(title, volume):
                ledger.publish(book.id)

    def release(self, title: str, volume: int | None) -> None:
        with self.changing() as ledger:
            for book in ledger.chosen(title, volume):
                if book.published:
                    raise PressError(f"Volume {book.volume} of {book.title!r} is published.")
                ledger.release(book.id)

    def volume(self, title: str, volume: int) -> tuple[Publication, list[Puzzle]] | None:
        """Finds one volume of a title, with its puzzles as they are printed."""
        with self._database.read() as connection:
            ledger = Ledger(connection)
            found = (book for book in ledger.volumes_of(title) if book.volume == volume)
            return next(((book, ledger.puzzles_of(book.id)) for book in found), None)

    def books(self) -> list[Book]:
        first, again = (
            select(func.count()).where(t.c.publication_id == publications.c.id).scalar_subquery()
            for t in (entries, repeats)
        )
        query = select(
            publications.c.title, publications.c.volume, publications.c.published, first + again
        ).order_by("title_key", "volume")
        with self._database.read() as connection:
            return [
                Book(title=title, volume=volume, published=published, puzzles=held)
                for title, volume, published, held in connection.execute(query)
            ]

    def provenance(self, puzzle_id: str) -> Provenance | None:
        facts = {
            "job": puzzles.c.job_id,
            "source": puzzles.c.source,
            "tag": puzzles.c.tag,
            "book": publications.c.title,
            "volume": publications.c.volume,
            "number": entries.c.number,
            "page": entries.c.page,
            "answer_page": entries.c.answer_page,
        }
        entered = puzzles.outerjoin(entries, entries.c.puzzle_id == puzzles.c.id)
        query = select(*facts.values(), *RECORD_COLUMNS).select_from(
            entered.outerjoin(publications)
        )
        with self._database.read() as connection:
            row = connection.execute(query.where(puzzles.c.id == puzzle_id)).first()
        if row is None:
            return None
        values = dict(zip(facts, row, strict=False))
        return Provenance(record=as_record(row[len(facts) :]), **values)


class Issue:
    """Puzzles that are reserved for an export. Someone may release them at any time."""

    def __init__(
        self, database: Database, book: Publication, size: int, unfinished: list[int]
    ) -> None:
        self._database, self._book, self.size = database, book, size
        self.unfinished = unfinished  # These earlier issues of the title were never published.
        self.is_kept = False  # The caller sets this once any of the files may be out.

    def rows(self) -> Iterator[Rows]:
        for done in range(0, self.size, _ROWS_AT_ONCE):
            query = entries_of(self._book.id).where(entries.c.number > done).limit(_ROWS_AT_ONCE)
            with self._database.read() as connection:
                rows = connection.execute(query).all()
            yield rows

    def publish(self) -> None:
        """Call this before the files take their names."""
        with self._database.write() as connection:
            if not self._is_held(ledger := Ledger.locked(connection)):
                raise Released(f"{self._book.title!r} was released while it was being written.")
            ledger.publish(self._book.id)

    def release(self) -> None:
        with self._database.write() as connection:
            if self._is_held(ledger := Ledger.locked(connection)):
                ledger.release(self._book.id)

    def _is_held(self, ledger: Ledger) -> bool:
        """SQLite may give a released publication's id to a new one, but not its time."""
        books = ledger.volumes_of(self._book.title)
        return any((b.id, b.created_at) == (self._book.id, self._book.created_at) for b in books)
