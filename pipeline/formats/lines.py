"""One puzzle a line, perhaps with a number, hash or address before it and notes after."""

import re
from collections.abc import Iterator

from pipeline.engine.geometry import Geometry
from pipeline.engine.grid import BLANK, Grids
from pipeline.formats.cells import BLANKS, read_puzzle
from pipeline.formats.entries import Finding

_TO_DOTS = bytes.maketrans(BLANKS.encode(), b"." * len(BLANKS))
_FIELD = re.compile(r"""[^\s,;:=|"'&\[\]]+""")
_SOLO = re.compile(r"\b3x3:([1-9a-z_]+)")
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]+[eE]\+[0-9]{2}")
_PUZZLE_LIKE = re.compile(r"[0-9.…_*x-]{20}|[0-9][eE]\+[0-9]{2}")


def read_plain(block: str, geometry: Geometry) -> Grids | None:
    """The fast path: a block of nothing but bare puzzles, taken without a loop over lines."""
    width, data = geometry.cell_count + 1, block.encode(errors="replace").translate(_TO_DOTS)
    breaks = b"\n" * (len(data) // width)
    if len(data) % width or data[width - 1 :: width] != breaks:
        return None
    if data.translate(None, b"." + geometry.symbols.encode()) != breaks:
        return None
    return Grids(geometry, data.replace(b"\n", b""))


def holds_puzzle(line: str, geometry: Geometry) -> bool:
    """Whether the line was meant as a whole puzzle, however badly."""
    joined = "".join(_FIELD.findall(line))
    if not joined.strip("-+*") and len(joined) != geometry.cell_count:
        return False  # a rule
    return bool(_PUZZLE_LIKE.search(joined) or _SOLO.search(line))


def read_line(line: str, number: int, geometry: Geometry) -> Iterator[Finding]:
    if solo := _SOLO.search(line):
        # Tatham's Solo: a letter is a run of blanks, and an underscore only parts two clues.
        text = re.sub("[a-z]", lambda run: BLANK * (ord(run[0]) - ord("a") + 1), solo[1])
        return read_puzzle(text.replace("_", ""), number, geometry)
    fields = _DECIMAL_COMMA.findall(line) or _FIELD.findall(line) or [""]
    size = geometry.cell_count
    longest = max(fields, key=len)
    if len(longest) <= geometry.size:  # typed a row or a cell at a time
        return read_puzzle("".join(fields), number, geometry)
    # A damaged puzzle must not give way to the solution that follows it.
    grids = [field for field in fields if len(field) > size // 3 and _PUZZLE_LIKE.search(field)]
    damaged = [field for field in fields if re.fullmatch(r"[0-9][.,]?[0-9]*[eE]\+[0-9]{2}", field)]
    puzzle, *rest = [field for field in fields if field in grids or field in damaged] or [longest]
    if len(puzzle) == 2 * size:
        puzzle, rest = puzzle[:size], [puzzle[size:]]
    return read_puzzle(puzzle, number, geometry, rest[0] if rest else "")
