"""Finds where a text can be cut, so that its pieces give the records that the whole would.

A *cut* is a place between two lines at which the reader holds nothing back. A piece that starts at
one can be read alone by anyone who knows the text's *dialect*, which its first lines decide.
"""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any, NamedTuple, Self

from pipeline.formats.columns import Header, lines_in_whole_rows, read_columns
from pipeline.formats.entries import Finding
from pipeline.formats.json_grids import is_json, is_json_lines, read_json_lines
from pipeline.formats.reading import without_fences
from pipeline.formats.row_sizes import SAMPLE_LINES, size_of_rows
from pipeline.formats.samurai_rows import has_samurai_rows
from pipeline.formats.sources import BLOCK, GZIP, PARQUET, ZIP, blocks_of, encoding_of
from pipeline.formats.text import is_surely_a_puzzle, lines_of, opening_of, read_some_lines
from pipeline.kinds import kind_named
from pipeline.model.layout import Layout

HEAD = BLOCK  # So many bytes at the start of a text decide its dialect.
SEARCH = 1 << 16  # A cut is looked for within so many bytes.

_OPENING_LINES = 1000
# In these encodings, the byte of a line break is never part of another character.
_ENCODINGS = ("utf_8", "cp1252")
_SECTION = re.compile(rb"\[[A-Za-z ]+\]")
_LINE_NUMBERS = re.compile(r"^[a-z ]*\blines? \d+(?: to \d+)?")


class Dialect(NamedTuple):
    encoding: str
    opening: int  # The first cut comes after so many bytes, which hold any title and header.
    # This is the kind of any grids that have a row on each line. It is None for JSON Lines.
    rows: str | None = None
    header: Header | None = None

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        encoding, opening, rows, header = values
        return cls(encoding, opening, rows, header and Header(*header))

    def first_cut(self, data: bytes) -> int | None:
        """Guesses at the first cut in bytes that start anywhere after the opening.

        The guess may lie in a quoted field or a section. `last_cut` of the piece before tells.
        """
        lines = io.BytesIO(data)
        for line in islice(lines, self._is_lines, None):  # The first may be the end of a line.
            if self._allows_cut_after(line):
                return lines.tell()
        return None

    def last_cut(self, data: bytes, *, midway: bool) -> int:
        """Finds the last cut in bytes that start at one, or at the text's start. 0 means none."""
        first, end = 0 if midway else self.opening, data.rfind(b"\n") + 1
        if end <= first:
            return end if end == first else 0
        if self.header and b'"' in data:
            lines = data[first:end].splitlines(keepends=True)
            whole = lines_in_whole_rows(list(map(self._decoded, lines)), self.header)
            return first + sum(map(len, lines[:whole]))
        if self._is_lines and b"[" in data and _SECTION.search(data, first):
            return first
        while end > max(first, len(data) - SEARCH):
            start = data.rfind(b"\n", 0, end - 1) + 1
            if not self._is_lines or self._allows_cut_after(data[start:end]):
                return end
            end = start
        return end if end == first or not self._is_lines else 0

    def read(
        self, file: IO[bytes], source: str, given: Layout | None, line: int, *, midway: bool
    ) -> Iterator[Finding]:
        """Reads a piece, whose first line has the number `line`."""
        blocks = _blocks(file, self.encoding, source, line)
        if self.rows is None:
            return read_json_lines(blocks, given, line)
        if self.header and midway:
            lines = chain.from_iterable(map(lines_of, blocks))
            return read_columns(lines, self.header, line, given)
        return read_some_lines(blocks, given, kind_named(self.rows).layout, line, midway=midway)

    @property
    def _is_lines(self) -> bool:
        return bool(self.rows and not self.header)

    def _allows_cut_after(self, line: bytes) -> bool:
        if not line.endswith(b"\n") or not self._is_lines:
            return line.endswith(b"\n")
        last = self._decoded(line.splitlines()[-1])
        return is_surely_a_puzzle(last, kind_named(str(self.rows)).layout)

    def _decoded(self, line: bytes) -> str:
        return line.rstrip(b"\r\n").decode(self.encoding, "replace").replace("\ufeff", "") + "\n"


def dialect_of(head: bytes, given: Layout | None) -> Dialect | None:
    """Gives None for a file that must be read in order, such as UTF-16, XML or nine-line grids."""
    if head.startswith((GZIP, ZIP, PARQUET)) or (encoding := encoding_of(head)) not in _ENCODINGS:
        return None
    head = head[: head.rfind(b"\n") + 1]
    text = "".join(_blocks(io.BytesIO(head), encoding, "", 1))
    if is_json_lines(text):
        return Dialect(encoding, 0)
    if is_json(text) or text.lstrip().startswith("<") or text.count("\n") < SAMPLE_LINES:
        return None
    if has_samurai_rows(text, given):
        return None
    layout, lines = given or size_of_rows(text), list(islice(lines_of(text), _OPENING_LINES))
    count, header = opening_of(lines, layout) or (0, None)
    if not count or (header and not next(read_columns(lines[count:], header, 1, given), None)):
        return None
    opening = sum(map(len, head.splitlines(keepends=True)[:count]))
    return Dialect(encoding, opening, layout.kind, header)


def count_lines(data: bytes) -> int:
    """Counts line breaks as the readers do, for whom a carriage return alone is one too."""
    return data.count(b"\n") + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)


def with_lines_shifted(cause: str, shift: int) -> str:
    """Renumbers the lines that a cause mentions, for a piece that was read as if it came first."""

    def shifted(mention: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda number: str(int(number[0]) + shift), mention[0])

    return _LINE_NUMBERS.sub(shifted, cause)


def _blocks(file: IO[bytes], encoding: str, source: str, line: int) -> Iterator[str]:
    text = io.TextIOWrapper(file, encoding, errors="replace")
    return map(without_fences, blocks_of(text, source, line))
