"""Asks PDFium the same question about many of a page's objects at once.

A book has a hundred thousand, and pypdfium2 takes longer to check a call's arguments than PDFium
takes to answer. So the calls here are unchecked, and write their answers side by side in a buffer.
"""

import ctypes
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import repeat
from threading import get_ident
from typing import Any

from pypdfium2 import raw


class Handle(ctypes.c_void_p):
    """Unlike its base, this stays a pointer when it is returned, and so can be passed on."""


def objects_of(page: Any) -> list[Handle]:
    indexes, handle = range(raw.FPDFPage_CountObjects(page.raw)), ctypes.cast(page.raw, Handle)
    return list(map(unchecked("FPDFPage_GetObject", Handle), repeat(handle), indexes))


def answers(function: str, *arguments: Any) -> list[int]:
    """Calls a function that returns an `int`, once for each item of the arguments."""
    return list(map(unchecked(function), *arguments))


def addresses(function: str, *arguments: Any) -> list[int | None]:
    return list(map(unchecked(function, ctypes.c_void_p), *arguments))


def results(
    function: str, items: Sequence[Any], kind: Any, count: int = 1, within: Any = None
) -> list[list[Any]]:
    """Calls a function that writes so many numbers, and gives a list for each. A failure gives 0.

    If the items are indexes, `within` is what they are indexes of.
    """
    size = count * len(items)
    buffer, places = _buffer(kind, size.bit_length(), get_ident())
    ctypes.memset(buffer, 0, size * ctypes.sizeof(kind))
    owner = [] if within is None else [repeat(within)]
    answers(function, *owner, items, *(places[n:size:count] for n in range(count)))
    numbers = buffer[:size]
    return [numbers[n::count] for n in range(count)]


@cache
def unchecked(function: str, returned: Any = ctypes.c_int) -> Any:
    call = ctypes.PYFUNCTYPE(returned)(ctypes.cast(getattr(raw, function), Handle).value or 0)
    call.argtypes = None  # type: ignore[assignment]
    return call


@lru_cache(64)
def _buffer(kind: Any, bits: int, thread: int) -> tuple[Any, list[Any]]:
    buffer = (kind * (1 << bits))()
    return buffer, [ctypes.byref(buffer, n * ctypes.sizeof(kind)) for n in range(1 << bits)]
