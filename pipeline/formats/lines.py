"""One puzzle a line, perhaps with a number, hash or address before it and notes after."""

import re
from collections.abc import Iterator

from pipeline.formats.cells import BLANKS, read_puzzle
from pipeline.formats.entries import Finding
from pipeline.formats.sizes import SIZES, as_symbol, size_near
from pipeline.formats.solo import SOLO_ID, read_solo
from pipeline.model.grid import Grids
from pipeline.model.layout import Layout

_TO_DOTS = bytes.maketrans(BLANKS.encode(), b"." * len(BLANKS))
_BY_CELL_COUNT = {layout.cell_count: layout for layout in SIZES}
_FIELD = re.compile(r"""[^\s,;:=|"'&\[\]]+""")
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]+[eE]\+[0-9]{2}")
_DAMAGED = re.compile(r"[0-9][.,]?[0-9]*[eE]\+[0-9]{2}")
_PUZZLE_LIKE = re.compile(
    r"[0-9.…_*x-]{20}|[0-9][eE]\+[0-9]{2}|[0-9A-Ga-g.…_*x-]{100}|^[0-4._*x-]{14,18}$"
)


def read_plain(block: str, given: Layout | None) -> Grids | None:
    """The fast path: a block of nothing but bare puzzles, taken without a loop over lines."""
    layout = given or _BY_CELL_COUNT.get(block.find("\n"))
    if layout is None or (layout.size == 16 and "0" in block):  # where 0 may be a digit
        return None
    width, data = layout.cell_count + 1, block.encode(errors="replace")
    breaks = b"\n" * (len(data) // width)
    if len(data) % width or data[width - 1 :: width] != breaks:
        return None
    others = data.translate(None, b"." + layout.symbols.encode())
    if others != breaks:
        if others.translate(None, BLANKS.encode()) != breaks:
            return None
        data = data.translate(_TO_DOTS)
    return Grids(layout, data.replace(b"\n", b""))


def holds_puzzle(line: str, layout: Layout) -> bool:
    """Whether the line was meant as a whole puzzle, however badly."""
    fields = _FIELD.findall(line)
    joined = "".join(fields)
    if not joined.strip("-+*") and len(joined) != layout.cell_count:
        return False  # a rule
    return any(map(_PUZZLE_LIKE.search, [joined, *fields])) or bool(SOLO_ID.search(line))


def read_line(line: str, number: int, given: Layout | None) -> Iterator[Finding]:
    if solo := SOLO_ID.search(line):
        return read_solo(solo, number, given)
    fields = _DECIMAL_COMMA.findall(line) or _FIELD.findall(line) or [""]
    longest = max(fields, key=len)
    joined = "".join(map(as_symbol, fields) if len(fields) > 100 else fields)
    if len(longest) <= (given or size_near(joined)).size:  # typed a row or a cell at a time
        return read_puzzle(joined, number, given)
    size = (given or size_near(longest)).cell_count
    # A damaged puzzle must not give way to the solution that follows it.
    puzzle, *rest = [
        field
        for field in fields
        if (len(field) > size // 3 and _PUZZLE_LIKE.search(field)) or _DAMAGED.fullmatch(field)
    ] or [longest]
    if len(puzzle) == 2 * size:
        puzzle, rest = puzzle[:size], [puzzle[size:]]
    return read_puzzle(puzzle, number, given, rest[0] if rest else "")
