"""A worked example for each kind: a puzzle, and a first move that looking at one box finds."""

from functools import cache
from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.model.geometry import CLASSIC, Geometry, Unit, UnitKind
from pipeline.model.grid import BLANK
from pipeline.model.levels import Level
from pipeline.stages.generate import generate
from pipeline.stages.recipe import Recipe

# Its first step is a single in the middle box.
_CLASSIC = "81..34..94..8.....926.......49.68..75.......26..72.85.......368.....5..11..38..75"


class Example(NamedTuple):
    puzzle: str
    box: Unit
    cell: int
    symbol: str
    blockers: list[Unit]  # the lines that keep the symbol out of the box's other empty cells


@cache
def example_for(geometry: Geometry) -> Example:
    """A diagonal is among its blockers if the kind has them."""
    if geometry == CLASSIC:
        return _first_move(geometry, _CLASSIC)
    finds = generate(
        Recipe(geometry, Level.EASY if geometry.size < 9 else Level.BEGINNER), 0, range(128)
    )
    return next(
        example
        for example in (_first_move(geometry, puzzle) for _, puzzle in finds)
        if example.box.kind is UnitKind.BOX
        and 2 <= len(example.blockers) <= 4 - (geometry.size < 9)
        and geometry.diagonals == any(u.kind is UnitKind.DIAGONAL for u in example.blockers)
    )


def _first_move(geometry: Geometry, puzzle: str) -> Example:
    step = kernel.solution_path(geometry, puzzle)[0]
    assert step.placement
    (target, digit), (box,) = step.placement, step.units
    symbol = geometry.symbols[digit - 1]
    others = {cell for cell in box.cells if puzzle[cell] == BLANK} - {target}
    blockers = []
    for kind in (UnitKind.ROW, UnitKind.COLUMN, UnitKind.DIAGONAL):
        for unit in (unit for unit in geometry.units if unit.kind is kind):
            if others & set(unit.cells) and symbol in (puzzle[cell] for cell in unit.cells):
                blockers.append(unit)
                others -= set(unit.cells)
    return Example(puzzle, box, target, symbol, blockers)
