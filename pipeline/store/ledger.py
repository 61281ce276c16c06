"""The ledger records which puzzles are in which publication.

A puzzle's id is the key of its entry, so the database itself keeps it out of a second book.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from sqlalchemy import (
    Connection,
    Select,
    bindparam,
    delete,
    func,
    insert,
    select,
    text,
    union_all,
    update,
)

from pipeline.errors import PressError
from pipeline.model.filters import Filter
from pipeline.model.records import Puzzle
from pipeline.model.rows import as_record
from pipeline.store import queries
from pipeline.store.conditions import key_of
from pipeline.store.database import now
from pipeline.store.queries import RECORD_COLUMNS, Selection
from pipeline.store.tables import entries, publications, puzzles, repeats

_LOCK = 0x5D0C_0002
_ENTRIES_AT_ONCE = 5000
_OUTSIDE = "outside"  # An export or a back catalogue has this in place of its contents.


class Publication(NamedTuple):
    id: int
    title: str
    volume: int
    contents: str  # It describes the sections that decided the puzzles.
    numbered: bool
    published: bool
    created_at: float


class Ledger:
    """The ledger within a transaction that the store has begun. To change it, lock it first."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @classmethod
    def locked(cls, connection: Connection) -> Self:
        """Shuts other writers out until the transaction ends. SQLite has only one anyway."""
        if connection.dialect.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _LOCK})
        return cls(connection)

    def volumes_of(self, title: str) -> list[Publication]:
        query = select(*(publications.c[name] for name in Publication._fields))
        rows = self._connection.execute(query.filter_by(title_key=key_of(title)).order_by("volume"))
        return [Publication(*row) for row in rows]

    def chosen(self, title: str, volume: int | None) -> list[Publication]:
        """Finds all of a title's volumes or one of them, and raises an error if there is none."""
        found = [book for book in self.volumes_of(title) if volume in (None, book.volume)]
        if not found:
            which = f"volume {volume} of " if volume else ""
            raise PressError(f"The ledger has no {which}{title!r}.")
        return found

    def puzzles_of(self, book_id: int) -> list[Puzzle]:
        """Lists a publication's puzzles as they are printed, repeats included."""
        found = list(map(as_record, self._connection.execute(entries_of(book_id))))
        query = select(
            repeats.c.number, repeats.c.puzzle, repeats.c.solution, *RECORD_COLUMNS
        ).join_from(repeats, puzzles, repeats.c.puzzle_id == puzzles.c.id)
        for number, puzzle, solution, *row in self._connection.execute(
            query.where(repeats.c.publication_id == book_id).order_by(repeats.c.number)
        ):
            found.insert(number - 1, replace(as_record(row), puzzle=puzzle, solution=solution))
        return found

    def ids_of(self, book_id: int) -> list[str]:
        """Lists the ids of a publication's puzzles as they are printed, repeats included."""
        each = (
            select(t.c.puzzle_id, t.c.number).filter_by(publication_id=book_id)
            for t in (entries, repeats)
        )
        return list(self._connection.scalars(union_all(*each).order_by("number")))

    def has_puzzle(self, key: str) -> bool:
        """Tells whether a puzzle is stored, in a publication or not."""
        return self._connection.scalar(select(puzzles.c.id).filter_by(id=key)) is not None

    def count(self, where: Filter) -> int:
        """Counts the stored puzzles that match, as this transaction has left them."""
        return queries.count(self._connection, where)

    def sample(self, where: Filter, size: int, seed: int) -> list[Puzzle]:
        """Picks among the stored puzzles that match, as this transaction has left them."""
        query = queries.statement(self._connection, Selection(where, sample=size, seed=seed))
        return list(map(as_record, self._connection.execute(query)))

    def create(self, title: str, volume: int, contents: str, *, numbered: bool) -> int:
        """Adds an unpublished publication with no puzzles yet, and returns its id."""
        row = {"title": title, "title_key": key_of(title), "volume": volume, "contents": contents}
        change = insert(publications).values(
            **row, numbered=numbered, published=False, created_at=now(self._connection)
        )
        book_id: int = self._connection.execute(change.returning(publications.c.id)).scalar_one()
        return book_id

    def next_issue(self, title: str) -> int:
        """Adds a volume to a title that is not one of our own books, and returns its id."""
        earlier = self.volumes_of(title)
        if not title.strip() or any(book.contents != _OUTSIDE for book in earlier):
            raise PressError(
                f"{title!r} is empty or the title of a book made here. Choose another."
            )
        volume = earlier[-1].volume + 1 if earlier else 1
        return self.create(title.strip(), volume, _OUTSIDE, numbered=True)

    def enter(self, book_id: int, ids: Mapping[int, str]) -> None:
        """Enters puzzles under the numbers that they have in the publication."""
        copies = {
            name: select(puzzles.c[name]).where(puzzles.c.id == bindparam("key")).scalar_subquery()
            for name in ("kind", "level")
        }
        change = insert(entries).values(
            puzzle_id=bindparam("key"), publication_id=book_id, **copies
        )
        if rows := [{"key": key, "number": n} for n, key in ids.items()]:
            self._connection.execute(change, rows)

    def enter_repeats(self, book_id: int, disguises: Mapping[int, Puzzle]) -> None:
        if rows := [
            {"number": n, "puzzle_id": shown.id, "puzzle": shown.puzzle, "solution": shown.solution}
            for n, shown in disguises.items()
        ]:
            self._connection.execute(insert(repeats).values(publication_id=book_id), rows)

    def enter_selection(self, book_id: int, selection: Selection) -> int:
        """Enters the puzzles of a selection in its order, and returns how many."""
        query = queries.statement(self._connection, selection)
        ids = self._connection.scalars(query.with_only_columns(puzzles.c.id)).all()
        for start in range(0, len(ids), _ENTRIES_AT_ONCE):
            self._append(book_id, ids[start : start + _ENTRIES_AT_ONCE])
        return len(ids)

    def enter_unused(self, book_id: int, ids: Sequence[str]) -> dict[str, str]:
        """Enters the puzzles that are in no publication. Returns the titles of those in another."""
        query = select(entries.c.puzzle_id, publications.c.id, publications.c.title)
        rows = self._connection.execute(
            query.join(publications).where(entries.c.puzzle_id.in_(ids))
        )
        taken = {key: (book, title) for key, book, title in rows}
        self._append(book_id, [key for key in dict.fromkeys(ids) if key not in taken])
        return {key: title for key, (book, title) in taken.items() if book != book_id}

    def record_pages(self, book_id: int, pages: Sequence[tuple[int, int]]) -> None:
        """Records the page of each puzzle and of its answer, given in the order of the puzzles."""
        rows = [
            {"key": number, "page": page, "answer_page": answer}
            for number, (page, answer) in enumerate(pages, 1)
        ]
        change = update(entries).filter_by(publication_id=book_id)
        self._connection.execute(change.where(entries.c.number == bindparam("key")), rows)

    def copy_levels(self, ids: Sequence[str]) -> None:
        """Brings the entries' copies of some puzzles' levels up to date."""
        level = select(puzzles.c.level).where(puzzles.c.id == entries.c.puzzle_id).scalar_subquery()
        change = update(entries).where(entries.c.puzzle_id.in_(ids)).values(level=level)
        self._connection.execute(change)

    def publish(self, book_id: int) -> None:
        self._connection.execute(update(publications).filter_by(id=book_id).values(published=True))

    def release(self, book_id: int) -> None:
        for table in (entries, repeats):
            self._connection.execute(delete(table).filter_by(publication_id=book_id))
        self._connection.execute(delete(publications).filter_by(id=book_id))

    def _append(self, book_id: int, ids: Sequence[str]) -> None:
        highest = select(func.max(entries.c.number)).filter_by(publication_id=book_id)
        self.enter(book_id, dict(enumerate(ids, (self._connection.scalar(highest) or 0) + 1)))


def entries_of(book_id: int) -> Select[Any]:
    """Selects a publication's puzzles in order, without its repeats."""
    query = select(*RECORD_COLUMNS).join_from(entries, puzzles, entries.c.puzzle_id == puzzles.c.id)
    return query.where(entries.c.publication_id == book_id).order_by(entries.c.number)
