"""The checks that books and feeds have in common. None of them knows a word of any language."""

import logging
import re
from collections.abc import Iterator, Sequence

from pipeline.kinds import layout_of
from pipeline.model.layout import Layout
from pipeline.model.records import Puzzle
from pipeline.publishing.printers import LEAST_LINE
from pipeline.publishing.proof.grids import PrintedGrid
from pipeline.publishing.proof.ink import Ink
from pipeline.publishing.proof.solver import TooHard, solutions

INCH = 72
TOLERANCE = 0.02  # This is in points.

log = logging.getLogger(__name__)


def grid_faults(entry: Puzzle, grid: PrintedGrid, where: str) -> Iterator[str]:
    yield from _layout_faults(entry, grid)
    yield from cage_faults(entry, grid, where)
    if grid.cells != entry.puzzle:
        yield f"the grid {where} is not the one in the manifest"
    if grid.cells and "." not in grid.cells:
        yield f"the grid {where} is full, so there is nothing to solve"


def answer_faults(
    entry: Puzzle, answer: PrintedGrid, where: str, puzzle: PrintedGrid | None = None
) -> Iterator[str]:
    """If the printed puzzle is given, it is solved afresh."""
    yield from _layout_faults(entry, answer)
    if answer.cages != set():  # An answer may leave out all its cages.
        yield from cage_faults(entry, answer, where)
    if answer.cells != entry.solution:
        yield f"the answer {where} is not the one in the manifest"
    layout = layout_of(entry)
    if (
        puzzle
        and len(puzzle.cells) == layout.cell_count
        and set(puzzle.cells) <= {".", *layout.symbols}
    ):
        found = _solutions(entry.id, layout, puzzle.cells, answer.cells)
        if len(found) != 1:
            yield f"as printed, it has {'several solutions' if found else 'no solution'}"
        elif found != [answer.cells]:
            yield "the printed answer does not solve it"


def cage_faults(entry: Puzzle, grid: PrintedGrid, where: str) -> Iterator[str]:
    if grid.cages is None:
        yield f"a cage {where} is not closed, or has not exactly one sum"
    elif wrong := grid.cages ^ set(layout_of(entry).cages or ()):
        cell = layout_of(entry).cell_name(min(cage.cells[0] for cage in wrong))
        yield f"the cage at {cell} {where} is not the one in the manifest"


def caption_faults(words: Sequence[str], level: str, date: str | None) -> Iterator[str]:
    if level and not any(level.split() == word.split() for word in words):
        yield "its level is not printed with it"
    if date and not any(has_number(word, int(date[-2:])) for word in words):
        yield "its date is not printed with it"


def has_number(text: str, number: int) -> bool:
    return not {f"{number}", f"0{number}"}.isdisjoint(re.findall("[0-9]+", text))


def print_quality_faults(ink: Ink, least_type: float) -> Iterator[str]:
    if ink.loose_fonts:
        yield "a font is not embedded"
    if min(ink.sizes, default=least_type) < least_type - TOLERANCE:
        yield f"type of {min(ink.sizes):.1f} pt, below {least_type:g}"
    if (thinnest := min((s.weight for s in ink.lines), default=1)) < LEAST_LINE - TOLERANCE:
        yield f"a line of {thinnest:.2f} pt, below {LEAST_LINE}"
    if ink.annotations:
        yield "annotations, which printers refuse"


def has_size(ink: Ink, width: float, height: float, bleed: float) -> bool:
    """The lengths are in inches."""
    pairs = zip((ink.width, ink.height, ink.bleed), (width, height, bleed), strict=True)
    return all(abs(points - inches * INCH) < 0.1 for points, inches in pairs)


def _solutions(name: str, layout: Layout, puzzle: str, answer: str) -> list[str]:
    """If a killer is too hard to search, its printed answer is only checked against its rules."""
    try:
        return solutions(layout, puzzle)
    except TooHard:
        log.warning(
            "Puzzle %s is too hard for the proof's solver. Its answer was checked, but that it has "
            "no other was proved only when it was stored.",
            name,
        )
    is_full = len(answer) == len(puzzle) and set(answer) <= set(layout.symbols)
    if is_full and all(clue in (".", digit) for clue, digit in zip(puzzle, answer, strict=True)):
        return solutions(layout, answer)
    return []


def _layout_faults(entry: Puzzle, grid: PrintedGrid) -> Iterator[str]:
    if not grid.has_boxes_of(layout_of(entry)) or not grid.has_shading_of(layout_of(entry)):
        if entry.regions:
            yield "its regions are not those in the manifest"
        else:
            yield f"its boxes or shading are not those of a {entry.kind} grid"
