"""Reads and writes Excel workbooks. A sheet is read as if it were tab-separated text."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from pipeline.errors import PressError
from pipeline.formats.entries import Finding, Part
from pipeline.formats.text import read_lines
from pipeline.model.layout import SYMBOLS, Layout

LARGEST_UNPACKED = 1 << 30
LARGEST_STRINGS = 200 << 20  # This limits the part that must be held in memory.
MOST_ROWS = 1_048_576  # This is Excel's own limit.
MOST_COLUMNS = 200


def read_workbook(stream: IO[bytes], source: str, given: Layout | None) -> Iterator[Finding]:
    with warnings.catch_warnings(action="ignore"):
        try:
            _require_size_within_limits(stream, source)
            sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                if len(sheets) > 1:
                    yield Part(f"{source}[{sheet.title}]")
                yield from read_lines(_in_blocks(_lines(sheet, source)), given)
        except PressError:
            raise
        except Exception as error:  # openpyxl has no single error type for a damaged file.
            raise PressError(f"{source}: not a readable workbook ({error}).") from None


def write_workbook(file: IO[bytes], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Writes strings as text cells, so that none turns into a number or a formula."""
    book = Workbook(write_only=True)

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        text.data_type, text.number_format = "s", "@"
        return text

    def new_sheet() -> Any:
        added = book.create_sheet(f"Puzzles {len(book.sheetnames) + 1}")
        added.append(list(names))
        return added

    sheet = new_sheet()
    try:
        for index, row in enumerate(rows):
            if index and index % (MOST_ROWS - 1) == 0:
                sheet = new_sheet()
            sheet.append([cell(value) for value in row])
    except BaseException:
        for unfinished in book.worksheets:
            unfinished.close()  # Otherwise openpyxl prints a traceback when it is collected.
        raise
    book.save(file)


def _require_size_within_limits(stream: IO[bytes], source: str) -> None:
    parts = zipfile.ZipFile(stream).infolist()
    held = sum(part.file_size for part in parts if "worksheets/" not in part.filename)
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED or held > LARGEST_STRINGS:
        raise PressError(
            f"{source}: a workbook may unpack to {LARGEST_UNPACKED >> 20} MB, of which "
            f"{LARGEST_STRINGS >> 20} MB outside its sheets. Save it as CSV."
        )


def _in_blocks(lines: Iterator[str]) -> Iterator[str]:
    return iter(lambda: "".join(islice(lines, 100)), "")


def _lines(sheet: Any, source: str) -> Iterator[str]:
    sheet.reset_dimensions()  # The size that a file states for a sheet is often wrong.
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MOST_ROWS:
            raise PressError(f"{source}: a sheet may have {MOST_ROWS:,} rows.")
        cells = [_text(value) for value in row[:MOST_COLUMNS]]
        line = "\t".join(cells).rstrip("\t")
        # Tabs are added because the last cells of a grid's row may be blanks.
        yield line + "\t" * (len(SYMBOLS) - 1 - line.count("\t")) + "\n"


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return "" if value is None else " ".join(str(value).replace('"', "").split())
