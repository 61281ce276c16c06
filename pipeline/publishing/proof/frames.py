"""Finds where the grids are on a page: within square frames, or where loose lines make a figure."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pipeline.publishing.proof.ink import Ink, Stroke

NEAR = 3

_SMALLEST = 60  # A grid is wider than this many points.
_LINE, _RECTANGLE, _ROUNDED = 2, 5, 17  # PDFium counts so many segments in each.
_FEWEST_LOOSE_LINES = 44  # A samurai has 22 levels of lines each way.


class Ruling(NamedTuple):
    frame: Stroke  # It has the bounds of the grid, and the weight of its heavy lines.
    lines: tuple[Stroke, ...]
    is_framed: bool  # If it is not, its outline is among its lines, and it may have gaps.


def rulings_of(ink: Ink) -> list[Ruling]:
    return _rulings(tuple(s for s in ink.strokes if s.segments in (_LINE, _RECTANGLE, _ROUNDED)))


@lru_cache(16)
def _rulings(strokes: tuple[Stroke, ...]) -> list[Ruling]:
    lines = [stroke for stroke in strokes if stroke.segments == _LINE]
    frames = [s for s in strokes if s.segments != _LINE and _is_large_square(s)]
    ruled = (Ruling(frame, tuple(s for s in lines if lies_in(s, frame)), True) for frame in frames)
    found = [ruling for ruling in ruled if ruling.lines]
    if len(lines) - sum(len(ruling.lines) for ruling in found) >= _FEWEST_LOOSE_LINES:
        taken = {line for ruling in found for line in ruling.lines}
        found += _figures([line for line in lines if line not in taken])
    return sorted(found, key=lambda ruling: ruling.frame.left)


def _figures(lines: list[Stroke]) -> Iterator[Ruling]:
    """Gathers lines that touch, and keeps each group that has as many as a figure."""
    while lines:
        group = [lines.pop()]
        for line in group:
            group += [other for other in lines if _touch(line, other)]
            lines = [other for other in lines if not _touch(line, other)]
        left, top, right, bottom, weights, _ = zip(*group, strict=True)
        frame = Stroke(min(left), min(top), max(right), max(bottom), max(weights), _RECTANGLE)
        if len(group) >= _FEWEST_LOOSE_LINES and _is_large_square(frame):
            yield Ruling(frame, tuple(group), False)


def _is_large_square(stroke: Stroke) -> bool:
    width, height = stroke.right - stroke.left, stroke.bottom - stroke.top
    return width > _SMALLEST and abs(width - height) < 0.5


def lies_in(line: Stroke, frame: Stroke) -> bool:
    return (
        frame.left - NEAR < line.left < line.right < frame.right + NEAR
        and frame.top - NEAR < line.top < line.bottom < frame.bottom + NEAR
    )


def _touch(one: Stroke, other: Stroke) -> bool:
    across = one.left < other.right and other.left < one.right
    return across and one.top < other.bottom and other.top < one.bottom
