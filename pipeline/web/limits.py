"""Limits how much one request may ask for. `docs/web.md` states these limits."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import Depends, HTTPException

LARGEST_BODY, LARGEST_TEXT, LARGEST_UPLOAD = 1 << 16, 1 << 20, 64 << 20
MOST_FILES = 100
LONGEST_PAGE = 1000
LONGEST_ID = 40  # An id may be typed with spaces or hyphens in it.
LARGEST_ORDER = 1_000_000
MOST_VOLUMES = 100
MOST_EXPORTED, MOST_IN_A_WORKBOOK = 100_000, 10_000
MOST_DAYS_IN_AN_ARCHIVE = 366

_TAKE_UPLOADS = ("/api/uploads", "/make", "/feed", "/upload")
_TAKE_TEXT = ("/api/books", "/api/feeds", "/check")


def largest_body(path: str) -> int:
    """A request with files has room for its other fields too."""
    if path in _TAKE_UPLOADS:
        return LARGEST_UPLOAD + LARGEST_TEXT
    return LARGEST_TEXT if path.startswith(_TAKE_TEXT) else LARGEST_BODY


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
# PDFium, which reads and renders the PDFs, may be used by only one thread at a time.
typesetting_turn = Depends(Turns(at_once=1, waiting=40), scope="function")
exporting_turn = Depends(Turns(at_once=2, waiting=10), scope="function")
