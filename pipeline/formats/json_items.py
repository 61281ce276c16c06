"""Takes a large JSON list apart an item at a time, since its values would not fit in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any

LONGEST_ITEM = 1 << 20
MOST_ITEMS = 2_000_000  # A document of the largest size has room for fewer puzzles.

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class Malformed(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


class _Window:
    """Holds at least an item's length of the text that is still to come."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks, self._line, self.has_all = blocks, 1, False
        self.text, self.at = "", 0

    def next_character(self) -> str:
        """Skips white space, and gives what follows without taking it."""
        while True:
            space = _SPACE.match(self.text, self.at)
            self.at = space.end() if space else self.at
            if self.has_all or len(self.text) - self.at > LONGEST_ITEM:
                return self.text[self.at : self.at + 1]
            self._line += self.text.count("\n", 0, self.at)
            block = next(self._blocks, "")
            self.text, self.at, self.has_all = self.text[self.at :] + block, 0, not block

    def take(self, characters: str, cause: str) -> str:
        if not (found := self.next_character()) or found not in characters:
            raise self.error(cause, self.at)
        self.at += 1
        return found

    def error(self, cause: str, at: int) -> Malformed:
        at = min(at, len(self.text.rstrip()))
        return Malformed(self._line + self.text.count("\n", 0, at), cause)


def items_of(blocks: Iterator[str]) -> Iterator[tuple[str, Any]]:
    """Yields each item's text and value. The blocks are whole lines, which begin with the list."""
    window = _Window(blocks)
    window.take("[", f"JSON of more than {LONGEST_ITEM:,} characters must be a list of puzzles")
    for _ in range(MOST_ITEMS):
        window.next_character()
        start = window.at
        try:
            value, window.at = _DECODER.raw_decode(window.text, start)
        except (ValueError, RecursionError) as error:
            at, cause = getattr(error, "pos", start), getattr(error, "msg", "too deep or too long")
            if at - start <= LONGEST_ITEM:
                raise window.error(f"not valid JSON: {cause}", at) from None
            window.at = at
        if window.at - start > LONGEST_ITEM:
            raise window.error(f"a JSON item may have {LONGEST_ITEM:,} characters", start)
        yield window.text[start : window.at], value
        if window.take(",]", "not valid JSON: Expecting ',' delimiter") == "]":
            while window.next_character():
                window.take(");", "not valid JSON: Extra data")
            return
    raise Malformed(1, f"a JSON list may have {MOST_ITEMS:,} items")
