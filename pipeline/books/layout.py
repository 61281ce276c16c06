"""Lays out an interior: a title page, numbered puzzles by level, and answers."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pipeline.books.marks import INCH, Box, Line, Mark, Page, Text
from pipeline.engine.geometry import geometry_of
from pipeline.engine.grid import BLANK
from pipeline.records import Puzzle

PAGE = (6 * INCH, 9 * INCH)
_BODY = Box(0.7 * INCH, 0.6 * INCH, 4.6 * INCH, 7.7 * INCH)


class Placed(NamedTuple):
    number: int
    page: int
    answer_page: int


def lay_out(title: str, puzzles: Sequence[Puzzle]) -> tuple[list[Page], list[Placed]]:
    size = min(30, 1.7 * _BODY.width / len(title))
    pages = [Page([Text(_BODY.centre, 3 * INCH, title, size, "bold", "centre")])]
    numbered = list(enumerate(puzzles, 1))
    puzzle_pages = []
    for _, section in groupby(numbered, key=lambda item: item[1].level):
        puzzle_pages += _fill(pages, list(section), columns=1, rows=2, answers=False)
    answer_pages = _fill(pages, numbered, columns=2, rows=3, answers=True)
    for number, page in enumerate(pages[1:], 2):
        page.marks.append(Text(_BODY.centre, PAGE[1] - 0.4 * INCH, str(number), 9, align="centre"))
    return pages, list(map(Placed, range(1, len(puzzles) + 1), puzzle_pages, answer_pages))


def _fill(
    pages: list[Page], numbered: list[tuple[int, Puzzle]], columns: int, rows: int, answers: bool
) -> list[int]:
    """Adds pages of grids, and returns the page of each."""
    width, height, found = _BODY.width / columns, _BODY.height / rows, []
    side = min(width - 14, height - 30)
    for index, (number, puzzle) in enumerate(numbered):
        row, column = divmod(index % (columns * rows), columns)
        if row == column == 0:
            pages.append(Page())
        x, y = _BODY.x + (column + 0.5) * width - side / 2, _BODY.y + row * height + 20
        label = f"Answer {number}" if answers else f"Puzzle {number}"
        pages[-1].marks += [
            Text(x, y - 6, label, 11, "bold"),
            Text(x + side, y - 6, puzzle.level.title(), 10, align="right"),
            *_grid(Box(x, y, side, side), puzzle, answers),
        ]
        found.append(len(pages))
    return found


def _grid(box: Box, puzzle: Puzzle, solved: bool) -> Iterator[Mark]:
    geometry = geometry_of(puzzle.kind)
    cell = box.width / geometry.size
    for line in range(geometry.size + 1):
        x, y = box.x + line * cell, box.y + line * cell
        yield Line(x, box.y, x, box.bottom, 0.75 if line % geometry.box_width else 1.8)
        yield Line(box.x, y, box.right, y, 0.75 if line % geometry.box_height else 1.8)
    for index, symbol in enumerate(puzzle.solution if solved else puzzle.puzzle):
        if symbol != BLANK:
            row, column = divmod(index, geometry.size)
            x, y = box.x + (column + 0.5) * cell, box.y + (row + 0.72) * cell
            given = solved and puzzle.puzzle[index] != BLANK
            yield Text(x, y, symbol, 0.68 * cell, "bold" if given else "regular", "centre")
