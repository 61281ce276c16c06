"""Cuts a stream that must be read in order into *blocks*, which can then be read in any order.

A block is a line of JSON that says what it holds, and then its data. Wherever the text can be cut
safely, that is the input's own bytes. Otherwise the records are read here, and the block has them.
"""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pipeline.errors import BadInput, Outage, PressError
from pipeline.formats.entries import Chunk, Remark
from pipeline.formats.reading import chunked, read_stream
from pipeline.formats.sources import PARQUET, ZIP, Stream, joined
from pipeline.formats.splitting import HEAD, SEARCH, Dialect, count_lines, dialect_of
from pipeline.jobs.payloads import decode, encode, grids_from, notes_of
from pipeline.model.layout import Layout

_LARGEST_BLOCK = 8 << 20
_GROWTH = 16  # A block is at most so small a share of what came before it.
BYTES_A_GRID = 82


@dataclass
class Cutter:
    """The same inputs always give the same blocks, so a resumed job can skip those it has done.

    The first are small, so that a short input of slow puzzles still reaches many workers.
    """

    given: Layout | None
    smallest: int
    largest: int
    _total: int = 0

    def cut(self, stream: Stream, source: str) -> Iterator[bytes]:
        """Cuts the whole of an input, which is open and not gzipped."""
        if not stream.peek(4).startswith((ZIP, PARQUET)):
            head = stream.read(HEAD)
            stream = joined(head, stream)
            if dialect := dialect_of(head, self.given):
                return self.cut_text(stream, source, dialect, 1, midway=False)
        return self.pack(read_stream(stream, source, self.given, self.chunk_size))

    def cut_text(
        self, stream: Stream, source: str, dialect: Dialect, line: int, *, midway: bool
    ) -> Iterator[bytes]:
        """Cuts text from its start or from a cut. `line` is the number of the first line."""
        data = b""
        while data := data + stream.read(max(0, self._size + SEARCH - len(data))):
            end = len(data) if len(data) <= self._size else 0
            end = end or dialect.last_cut(data, self._size, self.given, midway=midway)
            if not (end := end or dialect.last_cut(data, len(data), self.given, midway=midway)):
                rest = dialect.read(joined(data, stream), source, self.given, line, midway=midway)
                yield from self.pack(chunked(source, rest, self.chunk_size))
                return
            text, data = data[:end], data[end:]
            about = {"source": source, "dialect": dialect, "line": line, "midway": midway}
            yield self._block(about, text)
            line, midway = line + count_lines(text), True

    def pack(self, chunks: Iterable[Chunk]) -> Iterator[bytes]:
        held = bytearray()
        try:
            for chunk in chunks:
                held += encode(as_values(chunk)) + b"\n"
                if len(held) >= self._size:
                    yield self._block({}, held)
                    held.clear()
        except PressError:
            yield self._block({}, held)  # What came before the fault is still answered.
            raise
        yield self._block({}, held)

    @property
    def chunk_size(self) -> int:
        return max(1, self.smallest // BYTES_A_GRID)

    @property
    def _size(self) -> int:
        return max(self.smallest, min(self._total // _GROWTH, self.largest, _LARGEST_BLOCK))

    def _block(self, about: dict[str, Any], data: bytes | bytearray) -> bytes:
        self._total += len(data)
        return b"".join([encode(about), b"\n", data])


def ending_at_error(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Turns a fault of the input into a last block, so that the job meets it in its turn."""
    try:
        yield from blocks
    except Outage:
        raise
    except PressError as error:
        yield encode({"error": str(error)}) + b"\n"


def read_block(block: bytes, given: Layout | None, size: int) -> Iterator[Chunk]:
    file = io.BufferedReader(io.BytesIO(block))
    about = json.loads(file.readline())
    if "error" in about:
        raise BadInput(about["error"])
    if "dialect" not in about:
        return (chunk_from(decode(line)) for line in file)
    dialect, source = Dialect.from_json(about["dialect"]), about["source"]
    return chunked(
        source, dialect.read(file, source, given, about["line"], midway=about["midway"]), size
    )


def as_values(chunk: Chunk) -> list[Any]:
    """Gives a chunk as lists, which JSON can hold."""
    grids = [list(notes_of(chunk.grids).items()), chunk.grids.data.decode()]
    causes, solutions = list(chunk.causes.items()), list(chunk.solutions.items())
    labels = [(place, list(label.items())) for place, label in chunk.labels.items()]
    return [chunk.source, grids, list(chunk.lines), causes, solutions, chunk.remarks, labels]


def chunk_from(values: list[Any]) -> Chunk:
    """The values that an earlier release wrote have no labels."""
    source, (notes, data), lines, causes, solutions, remarks = values[:6]
    chunk = Chunk(
        source, grids_from(dict(notes), data.encode()), lines, dict(causes), dict(solutions)
    )
    chunk.remarks = [Remark(*remark) for remark in remarks]
    chunk.labels = {place: dict(label) for labels in values[6:] for place, label in labels}
    return chunk
