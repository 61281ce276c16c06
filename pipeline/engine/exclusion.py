"""Works out the cases of an aligned exclusion, so that a reader can check each of them."""

from collections.abc import Iterator
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from pipeline.engine.words import digit_names, listing
from pipeline.model.board import Board
from pipeline.model.steps import Candidate, Step


class Filling(NamedTuple):
    """A way to fill the step's other cells, and the peer that it leaves with no candidate."""

    digits: tuple[int, ...]
    emptied: int


def other_cells(step: Step, given: Candidate) -> list[int]:
    return sorted(set(step.cells) - {given.cell})


def fillings(board: Board, step: Step, given: Candidate) -> Iterator[Filling]:
    """Supposes a candidate that the step removes. Ways that repeat a digit are left out."""
    others = other_cells(step, given)
    for way in product(*(sorted(board.marks(cell)) for cell in others)):
        pairs = combinations([given, *zip(others, way, strict=True)], 2)
        if not any(a[1] == b[1] and a[0] in board.peers(b[0]) for a, b in pairs):
            taken = {given.digit, *way}
            yield Filling(way, next(cell for cell in step.helpers if board.marks(cell) <= taken))


def case_lines(board: Board, step: Step) -> Iterator[str]:
    """Gives a line for each removal, and beneath it a line for each way that is left to try."""
    name = board.layout.cell_name
    for removal in step.removals:
        others, ways = other_cells(step, removal), list(fillings(board, step, removal))
        choices = (f"{name(cell)} has {digit_names(board.marks(cell), 'or')}" for cell in others)
        supposed = f"{name(removal.cell)} is {digit_names([removal.digit])}"
        yield f"  If {supposed}, where {listing(choices)}:"
        for digits, emptied in ways:
            filled = listing(
                f"{digit_names([digit])} in {name(cell)}"
                for cell, digit in zip(others, digits, strict=True)
            )
            yield (
                f"    with {filled}, nothing is left for {name(emptied)}, "
                f"which has only {digit_names(board.marks(emptied))}"
            )
        if len(ways) < prod(len(board.marks(cell)) for cell in others):
            yield f"    {'any other' if ways else 'every'} choice repeats a digit in a unit"
