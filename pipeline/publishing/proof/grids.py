"""Finds the grids on a page from its lines, and reads their digits by where they stand."""

import re
from dataclasses import dataclass

from pipeline.model.geometry import SYMBOLS, Geometry
from pipeline.publishing.proof.ink import Ink, Stroke, Word

_SMALLEST = 60  # points
_RECTANGLE = 5  # segments
_NEAR = 3
_SYMBOLS = {text: symbol for n, symbol in enumerate(SYMBOLS, 1) for text in (symbol, str(n))}


@dataclass(frozen=True)
class PrintedGrid:
    cells: str  # `.` for a blank, and `?` where a cell holds anything but one symbol
    geometry: Geometry  # as its heavy lines and shading show it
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
    ruled = ((frame, _lines_across(ink, frame)) for frame in frames)
    return [_read(ink, frame, lines) for frame, lines in ruled if lines]


def _lines_across(ink: Ink, frame: Stroke) -> list[Stroke]:
    return [
        stroke
        for stroke in ink.strokes
        if stroke.segments == 2
        and frame.top < stroke.top < stroke.bottom < frame.bottom
        and abs(stroke.left - frame.left) + abs(stroke.right - frame.right) < 2 * _NEAR
    ]


def _geometry(ink: Ink, frame: Stroke, lines: list[Stroke]) -> Geometry:
    size, bands = len(lines) + 1, 1 + sum(line.weight == frame.weight for line in lines)
    side = (frame.right - frame.left) / size
    shaded = {
        (int((fill.top - frame.top) / side + 0.5), int((fill.left - frame.left) / side + 0.5))
        for fill in ink.others
        if frame.left <= fill.left < frame.right and frame.top <= fill.top < frame.bottom
    }
    diagonals = {(row, column) for row in range(size) for column in (row, size - 1 - row)}
    return Geometry(size // bands, bands, shaded == diagonals)


def _read(ink: Ink, frame: Stroke, lines: list[Stroke]) -> PrintedGrid:
    size = len(lines) + 1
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
            cells[cell] = _SYMBOLS.get(word.text, "?") if cells[cell] == "." else "?"
        elif top - 2 * _NEAR - 2 < word.bottom < top + _NEAR:
            above.append(word)
        elif bottom - _NEAR < word.top < bottom + reach:
            below.append(word)
    first = min(above, default=None)
    number = int(first.text) if first and re.fullmatch("[0-9]{1,9}", first.text) else None
    return PrintedGrid(
        "".join(cells),
        _geometry(ink, frame, lines),
        number,
        " | ".join(word.text for word in above + below),
    )
