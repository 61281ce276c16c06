"""A whole puzzle in one piece of text, perhaps after a spreadsheet has been at it."""

import re
import unicodedata
from collections.abc import Iterator

from pipeline.engine import kernel
from pipeline.engine.geometry import Geometry
from pipeline.engine.grid import BLANK, Grids, clue_count
from pipeline.formats.entries import Finding, Remark, Run, Unreadable

BLANKS = ".0_*xX-"
TO_DOTS = str.maketrans(BLANKS, BLANK * len(BLANKS))
PENCIL_MARKS = "pencil marks (several digits in a cell) are not a puzzle"

_WRAPPING = re.compile(r"""[\s'"=]""")
_EXPONENT = re.compile(r"[0-9]([.,][0-9]+)?[eE]\+?[0-9]{2,3}")
_ROUNDED = re.compile(r"[1-9][0-9]{14,16}0{40,}")
_DAMAGED = "a spreadsheet turned this into a rounded number: import the column as text"
_FEWEST_CLUES = 17


def read_puzzle(
    text: str, line: int, geometry: Geometry, solution: str = "", *, from_sheet: bool = False
) -> Iterator[Finding]:
    """Exactly one record, and remarks on any repair."""
    size, mended = geometry.cell_count, _plain(text)
    # Outside a table, a full-length grid that ends in zeros is more likely just sparse.
    if _EXPONENT.fullmatch(mended) or (
        _ROUNDED.fullmatch(mended) and (from_sheet or len(mended) < size)
    ):
        yield Unreadable(line, _DAMAGED)
        return
    if "…" in text:
        yield Remark(line, "read an ellipsis as three dots")
    if _lost_its_zeros(mended, geometry):
        yield Remark(
            line, f"put back {size - len(mended)} leading zeros that a spreadsheet dropped"
        )
        mended = mended.zfill(size)
    grid = mended.translate(TO_DOTS)
    if cause := fault_in(grid, geometry):
        yield Unreadable(line, cause)
        return
    solution = _plain(solution)
    if solution and (fault_in(solution, geometry) or BLANK in solution):
        yield Remark(
            line, "the supplied solution is damaged or not a full grid, and was not checked"
        )
        solution = ""
    yield Run(Grids.of(geometry, [grid]), [line], solution)


def fault_in(grid: str, geometry: Geometry) -> str | None:
    if not grid:
        return "the puzzle is missing"
    if len(grid) == geometry.cell_count * geometry.size:
        return PENCIL_MARKS
    if len(grid) != geometry.cell_count:
        return f"expected {geometry.cell_count} cells, found {len(grid)}"
    if strays := set(grid) - {BLANK, *geometry.symbols}:
        cell = min(map(grid.index, strays))
        return f"{grid[cell]!r} at {geometry.cell_name(cell)} is not a digit"
    return None


def _plain(text: str) -> str:
    """Without quotes and spaces. Normalising spells out an ellipsis and narrows wide digits."""
    return _WRAPPING.sub("", unicodedata.normalize("NFKC", text))


def _lost_its_zeros(text: str, geometry: Geometry) -> bool:
    if len(text) >= geometry.cell_count or not re.fullmatch("[1-9][0-9]*", text):
        return False
    grid = text.zfill(geometry.cell_count).translate(TO_DOTS)
    if clue_count(grid) < _FEWEST_CLUES:
        return False
    return len(kernel.solve(Grids.of(geometry, [grid]))) > geometry.cell_count
