"""Gives each volume its puzzles, through the ledger, and generates what the stock lacks."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from hashlib import sha256
from itertools import count

from sqlalchemy import Connection

from pipeline.books.spec import BookSpec, Section
from pipeline.engine.levels import Level
from pipeline.errors import ImpossibleOrder, PressError
from pipeline.filters import Filter
from pipeline.jobs.order import Order, implied_level
from pipeline.records import Job
from pipeline.store import ledger, queries
from pipeline.store.conditions import key_of
from pipeline.store.connection import Database

Generate = Callable[[Order, dict[Level, int]], Job]


class _Short(Exception):
    """Rolls a reservation back."""

    def __init__(self, section: int, missing: int) -> None:
        self.section, self.missing = section, missing


def require_feasible(spec: BookSpec) -> None:
    for section in spec.sections:
        if order := _order_for(section, None):
            order[0].checked_counts({order[1]: section.count})


def reserve(database: Database, spec: BookSpec, generate: Generate, replacing: bool) -> None:
    """Enters every volume in the ledger that is not there yet."""
    with database.write() as connection:
        volumes = _volumes_to_fill(connection, spec, replacing)
        for index, section in enumerate(spec.sections):
            if not _order_for(section, None):
                _require_stock(connection, index, section, len(volumes))
    rounds = count()
    while volumes:
        try:
            with database.write() as connection:
                _reserve_volume(connection, spec, volumes[0])
            volumes.pop(0)
        except _Short as short:
            section = spec.sections[short.section]
            seed = None if spec.seed is None else _number(spec.seed, volumes[0], next(rounds))
            if not (order := _order_for(section, seed)):
                raise ImpossibleOrder(_lacking(short.section, section, short.missing)) from None
            wanted = short.missing + section.count * (len(volumes) - 1)
            job = generate(order[0], {order[1]: wanted})
            if job.state != "done":
                cause = f" Job {job.id} ended {job.state}, and what it found is kept."
                raise ImpossibleOrder(
                    _lacking(short.section, section, wanted - job.done) + cause
                ) from None


def _volumes_to_fill(connection: Connection, spec: BookSpec, replacing: bool) -> list[int]:
    ledger.lock(connection)
    kept = set()
    for book in ledger.volumes_of(connection, spec.title):
        if book.contents == _contents(spec):
            kept.add(book.volume)
        elif book.published:
            raise PressError(
                f"{book.title!r} is published with other contents. Choose another title."
            )
        elif replacing:
            ledger.release(connection, book.id)
        else:
            raise PressError(
                f"{book.title!r} was built with other sections. "
                "Give --replace to release its puzzles and pick anew, or choose another title."
            )
    return [volume for volume in range(1, spec.volumes + 1) if volume not in kept]


def _reserve_volume(connection: Connection, spec: BookSpec, volume: int) -> None:
    if volume not in _volumes_to_fill(connection, spec, replacing=False):
        return  # another build got there first
    book_id = ledger.create(
        connection, spec.title, volume, _contents(spec), numbered=spec.volumes > 1
    )
    for index, section in enumerate(spec.sections):
        seed = _number(spec.seed, key_of(spec.title), volume, index)
        picked = queries.sample(connection, _unused(section), section.count, seed)
        if len(picked) < section.count:
            raise _Short(index, section.count - len(picked))
        picked.sort(key=lambda puzzle: (puzzle.minutes, puzzle.rating, puzzle.id))
        ledger.enter(connection, book_id, [puzzle.id for puzzle in picked])


def _require_stock(connection: Connection, index: int, section: Section, volumes: int) -> None:
    missing = section.count * volumes - queries.count(connection, _unused(section))
    if missing > 0:
        raise ImpossibleOrder(
            _lacking(index, section, missing) + " Its filter cannot be generated to."
        )


def _order_for(section: Section, seed: int | None) -> tuple[Order, Level] | None:
    """None if the section can only be filled from stock."""
    where = section.filter
    level = Level(where.level[0]) if where.level else implied_level(where.rating, where.needs)
    if level is None or where.imported or where.tag or where.id or where.job:
        return None
    order = Order.of(
        seed=seed,
        kind=section.kind,
        symmetry=where.symmetry or "rotate180",
        clues=where.clues,
        rating=where.rating,
        minutes=where.minutes,
        needs=where.needs,
        avoids=where.avoids,
    )
    return order, level


def _contents(spec: BookSpec) -> str:
    """What decides a volume's puzzles. It is stored, so only the fields that are set go in."""
    unset = asdict(Filter())
    sections = [
        {key: value for key, value in asdict(s.filter).items() if value != unset[key]}
        | {"count": s.count}
        for s in spec.sections
    ]
    return json.dumps(sections, sort_keys=True)


def _unused(section: Section) -> Filter:
    return replace(section.filter, used=False)


def _lacking(index: int, section: Section, missing: int) -> str:
    return f"sections[{index + 1}] ({section.heading}) lacks {missing:,} unused puzzles."


def _number(*parts: object) -> int:
    return int.from_bytes(sha256(repr(parts).encode()).digest()[:6])
