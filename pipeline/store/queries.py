"""Finds stored puzzles."""

from collections.abc import Iterator
from dataclasses import fields
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, Row, func, select

from pipeline.engine.identity import as_id
from pipeline.engine.levels import Level
from pipeline.filters import Filter
from pipeline.records import Puzzle, Stock
from pipeline.store.conditions import conditions
from pipeline.store.connection import Database
from pipeline.store.models import entries, puzzles

_PAGE = 5000
RECORD_COLUMNS = [puzzles.c[field.name] for field in fields(Puzzle)]


def as_record(row: Row[Any]) -> Puzzle:
    values = row._asdict()
    values.update(level=Level(row.level), techniques=tuple(row.techniques.split()))
    return Puzzle(**values)


def find(database: Database, where: Filter, limit: int | None) -> Iterator[Puzzle]:
    """Matching puzzles by id. Each page is a short query, so a slow reader holds nothing open."""
    query = select(*RECORD_COLUMNS).where(*conditions(where)).order_by(puzzles.c.id)
    last, left = "", limit if limit is not None else float("inf")
    while left > 0:
        with database.read() as connection:
            page = query.where(puzzles.c.id > last).limit(int(min(left, _PAGE)))
            rows = connection.execute(page).all()
        yield from map(as_record, rows)
        if len(rows) < _PAGE:
            return
        last, left = rows[-1].id, left - len(rows)


def count(connection: Connection, where: Filter) -> int:
    query = select(func.count()).select_from(puzzles).where(*conditions(where))
    return connection.execute(query).scalar_one()


def sample(connection: Connection, where: Filter, size: int, seed: int) -> list[Puzzle]:
    """Ids are hashes, so those that follow a random point in the index are a random sample."""
    start = as_id(blake2b(str(seed).encode(), digest_size=10).digest())
    query = select(*RECORD_COLUMNS).where(*conditions(where)).order_by(puzzles.c.id)
    rows = list(connection.execute(query.where(puzzles.c.id >= start).limit(size)))
    if len(rows) < size:
        rows += connection.execute(query.where(puzzles.c.id < start).limit(size - len(rows)))
    return list(map(as_record, rows))


def stock(connection: Connection) -> list[Stock]:
    """Every level of each kind in stock."""
    key = puzzles.c.kind, puzzles.c.level
    tally = select(*key, func.count()).group_by(*key)
    totals, used = (
        {(kind, level): number for kind, level, number in connection.execute(query)}
        for query in (tally, tally.join(entries, entries.c.puzzle_id == puzzles.c.id))
    )
    return [
        Stock(kind=kind, level=level, total=total, used=taken, unused=total - taken)
        for kind in sorted({kind for kind, _ in totals} or {"9x9"})
        for level in Level
        for total, taken in [(totals.get((kind, level), 0), used.get((kind, level), 0))]
    ]
