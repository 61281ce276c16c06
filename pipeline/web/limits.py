"""Limits how much one request may ask for. `docs/web.md` states these limits."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import Depends, HTTPException

LARGEST_BODY = 1 << 16
LONGEST_PAGE = 1000
LARGEST_ORDER = 1_000_000
MOST_VOLUMES = 100
MOST_EXPORTED, MOST_IN_A_WORKBOOK = 100_000, 10_000


class Turns:
    """A dependency that lets a few slow requests run. The rest wait, and hold no thread."""

    def __init__(self, at_once: int, waiting: int) -> None:
        self._slots, self._room = asyncio.Semaphore(at_once), at_once + waiting

    async def __call__(self) -> AsyncIterator[None]:
        if not self._room:
            raise HTTPException(429, "The desk is busy. Try again in a moment.")
        self._room -= 1
        try:
            async with self._slots:
                yield
        finally:
            self._room += 1


rating_turn = Depends(Turns(at_once=4, waiting=60), scope="function")
typesetting_turn = Depends(Turns(at_once=2, waiting=20), scope="function")
exporting_turn = Depends(Turns(at_once=2, waiting=10), scope="function")
