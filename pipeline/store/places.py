"""Builds the SQL that says where a book prints its puzzles."""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    Subquery,
    Text,
    cast,
    exists,
    func,
    null,
    select,
    union_all,
)

from pipeline.errors import PressError
from pipeline.model.editions import Edition, traits_of
from pipeline.store.editions import editions_where
from pipeline.store.names import is_named, key_of
from pipeline.store.tables import edition_pages, editions, entries, publications, puzzles, repeats


def places_where(*which: ColumnElement[bool]) -> Subquery:
    """Selects every place in some publications. Only a repeat has a `puzzle` and a `solution`."""
    book = publications.c["title", "volume", "day"]
    names = "puzzle_id", "publication_id", "number", "date"
    no_grids = (cast(null(), Text).label(name) for name in ("puzzle", "solution"))
    first = select(*entries.c[names], *book, entries.c.page, *no_grids).join(publications)
    again = select(
        *repeats.c[names], *book, cast(null(), Integer), *repeats.c["puzzle", "solution"]
    )
    return union_all(first.where(*which), again.join(publications).where(*which)).subquery()


def printed_order(places: Subquery) -> list[ColumnElement[Any]]:
    """A feed goes by its days, since earlier ones may be added later."""
    return [places.c.title, places.c.volume, places.c.day, places.c.number]


def with_places(
    connection: Connection,
    query: Select[Any],
    book: str,
    *,
    volume: int | None,
    edition: str | None,
    once: bool,
) -> tuple[Select[Any], Subquery]:
    """Adds to a query of puzzles the columns of `PrintedPuzzle`, and also returns the places.

    If `once`, a puzzle that the book shows several times comes at only one of its places.
    """
    which = [is_named(book)]
    if volume is not None:
        which.append(publications.c.volume == max(0, min(volume, 2**31 - 1)))
    chosen = _chosen_editions(connection, book, which, edition)
    if edition is not None:
        which.append(exists().where(editions.c.publication_id == publications.c.id, chosen))
    places = places_where(*which)
    if once and connection.scalar(
        select(repeats.c.number).join(publications).where(*which).limit(1)
    ):
        turn = (
            func.row_number()
            .over(partition_by=places.c.puzzle_id, order_by=printed_order(places))
            .label("turn")
        )
        counted = select(places, turn).subquery()
        places = select(counted).where(counted.c.turn == 1).subquery()
    pages = (
        select(editions.c.publication_id, edition_pages)
        .join(edition_pages)
        .where(chosen)
        .subquery()
    )
    at_place = (pages.c.publication_id == places.c.publication_id) & (
        pages.c.number == places.c.number
    )
    record = [
        func.coalesce(places.c[column.name], column)
        if column.name in ("puzzle", "solution")
        else column
        for column in query.selected_columns
    ]
    place = [places.c.volume, places.c.number, func.coalesce(pages.c.page, places.c.page)]
    columns: list[Any] = [*record, *place, pages.c.answer_page, places.c.date]
    query = query.with_only_columns(*columns)
    joined = places.join(puzzles, puzzles.c.id == places.c.puzzle_id).outerjoin(pages, at_place)
    return query.select_from(joined), places


def _chosen_editions(
    connection: Connection, book: str, which: list[ColumnElement[bool]], wanted: str | None
) -> ColumnElement[bool]:
    """Matches one edition of each issue: the first that fits, and has the title if any does."""
    stored = editions_where(connection, *which)
    fitting = [each for each in stored if wanted is None or _fits(each.edition, wanted)]
    if wanted is not None and not fitting:
        known = "; ".join(dict.fromkeys(str(each.edition) for each in stored)) or "none"
        raise PressError(f"{book!r} has no edition {wanted!r}. It has: {known}.")
    fitting.sort(key=lambda each: key_of(each.edition.title) != key_of(book))
    return editions.c.id.in_({e.publication_id: e.id for e in reversed(fitting)}.values())


def _fits(edition: Edition, wanted: str) -> bool:
    def plain(word: str) -> str:
        return key_of(word).replace("×", "x").replace("-", "").replace(" ", "")

    words = set(map(plain, [str(edition), edition.title, *traits_of(edition)]))
    return plain(wanted) in words or words.issuperset(map(plain, wanted.split(",")))
