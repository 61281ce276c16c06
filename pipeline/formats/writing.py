"""Writes stored puzzles in the format of a file's extension.

Rows come as tuples in the order of `Puzzle`'s fields, a page at a time: a record object for each
would take longer than all the rest. Every text field is of our own making, so none needs quoting.
"""

import gzip
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain
from json import dumps
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import PressError
from pipeline.formats import opensudoku
from pipeline.formats.files import written_whole
from pipeline.formats.json_grids import as_ipuz
from pipeline.formats.tabular import as_cell, fields_of
from pipeline.model.geometry import CLASSIC
from pipeline.model.records import Puzzle

Page = Sequence[Sequence[Any]]

FIELDS = fields_of(Puzzle)
MOST_FILES = 100_000


class Style(NamedTuple):
    """Of pictures."""

    solved: bool
    numbers: bool


def as_lines(page: Page) -> str:
    return "".join([f"{row[1]}\n" for row in page])


def as_csv(page: Page) -> str:
    return "".join([_csv_line(*row) for row in page])


def as_json_lines(page: Page) -> str:
    return "".join([_json_line(*row) for row in page])


def _classic(page: Page) -> Page:
    if others := {row[3] for row in page} - {CLASSIC.kind}:
        raise PressError(f"That format holds only 9x9 puzzles, not {min(others)}: give --kind 9x9.")
    return page


def _csv_line(key: str, puzzle: str, solution: str, *rest: Any) -> str:
    return f"{key},{puzzle},{solution},{_csv_tail(*rest)}\n"


def _json_line(key: str, puzzle: str, solution: str, *rest: Any) -> str:
    return f'{{"id": "{key}", "puzzle": "{puzzle}", "solution": "{solution}", {_json_tail(*rest)}\n'


# The fields after those three repeat a good deal.
@lru_cache(1 << 16)
def _csv_tail(*values: Any) -> str:
    return ",".join(map(as_cell, _revived(values).values()))


@lru_cache(1 << 16)
def _json_tail(*values: Any) -> str:
    return dumps(_revived(values)).removeprefix("{")


def _revived(values: Sequence[Any]) -> dict[str, Any]:
    named = dict(zip(FIELDS[3:], values, strict=True))
    return named | {
        "lower_bound": bool(named["lower_bound"]),
        "techniques": tuple(named["techniques"].split()),
    }


# By extension: what comes first, each page, and what comes last.
TEXTS: dict[str, tuple[str, Callable[[Page], str], str]] = {
    ".txt": ("", as_lines, ""),
    ".sdm": ("", lambda page: as_lines(_classic(page)).replace(".", "0"), ""),
    ".csv": (",".join(FIELDS) + "\n", as_csv, ""),
    ".jsonl": ("", as_json_lines, ""),
    ".opensudoku": (
        opensudoku.HEAD,
        lambda page: "".join(opensudoku.as_game(row[1]) for row in _classic(page)),
        opensudoku.TAIL,
    ),
}
TEXTS[".xml"] = TEXTS[".opensudoku"]
ONE_A_FILE = (".ipuz", ".svg", ".png")


def format_of(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in TEXTS or path.suffix.lower() in (".xlsx", *ONE_A_FILE):
        return suffix
    known = ", ".join([*TEXTS, ".xlsx", *ONE_A_FILE])
    raise PressError(f"{path}: the extension must be one of {known}. Text may add .gz.")


def write_pages(path: Path, pages: Iterable[Page]) -> None:
    """All the puzzles in one file."""
    with written_whole(path) as file:
        if format_of(path) == ".xlsx":
            from pipeline.formats.workbook import write_workbook

            write_workbook(file, FIELDS, chain.from_iterable(pages))
            return
        head, body, tail = TEXTS[format_of(path)]
        is_packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 4, file, mtime=0) if is_packed else nullcontext(file) as out:
            for text in chain([head], map(body, pages), [tail]):
                out.write(text.encode())


def write_each(path: Path, puzzles: Sequence[Puzzle], style: Style) -> None:
    """A lone puzzle takes the name itself. Several add their ids to it."""
    from pipeline.formats.pictures import as_png, as_svg

    if len(puzzles) > MOST_FILES:
        raise PressError(
            f"{path.suffix} takes a file a puzzle, and {MOST_FILES:,} at most: give --limit."
        )
    for puzzle in puzzles:
        with written_whole(
            path if len(puzzles) == 1 else path.with_stem(f"{path.stem}-{puzzle.id}")
        ) as file:
            draw = {".svg": as_svg, ".png": as_png}.get(format_of(path))
            file.write(draw(puzzle, *style) if draw else as_ipuz(puzzle))
