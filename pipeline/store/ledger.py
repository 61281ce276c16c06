"""The ledger records which puzzles are in which publication: a volume, or a day of a feed.

A puzzle's id is the key of its entry, so the database itself keeps it out of a second book. A
puzzle that is shown again on purpose is a repeat, and has no second entry.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, Self

from sqlalchemy import (
    Connection,
    Integer,
    Select,
    Text,
    bindparam,
    delete,
    func,
    insert,
    select,
    text,
    union,
    union_all,
    update,
)

from pipeline.errors import PressError
from pipeline.model.records import Puzzle
from pipeline.model.rows import as_record
from pipeline.store import names, nearest, queries
from pipeline.store.conditions import IS_FULL
from pipeline.store.database import now
from pipeline.store.editions import Editions, StoredEdition, editions_where
from pipeline.store.names import key_of
from pipeline.store.picking import Picker
from pipeline.store.queries import RECORD_COLUMNS, Selection
from pipeline.store.tables import editions, entries, publications, puzzles, repeats

OUTSIDE = "outside"  # An export or a back catalogue has this in place of its contents.
FEED = "feed"  # So has a day of a feed.

_LOCK = 0x5D0C_0002
_AT_ONCE = 5000


class Publication(NamedTuple):
    id: int
    title: str  # This is the name of its series.
    volume: int
    contents: str  # It describes the sections that decided the puzzles.
    numbered: bool
    published: bool
    created_at: float
    day: str  # It is empty unless this is a day of a feed.
    draft: bool  # A draft is to replace a volume, once the whole series is ready.
    former_names: str  # Each line is a key.


class Place(NamedTuple):
    """Where a puzzle stands in a publication. Only an import knows a page this early."""

    number: int
    puzzle_id: str
    date: str | None = None
    page: int | None = None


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

    def editions(self, book_id: int) -> Editions:
        return Editions(self._connection, book_id)

    def picker(self, series: str, *, draft: bool = False) -> Picker:
        return Picker(self._connection, series, draft)

    def issues_of(self, series: str) -> list[Publication]:
        """Lists the publications of a series in order, drafts included."""
        return self._where(publications.c.title_key == key_of(series))

    def issues_once_of(self, series: str) -> list[Publication]:
        """Lists the publications that had a name before they were renamed."""
        found = self._where(publications.c.former_names.contains(key_of(series), autoescape=True))
        return [book for book in found if key_of(series) in book.former_names.splitlines()]

    def chosen(self, series: str, volume: int | None = None) -> list[Publication]:
        """Finds all of a series or one volume, and raises an error if there is none."""
        if not (issues := self.issues_of(series)):
            if titled := self._where(names.is_named(series)):
                raise PressError(
                    f"{series!r} is an edition's title. Name its series, {titled[0].title!r}."
                )
            raise PressError(names.unknown(self._connection, series))
        if not (found := [book for book in issues if volume in (None, book.volume)]):
            raise PressError(f"The ledger has no volume {volume} of {series!r}.")
        return found

    def holder_of(
        self, series: str, ids: Sequence[str], volume: int, day: str = ""
    ) -> Publication | None:
        """Finds the publication that has just these puzzles, though it may have been renamed."""
        places = (
            select(t.c.publication_id).filter_by(puzzle_id=ids[0]) for t in (entries, repeats)
        )
        for book in self._where(publications.c.id.in_(union_all(*places))):
            is_named = key_of(series) in (key_of(book.title), *book.former_names.splitlines())
            is_at_place = (book.volume, book.day) == (volume, day)
            if is_named and is_at_place and self.ids_of(book.id) == list(ids):
                return book
        return None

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

    def levels_of(self, book_ids: Sequence[int]) -> set[tuple[int, str]]:
        """Pairs each publication with each level that it has, repeats included."""
        own = select(entries.c.publication_id, entries.c.level)
        again = select(repeats.c.publication_id, puzzles.c.level).join_from(
            repeats, puzzles, repeats.c.puzzle_id == puzzles.c.id
        )
        query = union(
            own.where(entries.c.publication_id.in_(book_ids)),
            again.where(repeats.c.publication_id.in_(book_ids)),
        )
        return {(book, level) for book, level in self._connection.execute(query)}

    def full_grids_in(self, series: str) -> dict[int, list[int]]:
        """Gives the numbers of any full grids in a series, by the id of their publication."""
        each = (
            select(t.c.publication_id, t.c.number)
            .join_from(t, puzzles, t.c.puzzle_id == puzzles.c.id)
            .join(publications, t.c.publication_id == publications.c.id)
            .where(publications.c.title_key == key_of(series), IS_FULL)
            for t in (entries, repeats)
        )
        found = dict[int, list[int]]()
        for book_id, number in sorted(map(tuple, self._connection.execute(union_all(*each)))):
            found.setdefault(book_id, []).append(number)
        return found

    def editions_of(self, book_ids: Sequence[int]) -> list[StoredEdition]:
        """Lists the editions of some publications, oldest first."""
        return editions_where(self._connection, publications.c.id.in_(book_ids))

    def editions_of_series(self, series: str) -> list[StoredEdition]:
        return editions_where(self._connection, publications.c.title_key == key_of(series))

    def series_in(self, folder: str, day: str = "") -> str | None:
        """Names the series that has the files of a volume, or of a day, in a folder."""
        query = select(publications.c.title).join(editions).where(editions.c.folder == folder)
        name: str | None = self._connection.scalar(query.where(publications.c.day == day))
        return name

    def numbers_of(self, book_id: int) -> set[int]:
        query = select(entries.c.number).filter_by(publication_id=book_id)
        return set(self._connection.scalars(query))

    def has_puzzle(self, key: str) -> bool:
        """Tells whether a puzzle is stored, in a publication or not."""
        return self._connection.scalar(select(puzzles.c.id).filter_by(id=key)) is not None

    def homes_of(self, ids: Sequence[str]) -> dict[str, tuple[int, str]]:
        """Gives the id and the series of the publication that each used puzzle is entered in."""
        query = select(entries.c.puzzle_id, publications.c.id, publications.c.title)
        return {
            key: (book, title)
            for start in range(0, len(ids), _AT_ONCE)
            for key, book, title in self._connection.execute(
                query.join(publications).where(
                    entries.c.puzzle_id.in_(ids[start : start + _AT_ONCE])
                )
            )
        }

    def create(
        self,
        series: str,
        volume: int,
        contents: str,
        *,
        numbered: bool,
        day: str = "",
        draft: bool = False,
    ) -> int:
        """Adds an unpublished publication with no puzzles yet, and returns its id."""
        row = {"title": series, "title_key": key_of(series), "volume": volume, "day": day}
        row |= {"contents": contents, "numbered": numbered, "draft": draft, "published": False}
        change = insert(publications).values(**row, created_at=now(self._connection))
        book_id: int = self._connection.execute(change.returning(publications.c.id)).scalar_one()
        return book_id

    def outside_issues(self, series: str) -> list[Publication]:
        """Lists the issues of a series that an export or an import is about to add to."""
        earlier = self.issues_of(series)
        if not series.strip() or any(book.contents != OUTSIDE for book in earlier):
            raise PressError(
                f"{series!r} is empty, or names a book or a feed that was made here. "
                "Choose another name."
            )
        return earlier

    def next_issue(self, series: str) -> int:
        """Adds a volume to a series that is printed elsewhere, and returns its id."""
        earlier = self.outside_issues(series)
        volume = earlier[-1].volume + 1 if earlier else 1
        return self.create(series.strip(), volume, OUTSIDE, numbered=True)

    def enter(self, book_id: int, places: Iterable[Place]) -> None:
        """Enters puzzles that are in no other publication."""
        given = {"number": Integer, "date": Text, "page": Integer}
        values: dict[str, Any] = {
            name: bindparam(f"given_{name}", type_=given[name]) for name in given
        }
        values |= {"publication_id": bindparam("book", book_id), "puzzle_id": puzzles.c.id}
        values |= {"kind": puzzles.c.kind, "level": puzzles.c.level}
        values |= nearest.indexed_cells(puzzles.c.puzzle)
        source = select(*values.values()).where(puzzles.c.id == bindparam("key"))
        rows = (
            {"key": key, "given_number": number, "given_date": date, "given_page": page}
            for number, key, date, page in places
        )
        while some := list(islice(rows, _AT_ONCE)):
            self._connection.execute(insert(entries).from_select(list(values), source), some)

    def enter_repeats(
        self, book_id: int, shown: Mapping[int, Puzzle], dates: Mapping[int, str]
    ) -> None:
        """Enters puzzles that are shown again, under their numbers and with their printed grids."""
        if rows := [
            {"number": n, "date": dates.get(n), "puzzle_id": each.id}
            | {"puzzle": each.puzzle, "solution": each.solution}
            for n, each in shown.items()
        ]:
            self._connection.execute(insert(repeats).values(publication_id=book_id), rows)

    def enter_selection(self, book_id: int, selection: Selection) -> int:
        """Enters the puzzles of a selection in its order, and returns how many."""
        query = queries.statement(self._connection, replace(selection, is_for_print=True))
        ids = self._connection.scalars(query.with_only_columns(puzzles.c.id)).all()
        for start in range(0, len(ids), _AT_ONCE):
            self.append(book_id, ids[start : start + _AT_ONCE])
        return len(ids)

    def append(self, book_id: int, ids: Sequence[str]) -> None:
        """Enters unused puzzles after the publication's last."""
        highest = select(func.max(entries.c.number)).filter_by(publication_id=book_id)
        first = (self._connection.scalar(highest) or 0) + 1
        self.enter(book_id, (Place(number, key) for number, key in enumerate(ids, first)))

    def highest_number(self, series: str) -> int:
        query = select(func.max(entries.c.number)).join(publications)
        return self._connection.scalar(query.filter_by(title_key=key_of(series))) or 0

    def copy_levels(self, ids: Sequence[str]) -> None:
        """Brings the entries' copies of some puzzles' levels up to date."""
        level = select(puzzles.c.level).where(puzzles.c.id == entries.c.puzzle_id).scalar_subquery()
        change = update(entries).where(entries.c.puzzle_id.in_(ids)).values(level=level)
        self._connection.execute(change)

    def change(self, book_id: int, **values: object) -> None:
        self._connection.execute(update(publications).filter_by(id=book_id).values(values))

    def publish(self, book_id: int) -> None:
        """Publishes an issue, with the editions that it has by now."""
        self.change(book_id, published=True)
        self.editions(book_id).publish()

    def release(self, book_id: int) -> None:
        """Drops a publication. A puzzle that another has reprinted passes to that one."""
        heirs = self._heirs(book_id)
        self.editions(book_id).drop_all()
        for table in (entries, repeats):
            self._connection.execute(delete(table).filter_by(publication_id=book_id))
        self._connection.execute(delete(publications).filter_by(id=book_id))
        for heir, places in heirs.items():
            numbers = repeats.c.number.in_([place.number for place in places])
            self._connection.execute(delete(repeats).filter_by(publication_id=heir).where(numbers))
            self.enter(heir, places)
            self.editions(heir).copy_first_pages()

    def with_reprints(self) -> list[Publication]:
        """Lists the publications whose contents may name a series that they reprint."""
        return self._where(publications.c.contents.contains('"reprint"'))

    def _heirs(self, book_id: int) -> dict[int, list[Place]]:
        """A draft comes first, since it is to take the publication's place."""
        own = select(entries.c.puzzle_id).filter_by(publication_id=book_id)
        query = (
            select(*repeats.c["publication_id", "number", "puzzle_id", "date"])
            .join(publications)
            .join(puzzles, puzzles.c.id == repeats.c.puzzle_id)
            .where(repeats.c.puzzle_id.in_(own), repeats.c.puzzle == puzzles.c.puzzle)
            .where(publications.c.id != book_id)
            .order_by(publications.c.draft.desc(), publications.c.id, repeats.c.number)
        )
        heirs, passed = dict[int, list[Place]](), set[str]()
        for heir, number, key, date in self._connection.execute(query).all():
            if key not in passed:
                passed.add(key)
                heirs.setdefault(heir, []).append(Place(number, key, date))
        return heirs

    def _where(self, which: Any) -> list[Publication]:
        query = select(*(publications.c[name] for name in Publication._fields)).where(which)
        rows = self._connection.execute(query.order_by("volume", "day", "draft"))
        return [Publication(*row) for row in rows]


def entries_of(book_id: int) -> Select[Any]:
    """Selects a publication's puzzles in order, without its repeats."""
    query = select(*RECORD_COLUMNS).join_from(entries, puzzles, entries.c.puzzle_id == puzzles.c.id)
    return query.where(entries.c.publication_id == book_id).order_by(entries.c.number)
