"""Reads files, standard input or literal puzzles as a stream of chunks, in constant memory."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

from pipeline.errors import PressError, require_extra
from pipeline.formats.binary import binary_format
from pipeline.formats.box_shapes import doubts
from pipeline.formats.entries import Chunk, Finding, Labels, Part, Remark, Run, Unreadable
from pipeline.formats.json_values import read_item
from pipeline.formats.labels import Label
from pipeline.formats.lines import read_plain
from pipeline.formats.markup import tidied
from pipeline.formats.opensudoku import is_xml, read_xml
from pipeline.formats.pairing import paired
from pipeline.formats.sources import (
    NUMPY,
    PARQUET,
    ZIP,
    Stream,
    as_text,
    blocks_of,
    expanded,
    open_bytes,
    require_readable,
    seekable,
    source_name,
)
from pipeline.formats.text import read_lines
from pipeline.kinds import CLASSIC, kind_named
from pipeline.model.grid import Grids
from pipeline.model.layout import Layout


def read_chunks(
    inputs: Sequence[str], kind: str | None, size: int, names: Sequence[str] = ()
) -> Iterator[Chunk]:
    """Returns chunks of up to `size` records. A missing file is refused before any is read.

    Messages use `names`, if given, which are the inputs as the user wrote them.
    """
    given = kind_named(kind).layout if kind else None
    inputs = inputs if names else expanded(inputs)
    for name in inputs:
        require_readable(name)
    sources = zip(inputs, map(source_name, names or inputs), strict=True)
    return chain.from_iterable(_read_input(*source, given, size) for source in sources)


def chunks_of(puzzles: Iterable[object], kind: str | None, size: int) -> Iterator[Chunk]:
    """Returns chunks with one record for each value, which is text, rows or a dictionary."""
    given = kind_named(kind).layout if kind else None
    return chunked("<value>", (_read_value(puzzle, given) for puzzle in puzzles), size)


def _read_value(puzzle: object, given: Layout | None) -> Run | Unreadable:
    if isinstance(puzzle, str):
        text = puzzle.removesuffix("\n") + "\n"
        if (grids := read_plain(text, given)) and len(grids) == 1:
            return Run(grids, [1])  # This shortcut matters when a program passes a million puzzles.
        findings = read_text(iter([text]), given)
    else:
        # The value may be a numpy array.
        findings = paired(read_item(getattr(puzzle, "tolist", lambda: puzzle)(), 1, given))
    match [finding for finding in findings if not isinstance(finding, Remark | Labels)]:
        case [Run(lines=[_]) | Unreadable() as only]:
            return only
        case _:
            return Unreadable(1, "expected exactly one grid")


def read_text(blocks: Iterator[str], given: Layout | None) -> Iterator[Finding]:
    """Reads text in any format. The content decides the format, and the file's name never does."""
    first = next(blocks, "\n")
    blocks = chain([first], blocks)
    return read_xml(blocks, given) if is_xml(first) else read_lines(map(tidied, blocks), given)


def _read_input(name: str, source: str, given: Layout | None, size: int) -> Iterator[Chunk]:
    with open_bytes(name) as stream:
        yield from read_stream(stream, source, given, size)


def read_stream(stream: Stream, source: str, given: Layout | None, size: int) -> Iterator[Chunk]:
    """Reads the whole of one input, which is open and not gzipped."""
    records = 0
    for chunk in chunked(source, _findings(stream, source, given), size):
        records += len(chunk)
        yield chunk
    if not records:
        raise PressError(f"{source}: holds no puzzles in a format that is known.")


def _findings(stream: Stream, source: str, given: Layout | None) -> Iterator[Finding]:
    start = stream.peek(len(NUMPY))
    if start.startswith(ZIP):
        with seekable(stream) as file:
            yield from _read_archive(file, source, given)
    elif start.startswith(NUMPY):
        from pipeline.formats.numpy_files import read_numpy

        yield from read_numpy(stream, source, given)
    elif start.startswith(PARQUET):
        require_extra("parquet", "pyarrow", f"{source}: Parquet")
        from pipeline.formats.parquet import read_parquet

        with seekable(stream) as file:
            yield from read_parquet(file, source, given)
    elif name := binary_format(start):
        raise PressError(f"{source}: this is {name}, from which puzzles cannot be read.")
    else:
        yield from read_text(blocks_of(as_text(stream), source), given)


def _read_archive(file: IO[bytes], source: str, given: Layout | None) -> Iterator[Finding]:
    from pipeline.formats.numpy_files import is_npz, read_npz

    if is_npz(file):
        return read_npz(file, source, given)
    from pipeline.formats.workbook import read_workbook

    return read_workbook(file, source, given)


def chunked(source: str, findings: Iterable[Finding], size: int) -> Iterator[Chunk]:
    """Groups findings into chunks of one kind each. A chunk of large grids has fewer records."""
    layout, room = CLASSIC.layout, size
    chunk, data = Chunk(source, Grids(layout, b"")), list[bytes]()
    labels, own_layouts = deque[Label](), list[Layout]()

    def add(lines: Sequence[int]) -> None:
        if labels:
            chunk.labels |= {len(chunk) + n: labels.popleft() for n in range(len(lines))}
        chunk.add_lines(lines)

    def close() -> Chunk:
        nonlocal chunk
        full, chunk = chunk, Chunk(source, Grids(layout, b""))
        full.grids = Grids(layout, b"".join(data), tuple(own_layouts))
        data.clear()
        own_layouts.clear()
        if notes := list(doubts(full.grids)):
            readable = [line for place, line in enumerate(full.lines) if place not in full.causes]
            full.remarks += [Remark(readable[place], note) for place, note in notes]
        return full

    for finding in findings:
        match finding:
            case Part(source):
                yield close()
            case Remark():
                chunk.remarks.append(finding)
            case Unreadable(line, cause):
                chunk.causes[len(chunk)] = cause
                add([line])
            case Labels():
                labels += finding.labels
            case Run(grids, lines, solutions):
                if grids.layout != layout:
                    if data:
                        yield close()
                    layout = grids.layout
                    room = size if layout.width <= 9 else max(1, size // layout.size)
                    if len(chunk) >= room:
                        yield close()
                start, width = 0, layout.cell_count
                while start < len(lines):
                    end = start + room - len(chunk)
                    if solutions:
                        chunk.solutions.update(
                            (place, solutions[at * width : (at + 1) * width])
                            for place, at in enumerate(range(len(lines))[start:end], len(chunk))
                        )
                    data.append(grids.data[start * width : end * width])
                    own_layouts += grids.own_layouts[start:end]
                    add(lines[start:end])
                    start = end
                    if len(chunk) == room:
                        yield close()
        if len(chunk) + len(chunk.remarks) >= room:
            yield close()
    if chunk.lines or chunk.remarks:
        yield close()
