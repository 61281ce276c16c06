"""Counts the puzzles that match a filter, and finds the row numbers of the first or of a sample."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from hashlib import blake2b
from itertools import islice
from operator import or_, xor
from typing import Any

from sqlalchemy import Connection, select

from pipeline.model.filters import Filter, is_given
from pipeline.model.ranges import ANY, parse_range
from pipeline.store.bitmaps.fields import LOT_BITS, id_rank, lot_of
from pipeline.store.bitmaps.parts import LazyPlanes, Part, parts_of
from pipeline.store.bitmaps.planes import (
    at_least,
    between,
    by_number,
    first_of,
    positions_in,
    without,
)
from pipeline.store.conditions import conditions, number_in
from pipeline.store.tables import puzzles

_SCALES = {"clues": 1, "rating": 10, "minutes": 10}


class Search:
    """The filter must be normalised. A search `for_print` leaves out full grids."""

    def __init__(self, connection: Connection, where: Filter, *, for_print: bool = False) -> None:
        self._connection = connection
        given = {"kind": where.kind or None, "symmetry": where.symmetry or None, "tag": where.tag}
        # A puzzle must have one of the names of each of these, or must lack the name.
        self._wanted = [(field, [name]) for field, name in given.items() if name is not None]
        self._wanted += [("level", list(where.level))] * bool(where.level)
        self._wanted += [("techniques", [name]) for name in where.needs]
        self._unwanted = [("techniques", name) for name in where.avoids]
        self._unwanted += [("full", "")] * for_print
        for field, flag in ("imported", where.imported), ("used", where.used):
            if flag:
                self._wanted.append((field, [""]))
            elif flag is not None:
                self._unwanted.append((field, ""))
        self._spans = dict(_spans_of(where))
        self._named: Sequence[int] | None = None
        if is_given(where.id) or where.book is not None:
            named = select(puzzles.c.number).where(
                *conditions(Filter(id=where.id, book=where.book))
            )
            self._named = connection.scalars(named).all()

    def count(self) -> int:
        return sum(members.bit_count() for _, members in self._matches())

    def count_by(self, field: str) -> tuple[Counter[Any], Counter[Any]]:
        """Counts the matches that have each value of a field, and the used ones among them."""
        totals, used = Counter[Any](), Counter[Any]()
        for part, members in self._matches(field, "used"):
            for value, some in _groups(part, members, field):
                totals[value] += some.bit_count()
                used[value] += (some & part.having("used")).bit_count()
        return +totals, used

    def every(self, most: int) -> list[int] | None:
        """Lists all the matches, unless there are more than so many."""
        numbers = list[int]()
        for part, members in self._matches():
            if len(numbers) + members.bit_count() > most:
                return None
            numbers += map(part.number_at, positions_in(members))
        return numbers

    def first(
        self, sort: str, falling: bool, after: Sequence[Any] | None, wanted: int
    ) -> list[int]:
        """Lists some matches, among which are the first so many that follow the key `after`."""
        numbers = list[int]()
        for part, members in self._matches(*{sort} - {"added"}):
            planes = [] if sort == "added" or not members else part.planes(sort)
            level, members = (
                _following(part, members, planes, sort, falling, after) if after else (0, members)
            )
            taken, tied = first_of(members, planes, wanted, falling=falling)
            # Ids break their own ties, and all other keys leave that to the row number.
            ties = islice(positions_in(tied, falling=falling), None if sort == "id" else wanted)
            numbers += map(part.number_at, [*positions_in(taken | level), *ties])
        return numbers

    def sample(self, size: int, seed: int) -> list[int]:
        """Picks the matches whose lots come first, once the seed has scrambled them.

        Each bit of a scrambled lot is the parity of some bits of the lot, so it can be worked out
        for whole planes at once. The pick rests on the ids alone, and not on the order stored.
        """
        digest = blake2b(str(seed).encode(), digest_size=64).digest()
        masks = [
            int.from_bytes(blake2b(digest + bytes([bit]), digest_size=4).digest())
            for bit in range(LOT_BITS)
        ]
        numbers = list[int]()
        for part, members in self._matches("lot"):
            taken, tied = first_of(members, _scrambled(part, masks), size) if members else (0, 0)
            numbers += map(part.number_at, positions_in(taken | tied))
        numbers.sort()
        if len(numbers) <= size:
            return numbers

        def rank(row: Any) -> tuple[int, bytes]:
            lot = lot_of(row.id) | 1 << LOT_BITS
            scrambled = sum(((lot & mask).bit_count() & 1) << bit for bit, mask in enumerate(masks))
            return scrambled, blake2b(digest + row.id.encode()).digest()

        query = select(puzzles.c.number, puzzles.c.id).where(number_in(self._connection, numbers))
        return [row.number for row in sorted(self._connection.execute(query), key=rank)[:size]]

    def _matches(self, *more_fields: str) -> Iterator[tuple[Part, int]]:
        needed = {
            *more_fields,
            *self._spans,
            *(field for field, _ in [*self._wanted, *self._unwanted]),
        }
        for part in parts_of(self._connection, needed):
            members = part.stored
            if self._named is not None:
                members &= part.positions_of(self._named)
            for field, names in self._wanted:
                members = members and members & reduce(or_, (part.having(field, n) for n in names))
            for field, name in self._unwanted:
                members = members and without(members, part.having(field, name))
            for field, span in self._spans.items():
                members = members and between(members, part.planes(field), *span)
            yield part, members


def _spans_of(where: Filter) -> Iterator[tuple[str, tuple[int, int]]]:
    for field, scale in _SCALES.items():
        if (span := parse_range(field, getattr(where, field))) != ANY:
            low, high = (round(min(end, 1e9) * scale, 6) for end in span)
            yield field, (math.ceil(low), math.floor(high))
    if where.job is not None:
        yield "job", (max(where.job, 1), where.job)  # A puzzle that no job stored has 0.


def _groups(part: Part, members: int, field: str) -> Iterator[tuple[Any, int]]:
    if field not in _SCALES:
        return ((name, members & part.having(field, name)) for name in part.names(field))
    groups = by_number(members, part.planes(field))
    return ((n if _SCALES[field] == 1 else n / _SCALES[field], some) for n, some in groups)


def _following(
    part: Part, members: int, planes: Sequence[int], sort: str, falling: bool, key: Sequence[Any]
) -> tuple[int, int]:
    """Gives the members whose id starts as the key's does, and those that surely follow the key."""
    value = id_rank(key[0]) if sort == "id" else round(key[0] * _SCALES.get(sort, 0))
    from_it = at_least(members, planes, value)
    above = at_least(from_it, planes, value + 1)
    level, beyond = from_it ^ above, members ^ from_it if falling else above
    if sort == "id":
        return level, beyond
    earlier = (1 << part.count_before(key[-1] + (not falling))) - 1
    return 0, beyond | (level & earlier if falling else without(level, earlier))


def _scrambled(part: Part, masks: list[int]) -> Sequence[int]:
    """A mask's bit above those of the lot turns its plane over."""

    def plane(bit: int) -> int:
        lots = part.planes("lot")
        chosen = (lots[n] for n in range(len(lots)) if masks[bit] >> n & 1)
        return reduce(xor, chosen, part.stored * (masks[bit] >> LOT_BITS & 1))

    return LazyPlanes(len(masks), plane)
