"""Says which properties of a puzzle have bitmaps, and makes those from the rows.

Stored bitmaps rest on these definitions. A change needs a migration that deletes them, after which
they are made again.
"""

import sys
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import BigInteger, ColumnElement, Connection, Text, cast, func, select

from pipeline.store.bitmaps.planes import planes_of
from pipeline.store.conditions import IS_FULL, is_used, number_in
from pipeline.store.tables import puzzles

# A field that is a number or a flag has its planes under the empty name. Any other has a single
# plane under each of its values.
Planes = dict[str, list[int]]

LOT_BITS = 24
_ID_SYMBOLS = 4  # So many of an id's first symbols have planes.
_RANKS = bytes(bisect_right(b"123456789ABCDEFGHJKMNPQRSTVWXYZ", byte) for byte in range(256))


class Field(NamedTuple):
    column: ColumnElement[Any]
    planes: Callable[[Sequence[Any]], Planes]  # A missing value is None.


def id_rank(key: str) -> int:
    """Gives the number by which the field `id` orders an id."""
    return sum(rank << 5 * n for n, rank in enumerate(reversed(_ranks([key]))))


def lot_of(key: str) -> int:
    """A lot is a hash of the whole id, from which samples are drawn."""
    return crc32(key.encode()) % (1 << LOT_BITS)


def read(connection: Connection, numbers: Sequence[int], names: Iterable[str]) -> dict[str, Planes]:
    """Makes some fields' planes, with a position for each of the row numbers, which must rise."""
    fields = {name: FIELDS[name] for name in names}
    wanted = list(dict.fromkeys([puzzles.c.number, *(each.column for each in fields.values())]))
    query = select(*(column.label(None) for column in wanted)).order_by(puzzles.c.number)
    with connection.execute(query.where(number_in(connection, numbers))) as result:
        rows = result.cursor.fetchall()
    if len(rows) < len(numbers):
        found, missing = {row[0]: row for row in rows}, (None,) * len(wanted)
        rows = [found.get(number, missing) for number in numbers]
    columns = dict(zip(wanted, zip(*rows, strict=True), strict=True))
    return {name: field.planes(columns[field.column]) for name, field in fields.items()}


def _flags(values: Sequence[object]) -> Planes:
    return {"": planes_of(bytes(map(bool, values)), 1)}


def _numbers(values: Sequence[int | None]) -> Planes:
    coded = {value: max(value or 0, 0) for value in set(values)}
    return _planes_of_numbers(map(coded.__getitem__, values))


def _lots(ids: Sequence[str | None]) -> Planes:
    return _planes_of_numbers([lot_of(key or "") for key in ids])


def _planes_of_numbers(numbers: Iterable[int]) -> Planes:
    data = array("Q", numbers).tobytes()
    places = range(8) if sys.byteorder == "little" else range(7, -1, -1)
    return {"": [plane for place in places for plane in planes_of(data[place::8])]}


def _names(
    values: Sequence[str | None], split: Callable[[str], list[str]] = lambda v: [v]
) -> Planes:
    """Each name has a bit, so that one look-up for each row serves all the names."""
    if values.count(first := values[0]) == len(values):
        return {name: [(1 << len(values)) - 1] for name in ([] if first is None else split(first))}
    held = {value: set() if value is None else set(split(value)) for value in set(values)}
    names = sorted(set[str]().union(*held.values()))
    bits, width = {name: 1 << n for n, name in enumerate(names)}, len(names) // 8 + 1
    coded = {
        value: sum(map(bits.__getitem__, own)).to_bytes(width, "little")
        for value, own in held.items()
    }
    data = b"".join(map(coded.__getitem__, values))
    planes = (
        plane for at in range(width) for plane in planes_of(data[at::width], len(names) - 8 * at)
    )
    return {name: [plane] for name, plane in zip(names, planes, strict=False)}


def _ranks(ids: Iterable[str | None]) -> bytes:
    starts = "".join([(key or "")[:_ID_SYMBOLS].ljust(_ID_SYMBOLS) for key in ids])
    return starts.encode("ascii", "replace").translate(_RANKS)


def _id_starts(ids: Sequence[str | None]) -> Planes:
    ranks = _ranks(ids)
    places = reversed(range(_ID_SYMBOLS))
    return {"": [plane for at in places for plane in planes_of(ranks[at::_ID_SYMBOLS], 5)]}


def _whole(value: ColumnElement[Any]) -> ColumnElement[int]:
    """SQLite lets any value into any column, and none may stop the bitmaps from being made."""
    return cast(func.round(value), BigInteger)


def _text(name: str) -> ColumnElement[str]:
    return cast(puzzles.c[name], Text)


_ID = _text("id")

FIELDS = {
    "stored": Field(puzzles.c.number.is_not(None), _flags),
    "used": Field(is_used(puzzles.c.id), _flags),
    "imported": Field(puzzles.c.source.is_not(None), _flags),
    "full": Field(IS_FULL, _flags),
    "id": Field(_ID, _id_starts),
    "lot": Field(_ID, _lots),
    "clues": Field(_whole(puzzles.c.clues), _numbers),
    "job": Field(_whole(puzzles.c.job_id), _numbers),
    # These two are in tenths.
    "rating": Field(_whole(puzzles.c.rating * 10), _numbers),
    "minutes": Field(_whole(puzzles.c.minutes * 10), _numbers),
    **{
        name: Field(_text(name), _names)
        for name in ("kind", "level", "symmetry", "technique", "tag")
    },
    "techniques": Field(_text("techniques"), lambda values: _names(values, str.split)),
}
