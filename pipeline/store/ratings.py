"""Finds and replaces the ratings that an older rater gave."""

from collections.abc import Sequence
from operator import itemgetter

from sqlalchemy import Connection, bindparam, func, select, update

from pipeline.model.records import Puzzle
from pipeline.model.rows import COLUMNS, as_record, as_row
from pipeline.stages.rate import RATER_VERSION
from pipeline.store.ledger import Ledger
from pipeline.store.queries import RECORD_COLUMNS
from pipeline.store.tables import puzzles

_STALE = puzzles.c.rater_version < RATER_VERSION


_RATED = ("rating", "lower_bound", "level", "technique", "techniques", "minutes")


def count_stale(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(_STALE)).scalar_one()


def end_of_span(connection: Connection, after: int, size: int) -> int | None:
    """Finds the row number of the last of the next `size` stale puzzles, if there are any."""
    following = select(puzzles.c.number).where(_STALE, puzzles.c.number > after)
    span = following.order_by(puzzles.c.number).limit(size).subquery()
    last: int | None = connection.scalar(select(func.max(span.c.number)))
    return last


def stale_in_span(connection: Connection, after: int, last: int) -> list[Puzzle]:
    query = select(*RECORD_COLUMNS).order_by(puzzles.c.kind)
    within = puzzles.c.number.between(after + 1, last)
    return list(map(as_record, connection.execute(query.where(_STALE, within))))


def replace(connection: Connection, rated: Sequence[Puzzle]) -> None:
    rows = [
        {name: value for name, value in zip(COLUMNS, row, strict=True) if name in _RATED}
        | {"key": row[0], "rater_version": RATER_VERSION}
        for row in sorted(map(as_row, rated), key=itemgetter(0))
    ]
    if rows:
        connection.execute(update(puzzles).where(puzzles.c.id == bindparam("key")), rows)
        Ledger.locked(connection).copy_levels([puzzle.id for puzzle in rated])
