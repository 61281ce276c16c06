"""Builds the SQL that finds stored puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Select, func, select

from pipeline.errors import PressError
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter, is_given
from pipeline.model.rows import COLUMNS
from pipeline.store.bitmaps.search import Search
from pipeline.store.conditions import INDEXED, IS_FULL, UNINDEXED, Columns, conditions, number_in
from pipeline.store.places import printed_order, with_places
from pipeline.store.planning import Order, candidates, in_stock
from pipeline.store.tables import puzzles

SORTS = ("id", "rating", "minutes", "clues", "added", "number")
RECORD_COLUMNS = [puzzles.c[name] for name in COLUMNS]
ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class Selection:
    """Says which puzzles are wanted, and in what order. `docs/library.md` has the rules."""

    where: Filter
    sort: str | None = None
    after: str | None = None
    limit: int | None = None
    sample: int | None = None
    seed: int = 0
    # These two narrow a filter's `book`.
    volume: int | None = None
    edition: str | None = None
    is_for_print: bool = False  # If it is true, full grids are left out.

    @property
    def is_short(self) -> bool:
        """It is true if all the rows can be fetched at once."""
        return self.limit is not None and self.limit <= ROWS_AT_ONCE


def default_sort(where: Filter) -> str:
    """A range is read in the order of its own index, which makes its first rows as quick as any."""
    return "rating" if where.rating else "minutes" if where.minutes else "id"


def statement(connection: Connection, selection: Selection) -> Select[Any]:
    """Selects the columns of `Puzzle` or, if the filter names a book, of `PrintedPuzzle`."""
    where = normalised(selection.where)
    if any(not 0 <= number < 2**62 for number in (selection.limit or 0, selection.sample or 0)):
        raise PressError("A limit or a sample cannot be negative, or so large.")
    sort = (selection.sort or default_sort(where)).lower()
    order = Order(sort.removeprefix("-"), sort.startswith("-"))
    if order.sort not in SORTS:
        raise PressError(f"Unknown sort {sort!r}. Choose from: {', '.join(SORTS)}, or - and one.")
    if where.book is not None:
        return _of_book(connection, selection, where, order)
    if order.sort == "number" or selection.volume is not None or selection.edition is not None:
        raise PressError("A volume, an edition and the order by number need a book: give --book.")
    order = order._replace(after=_key_after(connection, selection, select(*order.key()), order))
    numbers: Sequence[int] | None = None
    if selection.sample is not None:
        numbers = _sample(connection, selection, where)
    elif not is_given(where.id):
        numbers = candidates(connection, where, order, selection.limit, selection.is_for_print)
    column = INDEXED if numbers is None else UNINDEXED
    query = _matching(connection, selection, where, numbers, column)
    key = order.key(column)
    return query.where(*order.following(key)).order_by(*order.terms(key)).limit(selection.limit)


def count(connection: Connection, selection: Selection) -> int:
    where = normalised(selection.where)
    if selection.volume is not None or selection.edition is not None or selection.sort == "number":
        matches = statement(connection, selection).with_only_columns(puzzles.c.id).order_by(None)
    elif is_given(where.id) or where.book is not None:
        matches = select(puzzles.c.id).where(*conditions(where))
    else:
        most = in_stock(connection, where).total()
        is_plain = where == normalised(Filter(kind=where.kind, level=where.level))
        return most if is_plain or not most else Search(connection, where).count()
    return connection.execute(select(func.count()).select_from(matches.subquery())).scalar_one()


def _of_book(
    connection: Connection, selection: Selection, where: Filter, order: Order
) -> Select[Any]:
    """The book's own entries lead to its puzzles."""
    numbers = None if selection.sample is None else _sample(connection, selection, where)
    query, places = with_places(
        connection,
        _matching(connection, selection, replace(where, book=None), numbers, INDEXED),
        str(where.book),
        volume=selection.volume,
        edition=selection.edition,
        once=order.sort != "number",
    )
    key = printed_order(places) if order.sort == "number" else order.key()
    keys = query.with_only_columns(*key).order_by(*key) if order.sort == "number" else select(*key)
    order = order._replace(after=_key_after(connection, selection, keys, order))
    return query.where(*order.following(key)).order_by(*order.terms(key)).limit(selection.limit)


def _matching(
    connection: Connection,
    selection: Selection,
    where: Filter,
    numbers: Sequence[int] | None,
    column: Columns,
) -> Select[Any]:
    query = select(*RECORD_COLUMNS).where(*conditions(where, column))
    query = query.where(~IS_FULL) if selection.is_for_print else query
    return query if numbers is None else query.where(number_in(connection, numbers))


def _sample(connection: Connection, selection: Selection, where: Filter) -> list[int]:
    search = Search(connection, where, for_print=selection.is_for_print)
    return search.sample(selection.sample, selection.seed) if selection.sample else []


def _key_after(
    connection: Connection, selection: Selection, keys: Select[Any], order: Order
) -> Sequence[Any] | None:
    """A book may show a puzzle twice, and the rows then go on after the last time."""
    if not selection.after:
        return None
    (last_id,) = normalised(Filter(id=selection.after)).id[:1]
    if not (found := connection.execute(keys.where(puzzles.c.id == last_id)).all()):
        raise PressError(f"No stored puzzle has the id {selection.after!r}.")
    return tuple(found[0 if order.falling else -1])
