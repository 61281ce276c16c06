"""Finds the grids on a page from its lines, and reads their digits by where they stand."""

import re
from dataclasses import dataclass

from pipeline.books.proof.ink import Ink, Stroke, Word
from pipeline.engine.geometry import SYMBOLS

_SMALLEST = 60  # points
_RECTANGLE = 5  # segments
_NEAR = 3
_SYMBOLS = set(SYMBOLS)


@dataclass(frozen=True)
class PrintedGrid:
    cells: str  # `.` for a blank, and `?` where a cell holds anything but one symbol
    number: int | None  # from the caption above its left corner
    notes: str  # the words just above and below it


def read_grids(ink: Ink) -> list[PrintedGrid]:
    frames = [
        stroke
        for stroke in ink.strokes
        if stroke.segments == _RECTANGLE
        and stroke.right - stroke.left > _SMALLEST
        and abs((stroke.right - stroke.left) - (stroke.bottom - stroke.top)) < 0.5
    ]
    ruled = ((frame, _lines_across(ink, frame) + 1) for frame in frames)
    return [_read(ink, frame, size) for frame, size in ruled if size > 1]


def _lines_across(ink: Ink, frame: Stroke) -> int:
    return sum(
        stroke.segments == 2
        and frame.top < stroke.top < stroke.bottom < frame.bottom
        and abs(stroke.left - frame.left) + abs(stroke.right - frame.right) < 2 * _NEAR
        for stroke in ink.strokes
    )


def _read(ink: Ink, frame: Stroke, size: int) -> PrintedGrid:
    left, top, right, bottom = frame[:4]
    scale, reach = size / (right - left), 3 * max(7, min(ink.sizes, default=0))
    cells = ["."] * size * size
    above: list[Word] = []
    below: list[Word] = []
    for word in ink.words:
        x = (word.left + word.right) / 2
        if not left < x < right:
            continue
        y = (word.top + word.bottom) / 2
        if top < y < bottom:
            cell = int((y - top) * scale) * size + int((x - left) * scale)
            cells[cell] = word.text if cells[cell] == "." and word.text in _SYMBOLS else "?"
        elif top - 2 * _NEAR - 2 < word.bottom < top + _NEAR:
            above.append(word)
        elif bottom - _NEAR < word.top < bottom + reach:
            below.append(word)
    first = min(above, default=None)
    number = int(first.text) if first and re.fullmatch("[0-9]{1,9}", first.text) else None
    return PrintedGrid("".join(cells), number, " | ".join(word.text for word in above + below))
