"""Gives each volume its puzzles, through the ledger, and generates what the stock lacks."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from typing import Protocol

from pipeline.errors import ImpossibleOrder, PressError
from pipeline.kinds import kind_of
from pipeline.model.filters import Filter
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.repeats import repeats_of
from pipeline.publishing.spec import MOST_PUZZLES, BookSpec, Section
from pipeline.stages.order import Order, implied_level
from pipeline.store import Store
from pipeline.store.conditions import key_of
from pipeline.store.ledger import Ledger


class Ended(Protocol):
    """What must be known of a job that was ordered."""

    @property
    def id(self) -> int: ...
    @property
    def state(self) -> str: ...
    @property
    def done(self) -> int: ...


class _SectionLacksPuzzles(Exception):
    """A section lacks puzzles. Raising this rolls back the volume's reservation."""

    def __init__(self, section: int, missing: int) -> None:
        self.section, self.missing = section, missing


def require_feasible(spec: BookSpec) -> None:
    """Raises an error if a section asks for puzzles that can never be generated."""
    for section in spec.sections:
        _order_for(section, section.count, None)


@dataclass(frozen=True)
class Reservation:
    """How far the reserving of a series has got, beyond what the ledger shows."""

    shortages: int = 0  # So many have been met. The count decides the seed of the next order.
    run_out: Sequence[int] = ()  # These sections have no more distinct puzzles.
    section: int = 0  # The last order was for this one.


def reserve_from_stock(
    store: Store, spec: BookSpec, state: Reservation, replacing: bool
) -> tuple[Reservation, Order | None]:
    """Reserves volumes until the stock falls short, and then gives the order that would fill it."""
    with store.catalogue.changing() as ledger:
        volumes = _volumes_to_fill(ledger, spec, replacing)
        for index, section in enumerate(spec.sections):
            if not _order_for(section, section.count, None):
                _require_stock(ledger, index, section, len(volumes))
    for done, volume in enumerate(volumes):
        try:
            with store.catalogue.changing() as ledger:
                _reserve_volume(ledger, spec, volume, state.run_out)
        except _SectionLacksPuzzles as short:
            seed = None if spec.seed is None else _seed_from(spec.seed, volume, state.shortages)
            index, section = short.section, spec.sections[short.section]
            wanted = short.missing + section.count * (len(volumes) - done - 1)
            if not (order := _order_for(section, wanted, seed)):
                raise ImpossibleOrder(_shortage_message(index, section, wanted)) from None
            return replace(state, shortages=state.shortages + 1, section=index), order
    return state, None


def reserve_after(
    store: Store, spec: BookSpec, state: Reservation, order: Order, job: Ended
) -> tuple[Reservation, Order | None]:
    """Goes on once the job of the last order has ended."""
    index, section = state.section, spec.sections[state.section]
    missing = sum(order.levels.values()) - job.done
    has_run_out = job.state == "short" and kind_of(section.layout).runs_out
    if has_run_out and not section.symmetry and order.symmetry != "none":
        return state, replace(order, symmetry="none", levels=dict.fromkeys(order.levels, missing))
    if job.state != "done" and not has_run_out:
        cause = f" Job {job.id} ended {job.state}, and what it found is kept."
        raise ImpossibleOrder(_shortage_message(index, section, missing) + cause)
    if missing:
        if not spec.repeats:
            raise _run_out_error(store, index, section, missing)
        state = replace(state, run_out=[*state.run_out, index])
    return reserve_from_stock(store, spec, state, replacing=False)


def _run_out_error(store: Store, index: int, section: Section, missing: int) -> ImpossibleOrder:
    total = store.stock.count(section.filter)
    return ImpossibleOrder(
        f"{_shortage_message(index, section, missing)} "
        f"The distinct ones have run out, at {total:,}. "
        "Set `repeats = true` or --repeats to show some again in disguise."
    )


def _volumes_to_fill(ledger: Ledger, spec: BookSpec, replacing: bool) -> list[int]:
    kept = set()
    for book in ledger.volumes_of(spec.title):
        if book.contents == contents_of(spec):
            kept.add(book.volume)
        elif book.published:
            raise PressError(
                f"{book.title!r} is published with other contents. Choose another title."
            )
        elif replacing:
            ledger.release(book.id)
        else:
            raise PressError(
                f"{book.title!r} was built with other sections. "
                "Give --replace to release its puzzles and pick anew, or choose another title."
            )
    return [volume for volume in range(1, spec.volumes + 1) if volume not in kept]


def _reserve_volume(ledger: Ledger, spec: BookSpec, volume: int, run_out: Sequence[int]) -> None:
    """Reserves a volume's puzzles. The sections in `run_out` are filled up with repeats."""
    if volume not in _volumes_to_fill(ledger, spec, replacing=False):
        return  # Another build got there first.
    book_id = ledger.create(spec.title, volume, contents_of(spec), numbered=spec.volumes > 1)
    first = 1
    for index, section in enumerate(spec.sections):
        seed = _seed_from(spec.seed, key_of(spec.title), volume, index)
        fresh = ledger.sample(_unused(section), section.count, seed)
        again: list[Puzzle] = []
        if missing := section.count - len(fresh):
            if index not in run_out:
                raise _SectionLacksPuzzles(index, missing)
            if not (pool := ledger.sample(section.filter, MOST_PUZZLES, seed)):
                raise ImpossibleOrder(
                    _shortage_message(index, section, missing) + " None can be made."
                )
            books = ledger.volumes_of(spec.title)
            shown = [puzzle for book in books for puzzle in ledger.puzzles_of(book.id)]
            again = repeats_of(pool, shown + fresh, missing, seed)
        ordered = dict(enumerate(_by_effort(fresh, again), first))
        ledger.enter(book_id, {n: p.id for n, (p, is_new) in ordered.items() if is_new})
        ledger.enter_repeats(book_id, {n: p for n, (p, is_new) in ordered.items() if not is_new})
        first += section.count


def _by_effort(fresh: list[Puzzle], again: list[Puzzle]) -> list[tuple[Puzzle, bool]]:
    """Sorts the puzzles and says which are fresh. A puzzle's repeats come in later rounds."""
    rounds: Counter[str] = Counter()
    keyed = []
    for place, puzzle in enumerate(fresh + again):
        rounds[puzzle.id] += 1
        key = rounds[puzzle.id], puzzle.minutes, puzzle.rating, puzzle.id
        keyed.append((key, puzzle, place < len(fresh)))
    return [(puzzle, is_fresh) for _, puzzle, is_fresh in sorted(keyed)]


def _require_stock(ledger: Ledger, index: int, section: Section, volumes: int) -> None:
    missing = section.count * volumes - ledger.count(_unused(section))
    if missing > 0:
        raise ImpossibleOrder(
            _shortage_message(index, section, missing) + " Its filter cannot be generated to."
        )


def _order_for(section: Section, count: int, seed: int | None) -> Order | None:
    """Returns None if the section can only be filled from stock."""
    where = section.filter
    level = Level(where.level[0]) if where.level else implied_level(where.rating, where.needs)
    if level is None or where.imported or where.tag or where.id or where.job:
        return None
    return Order.of(
        {level: count},
        seed=seed,
        kind=section.kind,
        symmetry=where.symmetry or "rotate180",
        clues=where.clues,
        rating=where.rating,
        minutes=where.minutes,
        needs=where.needs,
        avoids=where.avoids,
    )


def contents_of(spec: BookSpec) -> str:
    """Describes what decides a volume's puzzles. It is stored, so unset fields are left out."""
    unset = asdict(Filter())
    sections = [
        {key: value for key, value in asdict(s.filter).items() if value != unset[key]}
        | {"count": s.count}
        for s in spec.sections
    ]
    return json.dumps(sections, sort_keys=True)


def _unused(section: Section) -> Filter:
    return replace(section.filter, used=False)


def _shortage_message(index: int, section: Section, missing: int) -> str:
    return f"sections[{index + 1}] ({section.heading}) lacks {missing:,} unused puzzles."


def _seed_from(*parts: object) -> int:
    return int.from_bytes(sha256(repr(parts).encode()).digest()[:6])
