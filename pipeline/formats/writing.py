"""Writes stored puzzles in the format that a file's extension names.

Rows arrive a few thousand at a time, as tuples in the order of `Puzzle`'s fields, because building
a record for each would take longer than everything else. The project itself makes every text field,
so none needs quoting.
"""

import gzip
import posixpath
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import lru_cache, partial
from itertools import chain
from json import dumps
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pipeline.errors import PressError
from pipeline.figures.figure import figure_of
from pipeline.formats import opensudoku
from pipeline.formats.json_grids import as_ipuz
from pipeline.formats.tabular import Format, View, as_cell, parquet_writing
from pipeline.kinds import CLASSIC, layout_of
from pipeline.model.printed import PrintedPuzzle
from pipeline.model.records import Puzzle, field_names, field_types, written_values
from pipeline.model.rows import COLUMNS, Row, Rows, as_record, as_row
from pipeline.storage.files import writing_file

FIELDS = field_names(Puzzle)
_REGIONS, _CAGES = COLUMNS.index("regions"), COLUMNS.index("cages")
MOST_FILES = 100_000


class Style(NamedTuple):
    """Says whether a picture shows the solution, and 10 to 16 in place of letters."""

    solved: bool
    numbers: bool


def as_lines(rows: Rows) -> str:
    return "".join([f"{row[1]}\n" for row in rows])


def as_csv(rows: Rows) -> str:
    return "".join([_csv_line(*row) for row in rows])


def as_json_lines(rows: Rows) -> str:
    return "".join([_json_line(*row) for row in rows])


def _classic(rows: Rows) -> Rows:
    if others := {row[3] for row in rows} - {CLASSIC.name}:
        raise PressError(f"That format holds only 9x9 puzzles, not {min(others)}: give --kind 9x9.")
    return rows


def _csv_line(key: str, puzzle: str, solution: str, *rest: Any) -> str:
    return f"{key},{puzzle},{solution},{_csv_tail(*rest)}\n"


def _json_line(key: str, puzzle: str, solution: str, *rest: Any) -> str:
    return f'{{"id": "{key}", "puzzle": "{puzzle}", "solution": "{solution}", {_json_tail(*rest)}\n'


# The values after the id, the puzzle and the solution repeat a good deal, so their text is cached.
@lru_cache(1 << 16)
def _csv_tail(*values: Any) -> str:
    record = as_record(("", "", "", *values))
    return ",".join(as_cell(getattr(record, name)) for name in FIELDS[3:])


@lru_cache(1 << 16)
def _json_tail(*values: Any) -> str:
    named = written_values(as_record(("", "", "", *values)), FIELDS[3:])
    return dumps(named, default=asdict).removeprefix("{")


def _with_shared_layouts(rows: Rows) -> Rows:
    """Refuses a puzzle with a layout of its own, which would be lost in this format."""
    if kinds := [row[3] for row in rows if row[_REGIONS] or row[_CAGES]]:
        raise PressError(f"That format cannot hold the layout of a {kinds[0]} puzzle: use .jsonl.")
    return rows


def _as_printed(form: Format, rows: Rows) -> str:
    return _PRINTED.body(form, map(as_record, rows)).decode()


# Each extension has an opening text, a function that formats rows, and a closing text.
TEXTS: dict[str, tuple[str, Callable[[Rows], str], str]] = {
    ".txt": ("", as_lines, ""),
    ".sdm": ("", lambda rows: as_lines(_classic(rows)).replace(".", "0"), ""),
    ".csv": (",".join(FIELDS) + "\n", as_csv, ""),
    ".jsonl": ("", as_json_lines, ""),
    ".opensudoku": (
        opensudoku.HEAD,
        lambda rows: "".join(opensudoku.as_game(row[1]) for row in _classic(rows)),
        opensudoku.TAIL,
    ),
}
TEXTS[".xml"] = TEXTS[".opensudoku"]
_PRINTED: View[Puzzle] = View(field_types(PrintedPuzzle), {})
_PRINTED_TEXTS = TEXTS | {
    ".csv": (_PRINTED.header(Format.CSV).decode(), partial(_as_printed, Format.CSV), ""),
    ".jsonl": ("", partial(_as_printed, Format.JSONL), ""),
}
ONE_A_FILE = (".ipuz", ".svg", ".png", ".pdf")


def format_of(name: str) -> str:
    path = Path(name.lower())
    suffix = Path(path.name.removesuffix(".gz")).suffix
    if suffix in TEXTS or path.suffix in (".xlsx", ".parquet", *ONE_A_FILE):
        return suffix
    known = ", ".join([*TEXTS, ".xlsx", ".parquet", *ONE_A_FILE])
    raise PressError(f"{name}: the extension must be one of {known}. Text may add .gz.")


def write_rows(name: str, blocks: Iterable[Rows], printed: bool = False) -> None:
    """Writes all the puzzles to one file. If `printed`, each row goes on with a place in a book."""
    types = field_types(PrintedPuzzle if printed else Puzzle)
    if (extension := format_of(name)) != ".jsonl":
        blocks = map(_with_shared_layouts, blocks)
    with writing_file(name) as file:
        if extension == ".xlsx":
            from pipeline.formats.workbook import write_workbook

            write_workbook(file, list(types), map(_without_layout, chain.from_iterable(blocks)))
            return
        if extension == ".parquet":
            _write_parquet(file, blocks, types)
            return
        head, body, tail = (_PRINTED_TEXTS if printed else TEXTS)[extension]
        is_packed = name.lower().endswith(".gz")
        with gzip.GzipFile("", "wb", 4, file, mtime=0) if is_packed else nullcontext(file) as out:
            for text in chain([head], map(body, blocks), [tail]):
                out.write(text.encode())


def _without_layout(values: Row) -> Row:
    return [*values[: len(FIELDS)], *values[len(COLUMNS) :]]


def _write_parquet(file: BinaryIO, blocks: Iterable[Rows], types: dict[str, Any]) -> None:
    parquet = parquet_writing()
    with parquet.writing(file, types) as write:
        for rows in filter(None, blocks):
            columns: dict[str, Any] = dict(
                zip(types, _without_layout(list(zip(*rows, strict=True))), strict=True)
            )
            columns["lower_bound"] = list(map(bool, columns["lower_bound"]))
            columns["techniques"] = list(map(str.split, columns["techniques"]))
            write(parquet.as_message(types, columns.values()))


def write_each(name: str, puzzles: Sequence[Puzzle], draw: Callable[[Puzzle], bytes]) -> None:
    """Writes a file for each puzzle. If there are several, each file's name includes the id."""
    extension, (stem, suffix) = format_of(name), posixpath.splitext(name)
    if len(puzzles) > MOST_FILES:
        raise PressError(
            f"{suffix} takes a file a puzzle, and {MOST_FILES:,} at most: give --limit."
        )
    if extension == ".ipuz":
        _with_shared_layouts(list(map(as_row, puzzles)))
    for puzzle in puzzles:
        with writing_file(name if len(puzzles) == 1 else f"{stem}-{puzzle.id}{suffix}") as file:
            file.write(draw(puzzle))


def as_file(extension: str, style: Style, puzzle: Puzzle) -> bytes:
    if extension == ".ipuz":
        return as_ipuz(puzzle)
    from pipeline.figures.pictures import as_png, as_svg

    filled = puzzle.solution if style.solved else None
    figure = figure_of(layout_of(puzzle), puzzle.puzzle, filled, numbers=style.numbers)
    if extension == ".svg":
        return as_svg(figure, f"Sudoku {puzzle.id}", bold_clues=style.solved)
    return as_png(figure, bold_clues=style.solved)
