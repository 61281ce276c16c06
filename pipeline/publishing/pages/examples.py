"""Finds a worked example for each kind: a puzzle whose first move can be seen within one box."""

from collections.abc import Iterable
from functools import cache
from itertools import starmap
from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.kinds import Kind
from pipeline.kinds.criteria import Criteria
from pipeline.model.grid import BLANK
from pipeline.model.layout import Layout, Role, Unit
from pipeline.model.levels import Level
from pipeline.stages.generate import generate


class Example(NamedTuple):
    layout: Layout
    puzzle: str
    box: Unit
    cell: int
    symbol: str
    blockers: list[Unit]  # These units keep the symbol out of the box's other empty cells.


@cache
def example_for(kind: Kind) -> Example:
    """Returns the kind's example. Its move uses any extra unit, or two grids of a samurai."""
    if kind.example:
        return _first_move(kind.layout, kind.example)
    is_small = kind.layout.size < 9
    finds = generate(Criteria(kind, Level.EASY if is_small else Level.BEGINNER), 0, range(128))
    return next(
        example
        for example in starmap(_first_move, kind.grids(finds).with_layouts())
        if example.box.role is Role.BOX
        and example.symbol.isdecimal()  # In many languages a letter needs another article.
        and 2 <= len(example.blockers) <= 4 - is_small
        and _has_extra_unit(example.blockers) == _has_extra_unit(example.layout.units)
        and (not example.box.grid or len({unit.grid for unit in example.blockers}) > 1)
    )


def _has_extra_unit(units: Iterable[Unit]) -> bool:
    return any(unit.role is Role.EXTRA for unit in units)


def _first_move(layout: Layout, puzzle: str) -> Example:
    step = kernel.solution_path(layout, puzzle)[0]
    assert step.placement
    (target, digit), (box,) = step.placement, step.units
    symbol = layout.symbols[digit - 1]
    others = {cell for cell in box.cells if puzzle[cell] == BLANK} - {target}
    blockers = []
    for role in (Role.ROW, Role.COLUMN, Role.EXTRA):
        for unit in (unit for unit in layout.units if unit.role is role):
            if others & set(unit.cells) and symbol in (puzzle[cell] for cell in unit.cells):
                blockers.append(unit)
                others -= set(unit.cells)
    return Example(layout, puzzle, box, target, symbol, blockers)
