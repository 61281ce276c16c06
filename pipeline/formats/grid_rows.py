"""Grids typed a row a line: bare, spaced, ruled, framed, or a cell a column."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pipeline.formats.cells import BLANKS, PENCIL_MARKS, read_cells
from pipeline.formats.entries import Finding, Unreadable
from pipeline.formats.sizes import as_symbol, with_capitals
from pipeline.formats.solo import SOLO_ID
from pipeline.model.geometry import SYMBOLS, Geometry, label
from pipeline.model.grid import BLANK

_PUNCTUATION = re.compile(r"""[\s|!:,;"'\[\]│┃║]+""")
_RULE = re.compile(r"[-+=*|:.'\s\u2500-\u257f]*")
_NARROW = str.maketrans("０１２３４５６７８９", "0123456789")  # noqa: RUF001
_POINT_ZERO = re.compile(r"(?:^|(?<=[\t;,]))(1?[0-9])\.0(?=[\t;,]|$)")  # as pandas writes a cell
_SEPARATOR = re.compile("[\t;,]")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # none for a gap; from a sheet, empty where nothing was typed

    @property
    def is_gap(self) -> bool:
        return not any(self.cells)


def is_rule(line: str, geometry: Geometry) -> bool:
    marks = _PUNCTUATION.sub("", line)
    if not marks or not _RULE.fullmatch(line) or len(marks) == geometry.cell_count:
        return False
    return bool(marks.strip(".")) and (len(marks) != geometry.size or bool(marks.strip(BLANKS)))


def read_row(line: str, number: int, geometry: Geometry) -> Row | None:
    """The line's cells if it was meant as a row of a grid, however badly."""
    size, alphabet = geometry.size, geometry.symbols + BLANKS
    if SOLO_ID.search(line):
        return None
    line, digits = with_capitals(line.translate(_NARROW), geometry), len(str(size))
    if _frame(geometry).fullmatch(line.strip()):
        inside = "".join(box[:-1] for box in line.strip().split("|"))
        cells = (inside[at : at + digits].strip() for at in range(1, len(inside), digits + 1))
        return Row(number, tuple(as_symbol(cell) or BLANK for cell in cells))
    columns = _SEPARATOR.split(_POINT_ZERO.sub(r"\1", line.rstrip("\n")))
    fields = _symbols([field.strip(" \"'") for field in columns], size)
    if size <= len(fields) <= max(3 * size, len(SYMBOLS)) and all(
        len(field) <= 1 for field in fields
    ):
        return Row(number, tuple(fields))
    words = [word for word in _PUNCTUATION.split(line.replace("…", "...")) if word]
    words = _symbols(words, size) if len(words) > size // 2 else words
    marks = "".join(words)
    if len(words) == size and len(marks) > size and marks.isdigit() and len(marks) != size * size:
        return Row(number, tuple(words))
    if not marks:
        return Row(number, ())
    if (
        abs(len(marks) - size) <= min(3, size // 3)
        and sum(mark not in alphabet for mark in marks) <= 1
    ):
        return Row(number, tuple(marks))
    return None


def _symbols(cells: list[str], size: int) -> list[str]:
    return list(map(as_symbol, cells)) if size > 9 else cells


@cache
def _frame(geometry: Geometry) -> re.Pattern[str]:
    """A row between bars, in which a blank is a space."""
    cell = " " + "[^|]" * len(str(geometry.size))
    return re.compile(rf"\|(?:{cell * geometry.box_width} \|){{{geometry.box_height}}}")


def read_grids(rows: Sequence[Row], geometry: Geometry) -> Iterator[Finding]:
    """Cuts a run of rows into grids. Where it cannot do so safely, it says so."""
    rows = _without_dashed_rules(rows, geometry)
    if any("" in row.cells and not row.is_gap for row in rows):
        rows = _from_sheet(rows, geometry)
    pending: list[Row] = []
    for paragraph in _paragraphs(rows):
        if pending and len(pending) + len(paragraph) > geometry.size:
            yield from _cut(pending, geometry)
            pending = []
        pending += paragraph
        if len(pending) >= geometry.size:
            yield from _cut(pending, geometry)
            pending = []
    yield from _cut(pending, geometry)


def as_rows(geometry: Geometry, grid: str, numbers: bool = False) -> str:
    """The grid with rules between its boxes."""
    size, width, lines = geometry.size, geometry.box_width, []
    cells = [label(symbol, numbers).rjust(2 if numbers and size > 9 else 1) for symbol in grid]
    for row in range(size):
        boxes = [
            " ".join(cells[at : at + width]) for at in range(row * size, (row + 1) * size, width)
        ]
        if row and row % geometry.box_height == 0:
            lines.append("-+-".join("-" * len(box) for box in boxes))
        lines.append(" | ".join(boxes))
    return "\n".join(lines) + "\n"


def _paragraphs(rows: Sequence[Row]) -> Iterator[list[Row]]:
    return (list(group) for is_gap, group in groupby(rows, lambda row: row.is_gap) if not is_gap)


def _without_dashed_rules(rows: Sequence[Row], geometry: Geometry) -> list[Row]:
    """A row of dashes is a rule, unless other rows use a dash for a blank."""
    dashes = ("-",) * geometry.size
    if any("-" in row.cells and row.cells != dashes for row in rows):
        return list(rows)
    return [row for row in rows if row.cells != dashes]


def _from_sheet(rows: Sequence[Row], geometry: Geometry) -> list[Row]:
    """With empty cells for blanks, an empty row is either a gap or a row of blanks."""
    size = geometry.size
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    left = min(used) if max(used) - min(used) == size - 1 else 0
    right = max(left + size, max(used) + 1)

    def filled(row: Row) -> Row:
        cells = row.cells + ("",) * right
        return Row(row.line, tuple(cell or BLANK for cell in cells[left:right]))

    typed = [index for index, row in enumerate(rows) if not row.is_gap]
    first, end = typed[0], typed[-1] + 1
    if len(typed) % size == 0:
        return [row if row.is_gap else filled(row) for row in rows]
    # One grid, whose blank rows may be at its edges.
    starts = [start for start in range(max(0, end - size), first + 1) if start + size <= len(rows)]
    if len(starts) == 1:
        return list(map(filled, rows[starts[0] : starts[0] + size]))
    # Several, with one gap after each or with none.
    inner = rows[first:end]
    if (len(inner) + 1) % (size + 1) == 0 and all(row.is_gap for row in inner[size :: size + 1]):
        return [row if i % (size + 1) == size else filled(row) for i, row in enumerate(inner)]
    return list(map(filled, inner))


def _cut(rows: Sequence[Row], geometry: Geometry) -> Iterator[Finding]:
    size = geometry.size
    if len(rows) % size:
        span = f"lines {rows[0].line} to {rows[-1].line} hold {len(rows)} rows"
        yield Unreadable(rows[0].line, f"{span}, which do not make whole grids of {size}")
        return
    for start in range(0, len(rows), size):
        yield from _grid(rows[start : start + size], geometry)


def _grid(rows: Sequence[Row], geometry: Geometry) -> Iterator[Finding]:
    for row in rows:
        if any(len(cell) > 1 for cell in row.cells):
            return iter([Unreadable(row.line, PENCIL_MARKS)])
        if len(row.cells) != geometry.size:
            cause = f"expected {geometry.size} cells in a row, found {len(row.cells)}"
            return iter([Unreadable(row.line, cause)])
    return read_cells("".join(cell for row in rows for cell in row.cells), rows[0].line, geometry)
