"""Finds stored puzzles."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select

from pipeline.engine.geometry import geometry_of
from pipeline.engine.levels import Level, parse_level
from pipeline.engine.ranges import ANY, parse_range
from pipeline.engine.steps import parse_technique
from pipeline.engine.symmetry import parse_symmetry
from pipeline.filters import Filter, several
from pipeline.records import Puzzle, Stock
from pipeline.store.connection import Database
from pipeline.store.models import puzzles

_PAGE = 5000
RECORD_COLUMNS = [puzzles.c[field.name] for field in fields(Puzzle)]


def conditions(where: Filter) -> list[ColumnElement[bool]]:
    found: list[ColumnElement[bool]] = []
    if where.id:
        found.append(puzzles.c.id.in_([name.strip().upper() for name in several(where.id)]))
    if where.kind:
        found.append(puzzles.c.kind == geometry_of(where.kind).kind)
    if where.level:
        found.append(puzzles.c.level.in_([str(parse_level(name)) for name in several(where.level)]))
    if where.symmetry:
        found.append(puzzles.c.symmetry == str(parse_symmetry(where.symmetry)))
    found += [_uses(name) for name in several(where.needs)]
    if where.job is not None:
        found.append(puzzles.c.job_id == min(where.job, 2**31 - 1))
    for name in ("rating", "minutes", "clues"):
        if (span := parse_range(name, getattr(where, name))) != ANY:
            found.append(puzzles.c[name].between(float(span.low), float(span.high)))
    return found


def _uses(technique: str) -> ColumnElement[bool]:
    return (" " + puzzles.c.techniques + " ").contains(f" {parse_technique(technique)} ")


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


def stock(connection: Connection) -> list[Stock]:
    """Every level of each kind in stock."""
    key = puzzles.c.kind, puzzles.c.level
    rows = connection.execute(select(*key, func.count()).group_by(*key))
    totals = {(kind, level): total for kind, level, total in rows}
    return [
        Stock(kind=kind, level=level, total=total, used=0, unused=total)
        for kind in sorted({kind for kind, _ in totals} or {"9x9"})
        for level in Level
        for total in [totals.get((kind, level), 0)]
    ]
