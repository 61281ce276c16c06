"""Arithmetic on sets of positions, each of which is an integer with a bit for every position.

A column of numbers is held as *planes*: plane `n` has the positions whose number has bit `n` set.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

_BITS_OF_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
_AS_DIGITS = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]
_NOT_ZERO = re.compile(rb"[^\0]")
_FEW_MORE = 200  # Fetching so many rows too many is quicker than reading one more plane.


def planes_of(column: bytes, bits: int = 8) -> list[int]:
    """Turns a byte for each position into planes."""
    backwards = column[::-1]
    if not backwards.strip(b"\0"):
        return [0] * bits
    return [int(backwards.translate(digits), 2) for digits in _AS_DIGITS[:bits]]


def set_of(positions: Iterable[int], size: int) -> int:
    bits = bytearray(size // 8 + 1)
    for position in positions:
        bits[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(bits, "little")


def positions_in(members: int, *, falling: bool = False) -> Iterator[int]:
    size = (members.bit_length() + 7) // 8
    data = members.to_bytes(size, "big" if falling else "little")
    for found in _NOT_ZERO.finditer(data):
        first = 8 * (size - found.end() if falling else found.start())
        for bit in _BITS_OF_BYTE[found[0][0]][:: -1 if falling else 1]:
            yield first + bit


def without(members: int, others: int) -> int:
    return members ^ (members & others)


def at_least(members: int, planes: Sequence[int], least: int) -> int:
    """Keeps the members whose number is no less."""
    if least <= 0 or least >> len(planes):
        return members if least <= 0 else 0
    kept = members
    for bit in range((least & -least).bit_length() - 1, len(planes)):
        kept = kept & planes[bit] if least >> bit & 1 else kept | planes[bit]
    return kept & members


def between(members: int, planes: Sequence[int], low: int, high: int) -> int:
    members = at_least(members, planes, low)
    return members and without(members, at_least(members, planes, high + 1))


def by_number(members: int, planes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yields each number that occurs, in rising order, with the members that have it."""

    def split(some: int, bit: int, number: int) -> Iterator[tuple[int, int]]:
        if some and bit < 0:
            yield number, some
        elif some:
            high = some & planes[bit]
            yield from split(some ^ high, bit - 1, number)
            yield from split(high, bit - 1, number | 1 << bit)

    return split(members, len(planes) - 1, 0)


def first_of(
    members: int, planes: Sequence[int], wanted: int, *, falling: bool = False
) -> tuple[int, int]:
    """Narrows the members to those that may be among the first so many in order of their numbers.

    Returns the ones to take, and any large group that shares the number at which they end.
    """
    taken, size = 0, members.bit_count()
    for bit in reversed(range(len(planes))):
        if size <= wanted + _FEW_MORE:
            break
        early = members & planes[bit] if falling else without(members, planes[bit])
        if (count := early.bit_count()) >= wanted:
            members, size = early, count
        else:
            taken, members = taken | early, members ^ early
            size, wanted = size - count, wanted - count
    return (taken | members, 0) if size <= wanted + _FEW_MORE else (taken, members)
