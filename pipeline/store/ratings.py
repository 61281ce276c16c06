"""Finds and replaces the ratings that an older rater gave."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, update

from pipeline.stages.rate import RATER_VERSION, Difficulty
from pipeline.store import ledger
from pipeline.store.models import entries, puzzles

_STALE = puzzles.c.rater_version < RATER_VERSION


class Stale(NamedTuple):
    number: int
    kind: str
    puzzle: str


def count_stale(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(_STALE)).scalar_one()


def end_of_span(connection: Connection, after: int, size: int) -> int | None:
    """The number of the last of the next `size` stale puzzles, if there are any."""
    following = select(puzzles.c.number).where(_STALE, puzzles.c.number > after)
    span = following.order_by(puzzles.c.number).limit(size).subquery()
    last: int | None = connection.scalar(select(func.max(span.c.number)))
    return last


def stale_in_span(connection: Connection, after: int, last: int) -> list[Stale]:
    query = select(*(puzzles.c[name] for name in Stale._fields)).order_by(puzzles.c.kind)
    within = puzzles.c.number.between(after + 1, last)
    return [Stale(*row) for row in connection.execute(query.where(_STALE, within))]


def replace(connection: Connection, by_number: Mapping[int, Difficulty]) -> None:
    rows = [
        difficulty._asdict()
        | {
            "key": number,
            "techniques": " ".join(difficulty.techniques),
            "rater_version": RATER_VERSION,
        }
        for number, difficulty in sorted(by_number.items())
    ]
    if rows:
        connection.execute(update(puzzles).where(puzzles.c.number == bindparam("key")), rows)
        changed = select(puzzles.c.id).where(puzzles.c.number.in_(by_number))
        level = select(puzzles.c.level).where(puzzles.c.id == entries.c.puzzle_id).scalar_subquery()
        ledger.lock(connection)
        connection.execute(
            update(entries).where(entries.c.puzzle_id.in_(changed)).values(level=level)
        )
