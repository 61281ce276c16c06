"""The catalogue answers what was printed where, and begins the transactions on the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from sqlalchemy import func, select

from pipeline.errors import PressError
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
    def issuing(self, title: str, selection: Selection) -> Iterator[tuple[int, Iterator[Rows]]]:
        """Reserves puzzles as the next issue of a title, and yields their count and their rows.

        The issue is published when the block ends. If it is empty or the block fails, it is
        released instead.
        """
        with self.changing() as ledger:
            issue = ledger.next_issue(title)
            size = ledger.enter_selection(issue, selection)
        is_written = False
        try:
            yield size, self._rows_of(issue)
            is_written = size > 0
        finally:
            with self.changing() as ledger:
                (ledger.publish if is_written else ledger.release)(issue)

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

    def _rows_of(self, book_id: int) -> Iterator[Rows]:
        for done in count(0, _ROWS_AT_ONCE):
            query = entries_of(book_id).where(entries.c.number > done).limit(_ROWS_AT_ONCE)
            with self._database.read() as connection:
                rows = connection.execute(query).all()
            if not rows:
                return
            yield rows
