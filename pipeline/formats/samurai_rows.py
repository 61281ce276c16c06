"""Reads samurai puzzles that take several lines: 21 rows, or a line of 81 cells for each grid."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from pipeline.formats.cells import BLANKS, TO_DOTS, read_cells
from pipeline.formats.entries import Finding, Remark, Run, Unreadable
from pipeline.formats.lines import read_line
from pipeline.formats.samurai_cells import GRID_CELLS, SHARED_CELLS
from pipeline.kinds import SAMURAI
from pipeline.model.grid import BLANK
from pipeline.model.layout import Layout

_LAYOUT = SAMURAI.layout
_SIDE, _GRIDS = _LAYOUT.width, 5
_COLUMNS = [[at for row, at in _LAYOUT.positions if row == each] for each in range(_SIDE)]
_TELLING_ROWS = 12  # By this row, the figure has been narrow, wide and narrow again.
_SAMPLE_LINES = 80

_SYMBOLS = f"[1-9{re.escape(BLANKS)}]"
_PUNCTUATION = re.compile(r"""[\s|!:,;"'\[\]│┃║]+""")
_SEPARATOR = re.compile("[\t;,]")
_GRID = re.compile(rf"(?<![\w.]){_SYMBOLS}{{{GRID_CELLS}}}(?![\w.])")
_RULE = re.compile(r"[-+=|:\s\u2500-\u257f]*")
_WORDS = re.compile(r"[a-wyz]{2}|^\s*(?:[#%] |//)", re.IGNORECASE)


def has_samurai_rows(block: str, given: Layout | None) -> bool:
    """Unasked, five lines are taken for a samurai only if they agree on some shared clues."""
    if given not in (None, _LAYOUT) or block.count("\n", 0, 1 << 14) < _GRIDS:
        return False
    lines, reader = block.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES], _Reader()
    if given:
        return all(len(_PUNCTUATION.sub("", line)) < 3 * GRID_CELLS for line in lines)
    for line in lines:
        for found in reader.take(line, 0):
            if isinstance(found, Run) and len(line) < 3 * GRID_CELLS:
                return any(found.grids[0][cell] != BLANK for cell in SHARED_CELLS)
            if not isinstance(found, Remark):
                return False
        if len(reader.rows) >= _TELLING_ROWS:
            return True
    return False


def read_samurai_rows(lines: Iterable[str]) -> Iterator[Finding]:
    reader = _Reader()
    for number, line in enumerate(lines, 1):
        yield from reader.take(line, number)
    yield from reader.close()


class _Reader:
    def __init__(self) -> None:
        self.rows, self._grids = list[str](), list[str]()
        self._first_line = 0
        self._skipping = False  # After a bad row, it is true until the figure is past.

    def take(self, line: str, number: int) -> Iterator[Finding]:
        characters = _PUNCTUATION.sub("", line)
        if not self.rows and not self._grids:
            self._first_line = number
        if len(characters) >= 3 * GRID_CELLS:
            yield from self.close()
            yield from read_line(line, number, _LAYOUT)
        elif grid := _GRID.search(line):
            yield from self._take_grid(grid[0], number)
        elif _WORDS.search(line):
            yield from self.close()
            if not line.lstrip().startswith(("#", "%", "//")):
                yield Remark(number, "skipped as a title")
        elif not characters:
            self._skipping = False
        elif not self._skipping and not self._is_rule(line):
            yield from self._take_row(line, characters, number)

    def close(self) -> Iterator[Finding]:
        """Reports a figure that is not whole."""
        for parts, count, noun in (self.rows, _SIDE, "rows"), (self._grids, _GRIDS, "grids"):
            if parts:
                cause = f"expected the {count} {noun} of a samurai, found {len(parts)}"
                yield Unreadable(self._first_line, cause)
        self._begin()

    def _begin(self, *, skipping: bool = False) -> None:
        self.rows, self._grids, self._skipping = [], [], skipping

    def _is_rule(self, line: str) -> bool:
        """A row of dashes is a row of blanks only if earlier rows write their blanks so."""
        return bool(_RULE.fullmatch(line)) and ("+" in line or "-" not in "".join(self.rows))

    def _take_grid(self, grid: str, number: int) -> Iterator[Finding]:
        if self.rows:
            yield from self.close()
            self._first_line = number
        self._grids.append(grid.translate(TO_DOTS))
        if len(self._grids) == _GRIDS:
            yield from read_cells("".join(self._grids), self._first_line, _LAYOUT)
            self._begin()

    def _take_row(self, line: str, characters: str, number: int) -> Iterator[Finding]:
        columns = _COLUMNS[len(self.rows)]
        if self._grids or (row := _row(line, characters, columns)) is None:
            wanted = f"{len(columns)} cells in row {len(self.rows) + 1}"
            if self._grids or len(characters) > 2 * _SIDE:
                wanted = f"{GRID_CELLS} cells in grid {len(self._grids) + 1}"
            yield Unreadable(number, f"expected {wanted} of a samurai, found {len(characters)}")
            self._begin(skipping=True)
            return
        self.rows.append(row)
        if len(self.rows) == _SIDE:
            yield from read_cells("".join(self.rows), self._first_line, _LAYOUT)
            self._begin()


def _row(line: str, characters: str, columns: list[int]) -> str | None:
    """Gives a row's own cells. The gaps may be left out or hold anything, and a blank be empty."""
    if len(characters) == len(columns):
        return characters
    fields = [field.strip(" \"'\n") or BLANK for field in _SEPARATOR.split(line)]
    if len(fields) > SAMURAI.layout.size and all(len(field) == 1 for field in fields):
        characters = "".join(islice(fields, _SIDE)).ljust(_SIDE, BLANK)
    return (
        "".join(characters[at] for at in columns)
        if len(characters) in (_SIDE, columns[-1] + 1)
        else None
    )
