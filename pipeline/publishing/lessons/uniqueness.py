"""Works the examples that rest on a puzzle's having one solution: unique loops and the BUG."""

from pipeline.model.board import Board
from pipeline.model.layout import Role
from pipeline.model.steps import Candidate
from pipeline.publishing.lessons.example import Example, Values, cells, digits, units


def unique_loop(example: Example) -> None:
    board, step = example.board, example.step
    pair = set(step.digits)
    extras = {Candidate(cell, d) for cell in step.cells for d in board.marks(cell) - pair}
    roof = sorted({cell for cell, _ in extras})
    example.feature(step.cells, pair)
    example.say("swap", cells=cells(step.cells), digits=digits(pair))
    if step.variant == 4:
        (lost,) = {digit for _, digit in step.removals}
        example.say_places(step.units[0], min(pair - {lost}))
        example.say("completes", digit=digits(lost))
    elif step.variant == 3 and step.removals[0].cell in step.helpers:
        kept = {d for cell in step.helpers for d in board.marks(cell)} | pair
        kept -= {digit for _, digit in step.removals}
        example.check(step.units[0].cells, kept)
        example.say("at-most-one", cells=cells(roof), digits=digits(pair, "or"))
        values: Values = {"digits": digits(kept), "cells": cells(step.helpers)}
        example.say("hidden-with", unit=units(*step.units), **values)
    else:
        _say_extras(example, extras)
    example.conclude()


def bug(example: Example) -> None:
    board, step = example.board, example.step
    example.bold = extras = _extras_of_bug(board, step.cells)
    example.feature(step.cells)
    example.check(board.layout.cells, board.layout.digits)
    if len(extras) == 1:
        ((cell, digit),) = extras
        row = next(unit for unit in board.layout.units_of[cell] if unit.role is Role.ROW)
        example.say("bug-thrice", digit=digits(digit), unit=units(row))
    example.say("bug-example", cells=cells(step.cells), digits=digits(d for _, d in extras))
    if step.variant == 4:
        one, other = ({d for d in board.marks(c) if (c, d) not in extras} for c in step.cells)
        example.say("one-is-extra", cells=cells(step.cells, "or"), digits=digits(step.digits, "or"))
        example.say_places(step.units[0], min(one & other))
        example.say("other-takes", digit=digits(one & other))
    else:
        _say_extras(example, extras)
    example.conclude()


def _say_extras(example: Example, extras: set[Candidate]) -> None:
    """Says that one of the extras is true, and what follows in types 2 and 3."""
    board, step = example.board, example.step
    where, which = {cell for cell, _ in extras}, {digit for _, digit in extras}
    if step.variant == 2:
        example.say_seen(where, min(which))
        return
    example.say("one-is-extra", cells=cells(where, "or"), digits=digits(which, "or"))
    if step.variant == 3:
        which |= {digit for cell in step.helpers for digit in board.marks(cell)}
        values: Values = {"cells": cells(step.helpers), "digits": digits(which)}
        example.say("naked-with", unit=units(*step.units), **values)


def _extras_of_bug(board: Board, crowded: tuple[int, ...]) -> set[Candidate]:
    """A mark is extra if a unit has not just two places for it, and no other is as crowded."""
    return {
        Candidate(cell, digit)
        for cell in crowded
        for digit in board.marks(cell)
        for unit in board.layout.units_of[cell]
        if len(places := board.places(unit.cells, digit)) != 2
        and set(places) & set(crowded) == {cell}
    }
