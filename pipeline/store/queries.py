"""Finds stored puzzles."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Table,
    func,
    literal,
    select,
    text,
    tuple_,
    union_all,
)

from pipeline.engine.identity import as_id
from pipeline.errors import PressError
from pipeline.kinds import CLASSIC, KINDS
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle, Stock
from pipeline.model.rows import COLUMNS, Rows, as_record
from pipeline.store.conditions import conditions
from pipeline.store.connection import Database
from pipeline.store.models import entries, puzzles, stock_changes
from pipeline.store.planning import first_page_conditions

SORTS = ("id", "rating", "minutes", "clues", "added")
RECORD_COLUMNS = [puzzles.c[name] for name in COLUMNS]
_PAGE = 5000


@dataclass(frozen=True)
class Selection:
    """Which puzzles, in what order. `docs/library.md` has the rules."""

    where: Filter
    sort: str | None = None
    after: str | None = None
    limit: int | None = None
    sample: int | None = None
    seed: int = 0


def statement(connection: Connection, selection: Selection) -> Select[Any]:
    where = normalised(selection.where)
    if any(not 0 <= number < 2**62 for number in (selection.limit or 0, selection.sample or 0)):
        raise PressError("A limit or a sample cannot be negative, or so large.")
    # A range is read in the order of its own index, which makes its first page as quick as any.
    sort = (
        selection.sort or ("rating" if where.rating else "minutes" if where.minutes else "id")
    ).lower()
    name, descending = sort.removeprefix("-"), sort.startswith("-")
    if name not in SORTS:
        raise PressError(f"Unknown sort {sort!r}. Choose from: {', '.join(SORTS)}, or - and one.")
    key = [
        puzzles.c[column]
        for column in {"id": ["id"], "added": ["number"]}.get(name, [name, "number"])
    ]

    is_page = selection.limit is not None and selection.limit <= _PAGE
    matching = first_page_conditions(connection, where, name) if is_page else conditions(where)
    query = select(*RECORD_COLUMNS).where(*matching)
    if selection.sample is not None:
        picked = _sampled(where, selection.sample, selection.seed)
        query = select(*RECORD_COLUMNS).where(puzzles.c.id.in_(picked))
    if selection.after:
        (last_id,) = normalised(Filter(id=selection.after)).id[:1]
        last = connection.execute(select(*key).where(puzzles.c.id == last_id)).first()
        if last is None:
            raise PressError(f"No stored puzzle has the id {selection.after!r}.")
        here, there = tuple_(*key), tuple_(*map(literal, last))
        query = query.where(here < there if descending else here > there)
    return query.order_by(*(column.desc() if descending else column for column in key)).limit(
        selection.limit
    )


def pages(database: Database, selection: Selection) -> Iterator[Rows]:
    """Rows from one snapshot, in flat memory.

    They come straight from the driver, since wrapping each would double the time of an export.
    """
    with database.read() as connection:
        query = statement(connection, selection)
        if database.is_sqlite or (selection.limit is not None and selection.limit <= _PAGE):
            with connection.execute(query) as result:
                yield from iter(partial(result.cursor.fetchmany, _PAGE), [])
            return
        # The reader may be slow, and this holds no locks that a writer wants.
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        sql = query.compile(connection, compile_kwargs={"render_postcompile": True})
        connection.exec_driver_sql(f"DECLARE found NO SCROLL CURSOR FOR {sql}", sql.params)
        while page := connection.exec_driver_sql(f"FETCH {_PAGE} FROM found").cursor.fetchall():
            yield page


def count(connection: Connection, where: Filter) -> int:
    query = select(func.count()).select_from(puzzles).where(*conditions(where))
    return connection.execute(query).scalar_one()


def sample(connection: Connection, where: Filter, size: int, seed: int) -> list[Puzzle]:
    return list(
        map(
            as_record,
            connection.execute(statement(connection, Selection(where, sample=size, seed=seed))),
        )
    )


def _sampled(where: Filter, size: int, seed: int) -> Select[Any]:
    """Ids are hashes, so those that follow a random point in the index are a random sample."""
    start = as_id(blake2b(str(seed).encode(), digest_size=10).digest())
    ids = select(puzzles.c.id).where(*conditions(where)).order_by(puzzles.c.id).limit(size)
    halves = (
        ids.where(side).subquery().select()
        for side in (puzzles.c.id >= start, puzzles.c.id < start)
    )
    both = union_all(*halves).subquery()
    return select(both.c.id).order_by(both.c.id < start, both.c.id).limit(size)


def stock(connection: Connection) -> list[Stock]:
    """Every level of the classic kind, and those of another kind that it offers or has."""
    used = _by_level(connection, entries, func.count())
    totals = _by_level(connection, stock_changes, func.sum(stock_changes.c.change))
    kinds = {CLASSIC.name, *(kind for kind, _ in +totals)}
    return [
        Stock(kind=kind, level=level, total=total, used=taken, unused=total - taken)
        for kind in KINDS
        for level in Level
        for total, taken in [(totals[kind, level], used[kind, level])]
        if total or (kind in kinds and level in KINDS[kind].levels)
    ]


def _by_level(
    connection: Connection, table: Table, measure: ColumnElement[Any]
) -> Counter[tuple[str, str]]:
    key = table.c.kind, table.c.level
    rows = connection.execute(select(*key, measure).group_by(*key))
    return Counter({(kind, level): int(number) for kind, level, number in rows})
