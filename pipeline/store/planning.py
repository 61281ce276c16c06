"""Finds the row numbers among which the first rows of a query lie, in a time that has a bound.

A database would walk the index of the order until it had enough matches, which takes seconds if
next to nothing matches. So indexes are followed for a few rows only, and the bitmaps do the rest.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, literal, select, tuple_

from pipeline.model.filters import Filter
from pipeline.model.levels import RATINGS, Level
from pipeline.model.ranges import ANY, Range, parse_range
from pipeline.store.bitmaps.search import Search
from pipeline.store.conditions import INDEXED, Columns, columns_of, conditions
from pipeline.store.tables import puzzles, stock_changes

_FEW = 1500  # A quick way reads at most so many rows, or a few pages if that is more.
_MOST_LISTED = 100_000  # More matches than this are left to the database.


class Order(NamedTuple):
    sort: str
    falling: bool
    after: Sequence[Any] | None = None  # The rows must follow the one that has this key.

    def key(self, column: Columns = INDEXED) -> list[ColumnElement[Any]]:
        names = {"id": ["id"], "added": ["number"]}.get(self.sort, [self.sort, "number"])
        return [column[name] for name in names]

    def terms(self, key: Sequence[ColumnElement[Any]]) -> list[ColumnElement[Any]]:
        return [column.desc() if self.falling else column for column in key]

    def following(self, key: Sequence[ColumnElement[Any]]) -> list[ColumnElement[bool]]:
        if self.after is None:
            return []
        here, there = tuple_(*key), tuple_(*map(literal, self.after))
        return [here < there if self.falling else here > there]


def in_stock(connection: Connection, where: Filter) -> Counter[tuple[str, str]]:
    """Counts the puzzles of each kind and level that a normalised filter allows."""
    key = stock_changes.c.kind, stock_changes.c.level
    rows = connection.execute(select(*key, func.sum(stock_changes.c.change)).group_by(*key))
    return Counter(
        {
            (kind, level): int(count)
            for kind, level, count in rows
            if count and kind == (where.kind or kind) and level in (where.level or [level])
        }
    )


def candidates(
    connection: Connection, where: Filter, order: Order, limit: int | None, for_print: bool
) -> Sequence[int] | None:
    """The filter must be normalised. Returns None if the rows wanted are too many to list."""
    if limit == 0 or not (stock := in_stock(connection, where)):
        return []
    search = Search(connection, where, for_print=for_print)
    if limit is None or limit > _MOST_LISTED:
        return search.every(_MOST_LISTED)
    if (
        order.sort != "clues"
        and len(walked := _walked(connection, where, order, limit, for_print, stock)) == limit
    ):
        return walked
    if (gathered := _gathered(connection, where, stock)) is not None:
        return gathered
    return search.first(order.sort, order.falling, order.after, limit)


def _walked(
    connection: Connection,
    where: Filter,
    order: Order,
    limit: int,
    for_print: bool,
    stock: Counter[tuple[str, str]],
) -> Sequence[int]:
    """Takes the matches among the next rows of an index that is in the right order."""
    served = [*_served(where, order.sort, stock), *order.following(order.key())]
    rows = select(puzzles).where(*served).order_by(*order.terms(order.key()))
    column = columns_of(rows.limit(max(_FEW, 4 * limit)).subquery())
    printable = [column["puzzle"] != column["solution"]] if for_print else []
    query = select(column["number"]).where(*conditions(where, column), *printable)
    if connection.dialect.name != "sqlite":  # SQLite keeps the order, and would sort all the rows.
        query = query.order_by(*order.terms(order.key(column)))
    return connection.scalars(query.limit(limit)).all()


def _served(where: Filter, sort: str, stock: Counter[tuple[str, str]]) -> list[ColumnElement[bool]]:
    """Gives conditions that every match meets, and that only say where to start and stop."""
    kinds, levels = map(set, zip(*stock, strict=True))
    one_level = [puzzles.c.level == min(levels)] if len(levels) == 1 else []
    if sort == "id":
        return [puzzles.c.kind == min(kinds), *one_level] if len(stock) == 1 else []
    if sort == "minutes":
        return [*one_level, *conditions(Filter(minutes=where.minutes))]
    if sort == "rating":
        spans = [RATINGS[Level(level)] for level in where.level] or [ANY]
        within = Range(min(span.low for span in spans), max(span.high for span in spans))
        both = within.overlap(parse_range(sort, where.rating))
        return [puzzles.c.rating.between(float(both.low), float(min(both.high, 1e9)))]
    return []


def _gathered(
    connection: Connection, where: Filter, stock: Counter[tuple[str, str]]
) -> Sequence[int] | None:
    """Lists the rows that meet one part of the filter, if an index shows that they are few."""
    part: list[ColumnElement[bool]]
    if stock.total() <= _FEW:
        kinds, levels = map(set, zip(*stock, strict=True))
        part = [puzzles.c.kind.in_(kinds), puzzles.c.level.in_(levels)]
    elif not (part := conditions(Filter(job=where.job)) or conditions(Filter(tag=where.tag))):
        return None
    numbers = connection.scalars(select(puzzles.c.number).where(*part).limit(_FEW + 1)).all()
    return numbers if len(numbers) <= _FEW else None
