"""Saves the bitmaps, a block of row numbers at a time, and knows which rows they do not cover.

A row is *pending* if it comes after the last that the saved bitmaps hold, or if a trigger has noted
a change to it. Readers make the bitmaps of pending rows for themselves, so they are always right.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from sqlalchemy import Connection, ScalarSelect, delete, func, insert, select, text

from pipeline.store.bitmaps import fields
from pipeline.store.bitmaps.planes import without
from pipeline.store.database import Database
from pipeline.store.tables import bitmap_changes, bitmaps, puzzles

BLOCK = 16_384
MOST_PENDING = 8192  # Whoever stores puzzles saves the bitmaps once so many rows are pending.
FAR_BEHIND = 32_768  # A reader does so at this number. One transaction saves no more.

_WORTH_A_WORD = 200_000  # Fewer rows take no more than a second or two.
_LOCK = 0x5D0C_0002

progress = logging.getLogger("pipeline.progress")


def pending(connection: Connection) -> list[range]:
    """Lists the spans of pending row numbers in order. Read this before the bitmaps themselves."""
    noted = connection.execute(select(bitmap_changes.c.first, bitmap_changes.c.last))
    return _merged([*(range(first, last + 1) for first, last in noted), _unreached(connection)])


def count_pending(connection: Connection) -> int:
    """Counts roughly, since a row may be pending twice."""
    noted = connection.scalar(select(func.sum(bitmap_changes.c.last - bitmap_changes.c.first + 1)))
    return max(int(noted or 0), len(_unreached(connection)))


def keep_up(connection: Connection) -> None:
    """Saves some of the bitmaps if enough rows are pending. It never waits for another writer."""
    if count_pending(connection) >= MOST_PENDING and _takes_turn(connection, wait=False):
        _save(connection)


def catch_up(database: Database, *, beyond: int) -> None:
    """If more than so many rows are pending, saves them all, and logs how far it has got."""
    with database.read_routinely() as connection:
        left = total = count_pending(connection)
    while total > beyond and left >= MOST_PENDING:
        report(total - left, total)
        with database.write() as connection:
            _takes_turn(connection, wait=True)
            _save(connection)
            left = count_pending(connection)
        if left < MOST_PENDING:
            report(total, total)


def report(done: int, total: int) -> None:
    if total > _WORTH_A_WORD:
        message, done = "Bringing the database up to date: %s of %s puzzles.", max(done, 0)
        progress.info(message, f"{done:,}", f"{total:,}", extra={"done": done, "total": total})


def split_planes(bits: bytes) -> Iterator[bytes]:
    return (bits[start : start + BLOCK // 8] for start in range(0, len(bits), BLOCK // 8))


def _takes_turn(connection: Connection, *, wait: bool) -> bool:
    if connection.dialect.name == "sqlite":
        return True
    function = "pg_advisory_xact_lock" if wait else "pg_try_advisory_xact_lock"
    return bool(connection.scalar(text(f"SELECT {function}({_LOCK})")))


def _unreached(connection: Connection) -> range:
    """SQLite's triggers do not note a row that is added at the end."""
    saved = select(bitmaps.c.block, bitmaps.c.bits).filter_by(field="stored", name="")
    last = connection.execute(saved.order_by(bitmaps.c.block.desc()).limit(1)).first()
    reached = last.block * BLOCK + int.from_bytes(last.bits, "little").bit_length() if last else 0
    lowest, highest = connection.execute(
        select(_next_row(reached), select(func.max(puzzles.c.number)).scalar_subquery())
    ).one()
    return range(0) if lowest is None else range(lowest, highest + 1)


def _next_row(number: int) -> ScalarSelect[int]:
    return select(func.min(puzzles.c.number)).where(puzzles.c.number >= number).scalar_subquery()


def _after_gap(connection: Connection, span: range) -> range:
    """Skips the start of a long span for as long as it has neither rows nor saved bits."""
    if len(span) <= FAR_BEHIND:
        return span
    saved = select(func.min(bitmaps.c.block) * BLOCK).where(bitmaps.c.block >= span.start // BLOCK)
    found = connection.execute(select(_next_row(span.start), saved.scalar_subquery())).one()
    start = min((number for number in found if number is not None), default=span.stop)
    return range(max(start, span.start), span.stop)


def _merged(spans: Iterable[range]) -> list[range]:
    merged = list[range]()
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(span.stop, merged[-1].stop))
        else:
            merged.append(span)
    return merged


def _save(connection: Connection) -> None:
    """The notes are taken before the rows are read, so a later change always has a note left."""
    # The bound is one value, since PostgreSQL may join a list of ids in quadratic time.
    oldest = select(bitmap_changes.c.id).order_by(bitmap_changes.c.id).limit(FAR_BEHIND).subquery()
    bound = connection.scalar(select(func.max(oldest.c.id))) or 0
    taken = delete(bitmap_changes).where(bitmap_changes.c.id <= bound)
    columns = bitmap_changes.c["first", "last", "only_used"]
    notes = connection.execute(taken.returning(*columns)).all()
    changed = [range(first, last + 1) for first, last, only_used in notes if not only_used]
    used = [range(first, last + 1) for first, last, only_used in notes if only_used]
    for spans, only_used in ([*changed, _unreached(connection)], False), (used, True):
        numbers, rest = list[int](), []
        for span in _merged(spans):
            numbers += (part := span[: FAR_BEHIND - len(numbers)])
            if left := _after_gap(connection, span[len(part) :]):
                rest.append({"first": left[0], "last": left[-1], "only_used": only_used})
        if rest:
            connection.execute(insert(bitmap_changes), rest)
        for block, within in groupby(numbers, lambda number: number // BLOCK):
            _save_block(
                connection, block, list(within), ["used"] if only_used else list(fields.FIELDS)
            )


def _save_block(connection: Connection, block: int, numbers: list[int], names: list[str]) -> None:
    """Puts the present bits of some rows in the place of their saved ones."""
    runs = [(run.start - block * BLOCK, len(run)) for run in _runs(numbers)]
    changed = _spread((1 << len(numbers)) - 1, runs)
    own = bitmaps.c.block == block, bitmaps.c.field.in_(names)
    old = connection.execute(
        delete(bitmaps).where(*own).returning(*bitmaps.c["field", "name", "bits"])
    )
    kept = defaultdict[tuple[str, str], list[int]](list)
    for field, name, bits in old.all():
        kept[field, name] = [
            without(int.from_bytes(plane, "little"), changed) for plane in split_planes(bits)
        ]
    for field, found in fields.read(connection, numbers, names).items():
        for name, planes in found.items():
            pairs = zip_longest(kept[field, name], planes, fillvalue=0)
            kept[field, name] = [saved | (fresh and _spread(fresh, runs)) for saved, fresh in pairs]
    if rows := [
        {"block": block, "field": field, "name": name, "bits": _joined(planes)}
        for (field, name), planes in kept.items()
        if any(planes)
    ]:
        connection.execute(insert(bitmaps), rows)


def _runs(numbers: Sequence[int]) -> list[range]:
    if numbers[-1] - numbers[0] < len(numbers):
        return [range(numbers[0], numbers[-1] + 1)]
    return _merged(range(number, number + 1) for number in numbers)


def _spread(plane: int, runs: list[tuple[int, int]]) -> int:
    """Moves bits that lie side by side to runs of positions, each given as its start and size."""
    spread = 0
    for start, size in runs:
        spread |= (plane & (1 << size) - 1) << start
        plane >>= size
    return spread


def _joined(planes: list[int]) -> bytes:
    width = max(bit for bit, plane in enumerate(planes, 1) if plane)
    return b"".join(plane.to_bytes(BLOCK // 8, "little") for plane in planes[:width])
