"""A whole puzzle in one piece of text, perhaps after a spreadsheet has been at it."""

import re
import unicodedata
from collections.abc import Iterator

from pipeline.engine import kernel
from pipeline.formats.entries import Finding, Remark, Run, Unreadable
from pipeline.formats.sizes import size_near, with_capitals
from pipeline.model.geometry import Geometry
from pipeline.model.grid import BLANK, Grids

BLANKS = ".0_*xX-"
TO_DOTS = str.maketrans(BLANKS, BLANK * len(BLANKS))
PENCIL_MARKS = "pencil marks (several digits in a cell) are not a puzzle"

_WRAPPING = re.compile(r"""[\s'"=]""")
_EXPONENT = re.compile(r"[0-9]([.,][0-9]+)?[eE]\+?[0-9]{2,3}")
_ROUNDED = re.compile(r"[1-9][0-9]{14,16}0{40,}")
_DAMAGED = "a spreadsheet turned this into a rounded number: import the column as text"


def read_puzzle(
    text: str, line: int, given: Geometry | None, solution: str = "", *, from_sheet: bool = False
) -> Iterator[Finding]:
    """Exactly one record, and remarks on any repair. Unless given, its size is told."""
    mended = _plain(text)
    geometry = given or size_near(mended)
    size = geometry.cell_count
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
    yield from read_cells(mended, line, geometry, _plain(solution))


def read_cells(cells: str, line: int, geometry: Geometry, solution: str = "") -> Iterator[Finding]:
    """A character a cell."""
    cells, solution = with_capitals(cells, geometry), with_capitals(solution, geometry)
    if geometry.size == 16 and "G" not in cells and "0" in cells and set(cells) & set("._*x-"):
        yield Remark(line, "the digits are 0 to F: 0 is read as G, the sixteenth")
        cells, solution = cells.replace("0", "G"), solution.replace("0", "G")
    grid = cells.translate(TO_DOTS)
    if cause := fault_in(grid, geometry):
        yield Unreadable(line, cause)
        return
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
    # With two whole rows of a band empty, it could not be proper.
    if not 0 < geometry.cell_count - len(text) < 2 * geometry.size or not re.fullmatch(
        "[1-9][0-9]*", text
    ):
        return False
    grid = text.zfill(geometry.cell_count).translate(TO_DOTS)
    if geometry.size > 9 or fault_in(grid, geometry):
        return False
    return len(kernel.solve(Grids.of(geometry, [grid]))) > geometry.cell_count
