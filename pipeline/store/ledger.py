"""The publication ledger. A puzzle's id is the key of its entry, so it is never in two books."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, text, update

from pipeline.errors import PressError
from pipeline.model.records import Book, Provenance, Puzzle
from pipeline.model.rows import Rows, as_record
from pipeline.store.conditions import key_of
from pipeline.store.connection import Database, now
from pipeline.store.models import entries, publications, puzzles, repeats
from pipeline.store.queries import RECORD_COLUMNS

_LOCK = 0x5D0C_0002
_PAGE = 5000
_OUTSIDE = "outside"  # the contents of an export or a back catalogue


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
    enter_at(connection, book_id, dict(enumerate(ids, (last or 0) + 1)))


def enter_at(connection: Connection, book_id: int, ids: Mapping[int, str]) -> None:
    copies = {
        name: select(puzzles.c[name]).where(puzzles.c.id == bindparam("key")).scalar_subquery()
        for name in ("kind", "level")
    }
    change = insert(entries).values(puzzle_id=bindparam("key"), publication_id=book_id, **copies)
    if rows := [{"key": key, "number": n} for n, key in ids.items()]:
        connection.execute(change, rows)


def enter_repeats(connection: Connection, book_id: int, disguises: Mapping[int, Puzzle]) -> None:
    if rows := [
        {
            "number": number,
            "puzzle_id": shown.id,
            "puzzle": shown.puzzle,
            "solution": shown.solution,
        }
        for number, shown in disguises.items()
    ]:
        connection.execute(insert(repeats).values(publication_id=book_id), rows)


def next_issue(connection: Connection, title: str) -> int:
    """Locks the ledger and adds a volume to a title that is not one of our own books."""
    lock(connection)
    earlier = volumes_of(connection, title)
    if not title.strip() or any(book.contents != _OUTSIDE for book in earlier):
        raise PressError(f"{title!r} is empty or the title of a book made here. Choose another.")
    return create(
        connection, title.strip(), earlier[-1].volume + 1 if earlier else 1, _OUTSIDE, numbered=True
    )


def enter_all(connection: Connection, book_id: int, query: Select[Any]) -> int:
    """Enters the puzzles of a query in its order, and returns how many."""
    ids = connection.scalars(query.with_only_columns(puzzles.c.id)).all()
    for start in range(0, len(ids), _PAGE):
        enter(connection, book_id, ids[start : start + _PAGE])
    return len(ids)


def enter_unused(connection: Connection, book_id: int, ids: Sequence[str]) -> dict[str | None, str]:
    """Enters those that are in no publication. Returns the titles of those in another."""
    lock(connection)
    query = select(entries.c.puzzle_id, publications.c.id, publications.c.title).join(publications)
    taken = {
        key: (book, title)
        for key, book, title in connection.execute(query.where(entries.c.puzzle_id.in_(ids)))
    }
    enter(connection, book_id, [key for key in dict.fromkeys(ids) if key not in taken])
    return {key: title for key, (book, title) in taken.items() if book != book_id}


def provenance(connection: Connection, puzzle_id: str) -> Provenance | None:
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
    joined = puzzles.outerjoin(entries, entries.c.puzzle_id == puzzles.c.id).outerjoin(publications)
    query = select(*facts.values(), *RECORD_COLUMNS).select_from(joined)
    row = connection.execute(query.where(puzzles.c.id == puzzle_id)).first()
    if row is None:
        return None
    return Provenance(record=as_record(row[len(facts) :]), **dict(zip(facts, row, strict=False)))


def record_pages(connection: Connection, book_id: int, pages: Sequence[tuple[int, int]]) -> None:
    """Of each puzzle and its answer, in the order of their numbers."""
    lock(connection)
    rows = [
        {"key": n, "page": page, "answer_page": answer} for n, (page, answer) in enumerate(pages, 1)
    ]
    change = update(entries).filter_by(publication_id=book_id)
    connection.execute(change.where(entries.c.number == bindparam("key")), rows)


def puzzles_of(connection: Connection, book_id: int) -> list[Puzzle]:
    """As they are printed, repeats included."""
    found = list(map(as_record, connection.execute(_contents(book_id))))
    query = select(
        repeats.c.number, repeats.c.puzzle, repeats.c.solution, *RECORD_COLUMNS
    ).join_from(repeats, puzzles, repeats.c.puzzle_id == puzzles.c.id)
    for number, puzzle, solution, *row in connection.execute(
        query.where(repeats.c.publication_id == book_id).order_by(repeats.c.number)
    ):
        found.insert(number - 1, replace(as_record(row), puzzle=puzzle, solution=solution))
    return found


def pages_of(database: Database, book_id: int) -> Iterator[Rows]:
    for done in count(0, _PAGE):
        with database.read() as connection:
            rows = connection.execute(
                _contents(book_id).where(entries.c.number > done).limit(_PAGE)
            ).all()
        if not rows:
            return
        yield rows


def _contents(book_id: int) -> Select[Any]:
    query = select(*RECORD_COLUMNS).join_from(entries, puzzles, entries.c.puzzle_id == puzzles.c.id)
    return query.where(entries.c.publication_id == book_id).order_by(entries.c.number)


def publish(connection: Connection, book_id: int) -> None:
    connection.execute(update(publications).filter_by(id=book_id).values(published=True))


def release(connection: Connection, book_id: int) -> None:
    for table in (entries, repeats):
        connection.execute(delete(table).filter_by(publication_id=book_id))
    connection.execute(delete(publications).filter_by(id=book_id))


def listing(connection: Connection) -> list[Book]:
    first, again = (
        select(func.count()).where(table.c.publication_id == publications.c.id).scalar_subquery()
        for table in (entries, repeats)
    )
    query = select(
        publications.c.title, publications.c.volume, publications.c.published, first + again
    )
    return [
        Book(title=title, volume=volume, published=published, puzzles=held)
        for title, volume, published, held in connection.execute(
            query.order_by("title_key", "volume")
        )
    ]
