"""Gives each volume its puzzles, through the ledger, and generates what the stock lacks."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from hashlib import sha256
from itertools import count

from sqlalchemy import Connection

from pipeline.errors import ImpossibleOrder, PressError
from pipeline.jobs.order import Order, implied_level
from pipeline.kinds import kind_of
from pipeline.model.filters import Filter
from pipeline.model.levels import Level
from pipeline.model.records import Job, Puzzle
from pipeline.publishing.repeats import repeats_of
from pipeline.publishing.spec import MOST_PUZZLES, BookSpec, Section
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
    rounds, run_out = count(), set[int]()
    while volumes:
        try:
            with database.write() as connection:
                _reserve_volume(connection, spec, volumes[0], run_out)
            volumes.pop(0)
        except _Short as short:
            seed = None if spec.seed is None else _number(spec.seed, volumes[0], next(rounds))
            index, section = short.section, spec.sections[short.section]
            wanted = short.missing + section.count * (len(volumes) - 1)
            if missing := _restock(index, section, wanted, seed, generate):
                if not spec.repeats:
                    raise _run_out(database, index, section, missing) from None
                run_out.add(index)


def _restock(
    index: int, section: Section, wanted: int, seed: int | None, generate: Generate
) -> int:
    """Generates so many. Returns how many are missing because the kind has no more."""
    if not (ordered := _order_for(section, seed)):
        raise ImpossibleOrder(_lacking(index, section, wanted)) from None
    order, level = ordered
    runs_out = kind_of(section.layout).runs_out
    job = generate(order, {level: wanted})
    if job.state == "short" and runs_out and not section.symmetry:
        wanted -= job.done
        job = generate(replace(order, symmetry="none"), {level: wanted})
    if job.state != "done" and not (job.state == "short" and runs_out):
        cause = f" Job {job.id} ended {job.state}, and what it found is kept."
        raise ImpossibleOrder(_lacking(index, section, wanted - job.done) + cause) from None
    return wanted - job.done


def _run_out(database: Database, index: int, section: Section, missing: int) -> ImpossibleOrder:
    with database.read() as connection:
        total = queries.count(connection, section.filter)
    return ImpossibleOrder(
        f"{_lacking(index, section, missing)} The distinct ones have run out, at {total:,}. "
        "Set `repeats = true` or --repeats to show some again in disguise."
    )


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


def _reserve_volume(connection: Connection, spec: BookSpec, volume: int, run_out: set[int]) -> None:
    """The sections that have run out make up their count with repeats."""
    if volume not in _volumes_to_fill(connection, spec, replacing=False):
        return  # another build got there first
    book_id = ledger.create(
        connection, spec.title, volume, _contents(spec), numbered=spec.volumes > 1
    )
    first = 1
    for index, section in enumerate(spec.sections):
        seed = _number(spec.seed, key_of(spec.title), volume, index)
        fresh = queries.sample(connection, _unused(section), section.count, seed)
        again: list[Puzzle] = []
        if missing := section.count - len(fresh):
            if index not in run_out:
                raise _Short(index, missing)
            if not (pool := queries.sample(connection, section.filter, MOST_PUZZLES, seed)):
                raise ImpossibleOrder(_lacking(index, section, missing) + " None can be made.")
            books = ledger.volumes_of(connection, spec.title)
            shown = [puzzle for book in books for puzzle in ledger.puzzles_of(connection, book.id)]
            again = repeats_of(pool, shown + fresh, missing, seed)
        ordered = dict(enumerate(_by_effort(fresh, again), first))
        ledger.enter_at(
            connection, book_id, {n: p.id for n, (p, is_new) in ordered.items() if is_new}
        )
        ledger.enter_repeats(
            connection, book_id, {n: p for n, (p, is_new) in ordered.items() if not is_new}
        )
        first += section.count


def _by_effort(fresh: list[Puzzle], again: list[Puzzle]) -> list[tuple[Puzzle, bool]]:
    """Each with whether it is fresh. A puzzle's repeats come in later rounds, not beside it."""
    rounds: Counter[str] = Counter()
    keyed = []
    for place, puzzle in enumerate(fresh + again):
        rounds[puzzle.id] += 1
        key = rounds[puzzle.id], puzzle.minutes, puzzle.rating, puzzle.id
        keyed.append((key, puzzle, place < len(fresh)))
    return [(puzzle, is_fresh) for _, puzzle, is_fresh in sorted(keyed)]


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
