"""A grid as a JSON array of rows, each an array of cells or one string."""

import json

from pipeline.engine.geometry import Geometry
from pipeline.engine.grid import BLANK, Grids
from pipeline.formats.entries import Run, Unreadable
from pipeline.formats.lines import BLANKS


def read_json(text: str, geometry: Geometry) -> Run | Unreadable:
    try:
        rows = json.loads(text)
    except json.JSONDecodeError as error:
        return Unreadable(error.lineno, f"not valid JSON: {error.msg}")
    except (RecursionError, ValueError):
        return Unreadable(1, "not a grid: the JSON is too deep or has too long a number")
    return read_rows(rows, 1, geometry)


def read_rows(rows: object, line: int, geometry: Geometry) -> Run | Unreadable:
    size = geometry.size
    cells: list[str] = []
    if not isinstance(rows, list | tuple) or len(rows) != size:
        return Unreadable(line, f"expected an array of {size} rows")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple | str) or len(row) != size:
            return Unreadable(line, f"row {number} does not have {size} cells")
        for value in row:
            symbol = "" if value is None else str(value).strip()
            if symbol in ("", *BLANKS):
                symbol = BLANK
            elif symbol not in tuple(geometry.symbols):
                where = geometry.cell_name(len(cells))
                return Unreadable(line, f"{symbol[:20]!r} at {where} is not a digit")
            cells.append(symbol)
    return Run(Grids.of(geometry, cells), [line])
