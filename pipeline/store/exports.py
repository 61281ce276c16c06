"""An export that is published becomes the next issue of its series."""

from collections.abc import Iterator

from pipeline.errors import Released
from pipeline.model.rows import Rows
from pipeline.store.database import Database
from pipeline.store.ledger import Ledger, Publication, entries_of
from pipeline.store.tables import entries

_ROWS_AT_ONCE = 5000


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
        books = ledger.issues_of(self._book.title)
        return any((b.id, b.created_at) == (self._book.id, self._book.created_at) for b in books)
