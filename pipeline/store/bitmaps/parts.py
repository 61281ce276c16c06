"""The stock as a reader sees it: the part that the saved bitmaps cover, and the pending rows."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from sqlalchemy import Connection, select

from pipeline.store.bitmaps import fields, upkeep
from pipeline.store.bitmaps.planes import set_of, without
from pipeline.store.tables import bitmaps


class LazyPlanes(Sequence[int]):
    """A search often needs only the highest planes, so each is made when it is first asked for."""

    def __init__(self, size: int, make: Callable[[int], int]) -> None:
        self._size, self._make = size, cache(make)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, bit: Any) -> Any:
        return self._make(range(self._size)[bit])


class Part(ABC):
    """Some puzzles, each of which has a position. Positions rise with the row numbers."""

    stored: int  # These positions hold a puzzle.

    @abstractmethod
    def planes(self, field: str, name: str = "") -> Sequence[int]: ...

    @abstractmethod
    def names(self, field: str) -> Collection[str]: ...

    @abstractmethod
    def number_at(self, position: int) -> int: ...

    @abstractmethod
    def count_before(self, number: int) -> int:
        """Counts the positions that come before a row number."""

    def having(self, field: str, name: str = "") -> int:
        """Gives the positions that have a flag, or one value of a field."""
        return next(iter(self.planes(field, name)), 0)

    def positions_of(self, numbers: Iterable[int]) -> int:
        pairs = ((self.count_before(number), number) for number in numbers)
        size = self.stored.bit_length()
        return set_of(
            (at for at, number in pairs if at < size and self.number_at(at) == number), size
        )


def parts_of(connection: Connection, needed: Collection[str]) -> Iterator[Part]:
    """Yields parts that hold every puzzle once between them, with at least the needed fields."""
    spans = upkeep.pending(connection)
    if (saved := _Saved(connection, spans)).stored:
        yield saved
    numbers = chain.from_iterable(spans)
    while some := list(islice(numbers, upkeep.FAR_BEHIND)):
        yield _Pending(connection, some, needed)


class _Saved(Part):
    def __init__(self, connection: Connection, pending: list[range]) -> None:
        self._connection, self._loaded = connection, dict[tuple[str, str], Sequence[int]]()
        stored = self._read("stored", "")
        self._blocks = sorted(stored)
        self.stored = self._joined(stored)[0] if stored else 0
        spans = [range(self.count_before(s.start), self.count_before(s.stop)) for s in pending]
        self.stored = without(self.stored, set_of(chain(*spans), len(stored) * upkeep.BLOCK))

    def planes(self, field: str, name: str = "") -> Sequence[int]:
        if (field, name) not in self._loaded:
            self._loaded[field, name] = self._joined(self._read(field, name))
        return self._loaded[field, name]

    def names(self, field: str) -> Collection[str]:
        return self._connection.scalars(
            select(bitmaps.c.name).filter_by(field=field).distinct()
        ).all()

    def number_at(self, position: int) -> int:
        index, offset = divmod(position, upkeep.BLOCK)
        return self._blocks[index] * upkeep.BLOCK + offset

    def count_before(self, number: int) -> int:
        block, offset = divmod(number, upkeep.BLOCK)
        index = bisect_left(self._blocks, block)
        return index * upkeep.BLOCK + offset * (self._blocks[index : index + 1] == [block])

    def _read(self, field: str, name: str) -> dict[int, bytes]:
        if self._connection.dialect.name == "sqlite":
            query = select(bitmaps.c.block, bitmaps.c.bits).filter_by(field=field, name=name)
            with self._connection.execute(query) as result:
                return dict(result.cursor.fetchall())
        # As text, the bits would be twice as long, and take longer to decode than to use.
        driver: Any = self._connection.connection.driver_connection
        statement = "SELECT block, bits FROM bitmaps WHERE field = %s AND name = %s"
        return dict(driver.execute(statement, (field, name), binary=True).fetchall())

    def _joined(self, by_block: dict[int, bytes]) -> Sequence[int]:
        """A block leaves out its highest planes if they are empty, and a field if all are."""
        size = upkeep.BLOCK // 8
        blocks, empty = [by_block.get(block, b"") for block in self._blocks], bytes(size)

        def plane(bit: int) -> int:
            pieces = [bits[bit * size : (bit + 1) * size] or empty for bits in blocks]
            return int.from_bytes(b"".join(pieces), "little")

        return LazyPlanes(max(map(len, blocks), default=0) // size, plane)


class _Pending(Part):
    def __init__(self, connection: Connection, numbers: list[int], needed: Collection[str]) -> None:
        self._numbers = numbers
        self._fields = fields.read(connection, numbers, {"stored", *needed})
        self.stored = self.having("stored")

    def planes(self, field: str, name: str = "") -> Sequence[int]:
        return self._fields[field].get(name, [])

    def names(self, field: str) -> Collection[str]:
        return self._fields[field]

    def number_at(self, position: int) -> int:
        return self._numbers[position]

    def count_before(self, number: int) -> int:
        return bisect_left(self._numbers, number)
