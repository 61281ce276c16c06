"""One puzzle a line, perhaps with a number before it and notes after."""

import re
from collections.abc import Iterable, Iterator

from pipeline.engine.geometry import Geometry
from pipeline.engine.grid import Grids
from pipeline.formats.entries import Finding, Remark, Run, Unreadable

BLANKS = ".0_*xX-"
_TO_DOTS = bytes.maketrans(BLANKS.encode(), b"." * len(BLANKS))
_FIELD = re.compile(r"""[^\s,;:=|"'#]+""")


def read_lines(blocks: Iterable[str], geometry: Geometry) -> Iterator[Finding]:
    """Reads blocks of whole lines. Words above the first puzzle are taken for a title."""
    number, in_title = 1, True
    for block in blocks:
        if grids := _plain(block, geometry):
            yield Run(grids, range(number, number + len(grids)))
            number, in_title = number + len(grids), False
            continue
        for line in block.removesuffix("\n").split("\n"):
            fields = _FIELD.findall(line.partition("#")[0])
            if fields and in_title and _is_title(fields):
                yield Remark(number, "skipped as a title")
            elif fields:
                in_title = False
                yield _read_fields(fields, number, geometry)
            number += 1


def _plain(block: str, geometry: Geometry) -> Grids | None:
    """The fast path: a block of nothing but bare puzzles, taken without a loop over lines."""
    width, data = geometry.cell_count + 1, block.encode(errors="replace").translate(_TO_DOTS)
    breaks = b"\n" * (len(data) // width)
    if len(data) % width or data[width - 1 :: width] != breaks:
        return None
    if data.translate(None, b"." + geometry.symbols.encode()) != breaks:
        return None
    return Grids(geometry, data.replace(b"\n", b""))


def _is_title(fields: list[str]) -> bool:
    return max(map(len, fields)) < 40 and any(map(str.isalpha, "".join(fields)))


def _read_fields(fields: list[str], number: int, geometry: Geometry) -> Run | Unreadable:
    fitting = [field for field in fields if len(field) == geometry.cell_count]
    text = fitting[0] if fitting else max(fields, key=len)
    if grids := _plain(text + "\n", geometry):
        return Run(grids, [number])
    if not fitting:
        return Unreadable(number, f"expected {geometry.cell_count} cells, found {len(text)}")
    cell = next(i for i, symbol in enumerate(text) if symbol not in geometry.symbols + BLANKS)
    return Unreadable(number, f"{text[cell]!r} at {geometry.cell_name(cell)} is not a digit")
