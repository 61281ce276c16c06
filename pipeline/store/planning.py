"""Helps the database to the first rows of a query.

There are two ways to it: gather every match by a filter's index and sort them, or walk the index of
the order and skip what does not match. The first is quick when matches are few, and the second when
they are many. PostgreSQL tells which from its statistics. SQLite has none, so we count for it.
"""

from sqlalchemy import ColumnElement, Connection, literal, select

from pipeline.model.filters import Filter
from pipeline.model.levels import RATINGS, Level
from pipeline.store.conditions import conditions
from pipeline.store.tables import puzzles

_FEW = 10_000

# The fields of a filter that each index serves.
_INDEXED = [("kind", "level"), ("job",), ("tag",), ("imported",)]


def exceeds(connection: Connection, where: Filter, number: int) -> bool:
    """Tells whether more than so many match, without counting them all."""
    beyond = select(literal(1)).select_from(puzzles).where(*conditions(where)).offset(number)
    return connection.scalar(beyond.limit(1)) is not None


def first_rows_conditions(
    connection: Connection, where: Filter, sort: str
) -> list[ColumnElement[bool]]:
    """Gives the same matches as `conditions` gives, for a filter that is normalised."""
    unindexed: set[str] = set()
    gathered = []
    for names in _INDEXED if connection.dialect.name == "sqlite" else []:
        part = Filter(**{name: getattr(where, name) for name in names})
        if part != Filter() and exceeds(connection, part, _FEW):
            unindexed |= set(names)
        elif part.imported:  # SQLite expects "is not null" to match nearly every row.
            numbers = select(puzzles.c.number).where(*conditions(part))
            gathered = [puzzles.c.number.in_(numbers.correlate(None))]
    if where.level and sort in ("id", "minutes"):  # A level's indexes are in these orders.
        unindexed -= {"level", "kind"} if sort == "id" else {"level"}
    found = conditions(where, unindexed) + gathered
    if where.level and sort == "rating":  # The walk then starts where the level does.
        spans = [RATINGS[Level(level)] for level in where.level]
        low, high = min(span.low for span in spans), max(span.high for span in spans)
        found.append(puzzles.c.rating.between(float(low), float(min(high, 100))))
    return found
