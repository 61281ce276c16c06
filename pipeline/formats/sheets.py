"""Streams the rows of an xlsx file's sheets, in memory that does not depend on the file.

openpyxl turns the XML into values, but its own loops keep whole rows, all strings and all styles.
So it is handed one element at a time.
"""

import os
import tempfile
import zipfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS

LARGEST_UNPACKED = 1 << 30
LARGEST_STRINGS = 200 << 20  # This limits all that is outside the sheets.
LARGEST_ELEMENT = 2 << 20  # This limits a row, a string, and any part that is read whole.
MOST_CELLS = 16_384  # This is Excel's own limit for a row.
_MOST_STYLES = 1 << 18
_DEEPEST = 50
_LONGEST_NAMES = 1 << 18  # The XML parser remembers every name that it has met.

Row = tuple[int, list[dict[str, Any]]]  # A cell has a `column` and a `value`.


class TooLarge(Exception):
    """The message names the limit."""


@contextmanager
def sheets_of(stream: IO[bytes]) -> Iterator[list[tuple[str, Iterator[Row]]]]:
    """Gives each sheet's title and its rows, with their numbers."""
    archive = _Archive(stream)
    reader: Any = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_workbook()
    found = [
        (sheet.name, link.target)
        for sheet, link in reader.parser.find_sheets()
        if link.target in reader.valid_files and "chartsheet" not in link.Type
    ]
    archive.require_within_limits([part for _, part in found])
    with tempfile.TemporaryFile() as file:
        listed = reader.package.find(SHARED_STRINGS)
        strings = _Strings(
            file, archive.elements(listed.PartName[1:], "si") if listed else iter([])
        )
        formats = list(_number_formats(archive)) if ARC_STYLE in reader.valid_files else []
        settings = {
            "epoch": reader.wb.epoch,
            "date_formats": {n for n, code in enumerate(formats) if is_date_format(code)},
            "timedelta_formats": {n for n, code in enumerate(formats) if is_timedelta_format(code)},
        }
        yield [(title, _rows(archive, part, strings, settings)) for title, part in found]


def _rows(
    archive: "_Archive", part: str, strings: "_Strings", settings: dict[str, Any]
) -> Iterator[Row]:
    parser: Any = WorkSheetParser(part, strings, data_only=True, **settings)
    for _, row in archive.elements(part, "row"):
        if len(row) > MOST_CELLS:
            raise TooLarge(f"a row may have {MOST_CELLS:,} cells")
        strings.given = 0
        yield parser.parse_row(row)
        parser.row_dimensions.clear()


def _number_formats(archive: "_Archive") -> Iterator[str]:
    """Gives the format of each style, since only that tells a date from a number."""
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    for count, (parent, element) in enumerate(archive.elements(ARC_STYLE, "numFmt", "xf")):
        if count > _MOST_STYLES:
            raise TooLarge(f"a workbook may have {_MOST_STYLES:,} styles")
        if parent.endswith("}numFmts"):
            codes[element.get("numFmtId", "")[:20]] = element.get("formatCode", "")[:255]
        elif parent.endswith("}cellXfs"):
            yield codes.get(element.get("numFmtId", "0"), "")


class _Strings:
    """The strings that cells share, kept in a file."""

    def __init__(self, file: IO[bytes], elements: Iterator[tuple[str, Any]]) -> None:
        self._file, self._ends = file, array("I", [0])
        self.given = 0  # This counts the bytes that have gone to the present row.
        for _, element in elements:
            text = (Text.from_tree(element) or Text()).content.replace("x005F_", "")
            self._ends.append(self._ends[-1] + file.write(text.encode()))
        file.flush()

    def __getitem__(self, index: int) -> str:
        start, end = self._ends[index], self._ends[index + 1]
        self.given += end - start
        if self.given > 2 * LARGEST_ELEMENT:
            raise TooLarge(f"the strings of a row may have {2 * LARGEST_ELEMENT >> 20} MB")
        return os.pread(self._file.fileno(), end - start, start).decode()


class _Archive(zipfile.ZipFile):
    def require_within_limits(self, sheets: list[str]) -> None:
        sizes = {part.filename: part.file_size for part in self.infolist()}
        others = sum(sizes.values()) - sum(sizes[name] for name in set(sheets))
        total = others + sum(sizes[name] for name in sheets)
        if others > LARGEST_STRINGS or total > LARGEST_UNPACKED:
            raise TooLarge(
                f"a workbook may unpack to {LARGEST_UNPACKED >> 20} MB, of which "
                f"{LARGEST_STRINGS >> 20} MB outside its sheets"
            )

    def open(self, name: Any, *arguments: Any, **options: Any) -> IO[bytes]:
        """Python unpacks a piece of any other method whole, however large it turns out."""
        if self.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed in a way that Excel does not use")
        return super().open(name, *arguments, **options)

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with self.open(name) as part:
            if len(data := part.read(LARGEST_ELEMENT + 1)) > LARGEST_ELEMENT:
                raise TooLarge(f"its part {name} may have {LARGEST_ELEMENT >> 20} MB")
        return data

    def elements(self, part: str, *names: str) -> Iterator[tuple[str, Element]]:
        """Yields each element with one of the names, and its parent's tag. All else is dropped."""
        wanted = {f"{{{SHEET_MAIN_NS}}}{name}" for name in names}
        path, inside = list[Element](), None
        with self.open(part) as file:
            source = _Metered(file)
            for event, element in iterparse(source, ("start", "end"), forbid_dtd=True):
                if event == "start":
                    source.names.update([element.tag, *element.attrib])
                    path.append(element)
                    if len(path) > _DEEPEST:
                        raise TooLarge(f"a workbook's XML may be nested {_DEEPEST} deep")
                    if inside is None and element.tag in wanted:
                        inside = element
                    continue
                path.pop()
                if inside is not None and element is inside:
                    yield path[-1].tag, element
                    inside = None
                if inside is None and path:
                    path[-1].clear()
                    source.held = 0


class _Metered:
    """Refuses to read on once the parser holds too much."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.held, self.names = file, 0, set[str]()

    def read(self, size: int) -> bytes:
        if self.held > LARGEST_ELEMENT or sum(map(len, self.names)) > _LONGEST_NAMES:
            raise TooLarge(f"a row or a string may unpack to {LARGEST_ELEMENT >> 20} MB")
        self.held += size
        return self._file.read(size)
