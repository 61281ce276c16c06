"""The publication ledger. A puzzle's id is the key of its entry, so it is never in two books."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, text, update

from pipeline.errors import PressError
from pipeline.records import Book, Puzzle
from pipeline.store.conditions import key_of
from pipeline.store.connection import now
from pipeline.store.models import entries, publications, puzzles
from pipeline.store.queries import RECORD_COLUMNS, as_record

_LOCK = 0x5D0C_0002


class Publication(NamedTuple):
    id: int
    title: str
    volume: int
    contents: str
    numbered: bool
    published: bool
    created_at: float


def lock(connection: Connection) -> None:
    """One writer of the ledger at a time, until it commits. SQLite has only one anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _LOCK})


def volumes_of(connection: Connection, title: str) -> list[Publication]:
    query = select(*(publications.c[name] for name in Publication._fields))
    rows = connection.execute(query.filter_by(title_key=key_of(title)).order_by("volume"))
    return [Publication(*row) for row in rows]


def chosen(connection: Connection, title: str, volume: int | None) -> list[Publication]:
    """A title's volumes, or one of them, locked for a change."""
    lock(connection)
    found = [book for book in volumes_of(connection, title) if volume in (None, book.volume)]
    if not found:
        raise PressError(f"The ledger has no {f'volume {volume} of ' if volume else ''}{title!r}.")
    return found


def create(
    connection: Connection,
    title: str,
    volume: int,
    contents: str,
    *,
    numbered: bool,
    published: bool = False,
) -> int:
    row = {"title": title, "title_key": key_of(title), "volume": volume, "contents": contents}
    change = insert(publications).values(
        **row, numbered=numbered, published=published, created_at=now(connection)
    )
    book_id: int = connection.execute(change.returning(publications.c.id)).scalar_one()
    return book_id


def enter(connection: Connection, book_id: int, ids: Sequence[str]) -> None:
    """Adds puzzles after those that the publication has."""
    last = connection.scalar(select(func.max(entries.c.number)).filter_by(publication_id=book_id))
    numbered = enumerate(ids, (last or 0) + 1)
    if rows := [{"puzzle_id": key, "publication_id": book_id, "number": n} for n, key in numbered]:
        connection.execute(insert(entries), rows)


def record_pages(connection: Connection, pages: Mapping[str, tuple[int, int]]) -> None:
    lock(connection)
    rows = [
        {"key": key, "page": page, "answer_page": answer} for key, (page, answer) in pages.items()
    ]
    connection.execute(update(entries).where(entries.c.puzzle_id == bindparam("key")), rows)


def puzzles_of(connection: Connection, book_id: int) -> list[Puzzle]:
    query = select(*RECORD_COLUMNS).join_from(entries, puzzles, entries.c.puzzle_id == puzzles.c.id)
    query = query.where(entries.c.publication_id == book_id).order_by(entries.c.number)
    return list(map(as_record, connection.execute(query)))


def publish(connection: Connection, book_id: int) -> None:
    connection.execute(update(publications).filter_by(id=book_id).values(published=True))


def release(connection: Connection, book_id: int) -> None:
    connection.execute(delete(entries).filter_by(publication_id=book_id))
    connection.execute(delete(publications).filter_by(id=book_id))


def listing(connection: Connection) -> list[Book]:
    size = (
        select(func.count()).where(entries.c.publication_id == publications.c.id).scalar_subquery()
    )
    query = select(publications.c.title, publications.c.volume, publications.c.published, size)
    return [
        Book(title=title, volume=volume, published=published, puzzles=count)
        for title, volume, published, count in connection.execute(
            query.order_by("title_key", "volume")
        )
    ]
