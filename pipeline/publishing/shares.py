"""Divides what a spec wants into shares, each of which is filled from the stock by one filter."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cached_property
from hashlib import sha256
from itertools import product
from typing import Any

from pipeline.errors import ImpossibleOrder
from pipeline.model.filters import Filter
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.sections import Choice, Section
from pipeline.publishing.spec import BookSpec, Spec
from pipeline.publishing.spreads import Band
from pipeline.stages.order import Order, implied_level
from pipeline.store.names import key_of


@dataclass(frozen=True)
class Share:
    """One level of a section, or the days of the week that have the same filter."""

    name: str  # Messages call it by this.
    where: Filter
    positions: Sequence[int]  # Its puzzles stand at these places in the volume, counted from 0.
    reprint: Sequence[str] = ()
    weeks: Sequence[object] = ()  # If it is dated, this has the week of each position.

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def level(self) -> Level | None:
        """Gives the first level that its filter names, or else the one that it implies."""
        return self._aim[0]

    @property
    def is_by_origin(self) -> bool:
        """It is true if its filter names an origin, a tag, a job or ids. No new puzzle has them."""
        return bool(self.where.imported or self.where.tag or self.where.id or self.where.job)

    def order(self, count: int, seed: int | None) -> Order | None:
        """Gives None if the share can only be filled from stock."""
        return self._order(count, seed, *self._aim)

    @cached_property
    def _aim(self) -> tuple[Level | None, str]:
        """Chooses the level and the symmetry to generate.

        Where the filter names none, the usual one gives way to another if it can never be met.
        """
        where = self.where
        symmetries = [where.symmetry] if where.symmetry else ["rotate180", "none"]
        if where.level:
            levels = [Level(where.level[0])]
        elif implied := implied_level(where.rating, where.needs, where.kind):
            levels = [implied, *Level]
        else:
            return None, symmetries[0]
        for symmetry, level in product(symmetries, levels):
            with suppress(ImpossibleOrder):
                self._order(1, 0, level, symmetry)
                return level, symmetry
        return levels[0], symmetries[-1]

    def _order(
        self, count: int, seed: int | None, level: Level | None, symmetry: str
    ) -> Order | None:
        where = self.where
        if level is None or self.is_by_origin or self.reprint:
            return None
        return Order.of(
            {level: count},
            seed=seed,
            kind=str(where.kind),
            symmetry=symmetry,
            clues=where.clues,
            rating=where.rating,
            minutes=where.minutes,
            needs=where.needs,
            avoids=where.avoids,
        )

    def arranged(self, puzzles: list[Puzzle]) -> list[tuple[int, Puzzle]]:
        """Gives each puzzle a position, so that they rise through the share or through each week.

        A puzzle's repeats come in later rounds.
        """
        rounds, keys = Counter[str](), []
        for puzzle, week in zip(puzzles, self.weeks or [0] * self.count, strict=True):
            rounds[puzzle.id] += 1
            level = list(Level).index(puzzle.level) if self.where.level else 0
            keys.append((week, rounds[puzzle.id], level, puzzle.minutes, puzzle.rating, puzzle.id))
        order = sorted(range(self.count), key=keys.__getitem__)
        return [(at, puzzles[index]) for at, index in zip(self.positions, order, strict=True)]

    def lacks(self, missing: int) -> str:
        what = "puzzles to reprint" if self.reprint else "unused puzzles"
        return f"{self.name} lacks {missing:,} {what}."


class Shortage(Exception):
    """A share lacks puzzles. Raising this rolls back the reservation in hand.

    A rising book may want `for_rise` in place of the share's own order, and its `bands` kept.
    """

    def __init__(
        self,
        share: int,
        missing: int,
        issue: object,
        for_rise: Order | None = None,
        bands: Sequence[Band] = (),
    ) -> None:
        self.share, self.missing, self.issue = share, missing, issue
        self.for_rise, self.bands = for_rise, bands


@dataclass(frozen=True)
class Reservation:
    """How far the reserving has got, beyond what the ledger shows. A job stores it."""

    shortages: int = 0  # So many have been met. The count decides the seed of the next order.
    run_out: Sequence[int] = ()  # These shares have no more distinct puzzles.
    section: int = 0  # The last order was for this share.
    for_rise: bool = False  # The book can do without the last order, though it will rise less.
    loose: Sequence[int] = ()  # Such an order fell short for these shares, which get no other.
    bands: Sequence[Sequence[Any]] = ()  # These stay as they are once puzzles are ordered for them.


def shares_of(spec: Spec, days: Sequence[date] | None = None) -> list[Share]:
    """A dated spec has the same shares for any `days`, though some may then be empty."""
    if spec.week or not isinstance(spec, BookSpec):
        return list(_of_week(spec.week or [], spec.days if days is None else days))
    shares, first = list[Share](), 0
    for number, section in enumerate(spec.sections, 1):
        shares += _of_section(number, section, range(first, first + section.count))
        first += section.count
    return shares


def contents_of(spec: BookSpec) -> str:
    """Describes what decides a volume's puzzles. It is stored, so unset fields are left out."""
    if spec.week:
        week = [day and _described(day) for day in spec.week]
        return json.dumps(
            [{"from": str(spec.start), "to": str(spec.end), "week": week}], sort_keys=True
        )
    sections = [
        _described(section)
        | {"count": section.count}
        | ({"reprint": sorted(set(map(key_of, section.reprint)))} if section.reprint else {})
        for section in spec.sections
    ]
    return json.dumps(sections, sort_keys=True)


def seed_from(*parts: object) -> int:
    return int.from_bytes(sha256(repr(parts).encode()).digest()[:6])


def _described(choice: Choice) -> dict[str, object]:
    unset = asdict(Filter())
    return {key: value for key, value in asdict(choice.filter).items() if value != unset[key]}


def _of_section(number: int, section: Section, positions: range) -> Iterator[Share]:
    """Levels that can be generated get equal counts, and the easier ones take any remainder."""
    whole = Share(
        f"sections[{number}] ({section.name})", section.filter, positions, section.reprint
    )
    filters = [replace(whole.where, level=(str(level),)) for level in section.levels]
    each = [replace(whole, where=where) for where in filters]
    if len(each) < 2 or not (possible := list(filter(_can_be_generated, each))):
        yield whole
        return
    for left, share in zip(range(len(possible), 0, -1), possible, strict=True):
        count = math.ceil(len(positions) / left)
        yield replace(share, positions=positions[:count])
        positions = positions[count:]


def _can_be_generated(share: Share) -> bool:
    with suppress(ImpossibleOrder):
        return share.order(1, 0) is not None
    return False


def _of_week(week: Sequence[Choice | None], days: Sequence[date]) -> Iterator[Share]:
    filters = [choice and choice.filter for choice in week]
    for where in dict.fromkeys(filter(None, filters)):
        first = filters.index(where)
        own = [at for at, day in enumerate(days) if filters[day.weekday()] == where]
        weeks = [days[at].isocalendar()[:2] for at in own]
        yield Share(f"week[{first + 1}] ({(week[first] or Choice()).name})", where, own, (), weeks)
