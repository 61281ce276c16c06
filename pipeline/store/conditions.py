"""A filter as SQL."""

import unicodedata

from sqlalchemy import ColumnElement, exists, select

from pipeline.engine.geometry import KINDS
from pipeline.engine.ranges import ANY, parse_range
from pipeline.filters import Filter, normalised
from pipeline.store.models import entries, publications, puzzles


def key_of(title: str) -> str:
    """Titles that differ only in case or spacing are one title."""
    return " ".join(unicodedata.normalize("NFC", title).casefold().split())


def conditions(where: Filter) -> list[ColumnElement[bool]]:
    where, column = normalised(where), puzzles.c
    found: list[ColumnElement[bool]] = []
    for name in ("id", "level"):
        if names := getattr(where, name):
            found.append(column[name].in_(names))
    if where.level and not where.kind:
        found.append(column.kind.in_(KINDS))  # which the level's index begins with
    for name in ("kind", "symmetry", "tag"):
        if value := getattr(where, name):
            found.append(column[name] == value)
    for name in ("rating", "minutes", "clues"):
        if (span := parse_range(name, getattr(where, name))) != ANY:
            found.append(column[name].between(float(span.low), float(min(span.high, 1e9))))
    found += [_uses(technique) for technique in where.needs]
    found += [~_uses(technique) for technique in where.avoids]
    if where.job is not None:
        found.append(column.job_id == max(0, min(where.job, 2**31 - 1)))
    if where.imported is not None:
        found.append(column.source.is_not(None) if where.imported else column.source.is_(None))
    if where.used is not None:
        used = exists().where(entries.c.puzzle_id == column.id)
        found.append(column.id.in_(select(entries.c.puzzle_id)) if where.used else ~used)
    if where.book:
        printed = select(entries.c.puzzle_id).join(publications)
        found.append(column.id.in_(printed.where(publications.c.title_key == key_of(where.book))))
    return found


def _uses(technique: str) -> ColumnElement[bool]:
    return (" " + puzzles.c.techniques + " ").contains(f" {technique} ")
