"""Turns a filter into the conditions of a SQL query."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, exists, func, select, text

from pipeline.kinds import KINDS
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter, is_given
from pipeline.model.ranges import ANY, parse_range
from pipeline.store.names import ids_in, is_named
from pipeline.store.tables import entries, puzzles

Columns = Mapping[str, ColumnElement[Any]]

# An old store may hold full grids. They can be found, but none is picked for print.
IS_FULL = puzzles.c.puzzle == puzzles.c.solution


def columns_of(rows: FromClause) -> Columns:
    return dict(rows.c.items())


INDEXED = columns_of(puzzles)
# No index is chosen for the sake of a condition or an order that is written with these.
UNINDEXED = {name: func.coalesce(column, None) for name, column in INDEXED.items()}


def conditions(where: Filter, column: Columns = INDEXED) -> list[ColumnElement[bool]]:
    where, found = normalised(where), list[ColumnElement[bool]]()
    if is_given(where.id):
        found.append(column["id"].in_(where.id))
    if where.level:
        found.append(column["level"].in_(where.level))
    if where.level and not where.kind:
        found.append(column["kind"].in_(KINDS))  # The level's index begins with the kind.
    for name in ("kind", "symmetry"):
        if value := getattr(where, name):
            found.append(column[name] == value)
    if where.tag is not None:
        found.append(column["tag"] == where.tag)
    for name in ("rating", "minutes", "clues"):
        if (span := parse_range(name, getattr(where, name))) != ANY:
            found.append(column[name].between(float(span.low), float(min(span.high, 1e9))))
    found += [_uses(column["techniques"], technique) for technique in where.needs]
    found += [~_uses(column["techniques"], technique) for technique in where.avoids]
    if where.job is not None:
        found.append(column["job_id"] == max(0, min(where.job, 2**31 - 1)))
    if where.imported is not None:
        found.append(
            column["source"].is_not(None) if where.imported else column["source"].is_(None)
        )
    if where.used and column is INDEXED:
        found.append(column["id"].in_(select(entries.c.puzzle_id)))  # The entries may then lead.
    elif where.used is not None:
        found.append(is_used(column["id"]) if where.used else ~is_used(column["id"]))
    if where.book is not None:
        found.append(column["id"].in_(ids_in(is_named(where.book))))
    return found


def is_used(key: ColumnElement[str]) -> ColumnElement[bool]:
    """The offset keeps PostgreSQL from reading all the entries for the sake of a few puzzles."""
    return exists(
        select(entries.c.puzzle_id)
        .where(entries.c.puzzle_id == key)
        .offset(0)
        .correlate_except(entries)
    )


def number_in(connection: Connection, numbers: Sequence[int]) -> ColumnElement[bool]:
    """However many the row numbers are, they go as one parameter. None may be repeated."""
    if numbers and (last := max(numbers)) - (first := min(numbers)) < len(numbers):
        return puzzles.c.number.between(first, last)
    listed = ",".join(map(str, numbers))
    if connection.dialect.name == "sqlite":
        each = text("SELECT value FROM json_each(:numbers)").bindparams(numbers=f"[{listed}]")
        return puzzles.c.number.in_(each.columns(puzzles.c.number))
    return puzzles.c.number == func.any(
        text("(SELECT CAST(:numbers AS bigint[]))::bigint[]").bindparams(numbers=f"{{{listed}}}")
    )


def _uses(techniques: ColumnElement[str], technique: str) -> ColumnElement[bool]:
    """LIKE is avoided, because PostgreSQL expects it never to match and so reads every row."""
    names = " " + techniques + " "
    return func.length(func.replace(names, f" {technique} ", "")) < func.length(names)
