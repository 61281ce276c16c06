"""Typesets two lines of hints for each puzzle: the rater's first move and its hardest step."""

from collections.abc import Sequence

from pipeline.engine import kernel
from pipeline.figures.elements import Page, Text
from pipeline.kinds import layout_of
from pipeline.model.layout import SYMBOLS, label
from pipeline.model.records import Puzzle
from pipeline.model.steps import SINGLES
from pipeline.publishing.pages.frame import Flow, Frame

_HINT_HEIGHT = 2.9  # Each hint is this many ems high.


def hint_pages(
    frame: Frame, first_page: int, puzzles: Sequence[Puzzle | None], numbers: bool = False
) -> list[Page]:
    """Typesets the hints. A None in place of a puzzle only takes up room, for counting pages."""
    flow, size = Flow(frame, first_page), frame.fonts.size(10)
    flow.heading("Hints")
    for number, puzzle in enumerate(puzzles, 1):
        room = flow.take(_HINT_HEIGHT * size)
        if puzzle is None:
            continue
        left = room.x + 2.7 * size
        flow.add(Text(left - 0.5 * size, room.y + size, str(number), size, "bold", "right"))
        for line, wordings in enumerate(hints_for(puzzle, numbers)):
            fitting = (w for w in wordings if frame.fonts.width(w, size) <= room.right - left)
            words = next(fitting, frame.fonts.shortened(wordings[-1], room.right - left, size))
            flow.add(Text(left, room.y + size * (1 + 1.2 * line), words, size))
    return flow.pages


def hints_for(puzzle: Puzzle, numbers: bool = False) -> list[list[str]]:
    """Returns a hint's two lines, each in several wordings from the fullest to the shortest."""
    layout = layout_of(puzzle)
    path = kernel.solution_path(layout, puzzle.puzzle)
    first = next((step.placement for step in path if step.placement), None)
    if first is None:
        return []

    def place(cell: int) -> str:
        row, column = layout.positions[cell]
        return f"row {row + 1}, column {column + 1}"

    start = f"{label(SYMBOLS[first.digit - 1], numbers)} in {place(first.cell)}."
    key = max(path, key=lambda step: step.rating)
    if key.technique in SINGLES:
        later = [
            "Singles are enough from there on.",
            "Singles are enough.",
        ]
    else:
        cell, digit = key.placement or key.removals[0]
        effect = "puts {} in {}" if key.placement else "rules {} out of {}"
        name = key.technique.caption
        symbol = label(SYMBOLS[digit - 1], numbers)
        later = [f"Key step: {name}, which {effect.format(symbol, place(cell))}."]
        later += [f"Key step: {name}.", f"{name}."]
    return [[f"Start with the {start}", start], later]
