"""Works the examples of singles, locked candidates, sets, fish, wings and aligned exclusion."""

from pipeline.engine.exclusion import fillings, other_cells
from pipeline.model.layout import Role, Unit
from pipeline.model.steps import Candidate, Surplus, Technique
from pipeline.publishing.lessons.example import Arrow, Example, Values, Ways, cells, digits, units


def full_house(example: Example) -> None:
    example.say("full-house-example", unit=units(*example.step.units))
    example.conclude()


def hidden_single(example: Example) -> None:
    """Shows the placed digits that do the work, unless it took pencil marks to find the single."""
    board, step = example.board, example.step
    assert step.placement
    (target, digit), (unit,) = step.placement, step.units
    example.outline(unit)
    if (blockers := _blockers(example, unit, step.placement)) is None:
        example.only_digit = digit
        example.feature(example.say_places(unit, digit), [digit])
    else:
        example.say("needs", unit=units(unit), digit=digits(digit))
        if blockers:
            example.say("already-in", digit=digits(digit), units=units(*blockers))
        example.say("one-left", unit=units(unit))
        example.feature(c for each in blockers for c in each.cells if board.digit(c) == digit)
    example.conclude()
    example.dark.discard(target)


def _blockers(example: Example, unit: Unit, placement: Candidate) -> list[Unit] | None:
    """Chooses few units whose digit keeps it out of the unit's other empty cells."""
    board = example.board
    others, chosen = set(board.empty(unit.cells)) - {placement.cell}, []
    has_numbered_boxes = board.layout.is_one_grid and not board.layout.regions
    holders = [
        each
        for each in reversed(board.layout.units)
        if placement.digit in map(board.digit, each.cells)
        and (has_numbered_boxes or each.role is not Role.BOX)
    ]
    while others:
        best = max(holders, key=lambda each: len(others.intersection(each.cells)), default=None)
        if best is None or others.isdisjoint(best.cells):
            return None
        chosen.append(best)
        others -= set(best.cells)
    return chosen


def naked_single(example: Example) -> None:
    board, placement = example.board, example.step.placement
    assert placement
    if board.unseen(placement.cell) == {placement.digit}:
        peers = sorted(board.peers(placement.cell))
        example.shaded.append((placement.cell, *peers))
        seen = {board.digit(peer): peer for peer in peers if board.digit(peer)}
        example.feature(seen.values())
        example.say("sees-all", digits=digits(seen))
    else:
        example.say("last-mark", cell=cells(placement.cell))
    example.conclude()


def locked(example: Example) -> None:
    """Pointing and claiming. A direct step goes on to the single that it leaves."""
    board, step = example.board, example.step
    (digit,), (source, target, *third) = step.digits, step.units
    example.only_digit = digit
    example.outline(source, *third)
    example.feature(example.say_places(source, digit), [digit])
    example.say("locked", unit=units(target), digit=digits(digit))
    if step.placement:
        lost = set(board.places(third[0].cells, digit)) - {step.placement.cell}
        example.say("rules-out", digits=digits(digit), cells=cells(lost))
        _say_single_left(example, third[0], step.placement, lost)
    example.conclude()


def _say_single_left(example: Example, unit: Unit, placement: Candidate, lost: set[int]) -> None:
    example.struck = {Candidate(cell, placement.digit) for cell in lost}
    example.check(unit.cells, [placement.digit])
    values: Values = {"digit": digits(placement.digit), "cell": cells(placement.cell)}
    example.say("single-left", unit=units(unit), **values)


def naked_set(example: Example) -> None:
    step = example.step
    example.feature(step.cells, step.digits)
    example.say("hold-only", cells=cells(step.cells), digits=digits(step.digits))
    example.say("used-up", unit=units(*step.units))
    example.conclude()


def hidden_set(example: Example) -> None:
    board, step = example.board, example.step
    (unit,) = step.units
    example.feature(step.cells, step.digits)
    example.check(unit.cells, step.digits)
    example.say("fit-only", unit=units(unit), digits=digits(step.digits), cells=cells(step.cells))
    example.say("no-room")
    if step.placement:
        lost = set(board.places(step.cells, step.placement.digit))
        example.say("rules-out", digits=digits(step.placement.digit), cells=cells(lost))
        _say_single_left(example, unit, step.placement, lost)
    example.conclude()


def fish(example: Example) -> None:
    step, half = example.step, len(example.step.units) // 2
    (digit,), bases, covers = step.digits, step.units[:half], step.units[half:]
    example.only_digit = digit
    example.outline(*covers)
    for base in units(*bases).units:
        example.feature(example.say_places(base, digit), [digit])
    example.say("fish-example", units=units(*covers), digit=digits(digit))
    example.conclude()


def wing(example: Example) -> None:
    board, step = example.board, example.step
    (digit,), (pivot, *pincers) = step.digits, step.cells
    example.feature(step.cells, [digit])
    example.say_marks(pivot)
    for other in sorted(board.marks(pivot) - {digit}):
        pincer = next(cell for cell in pincers if other in board.marks(cell))
        example.arrows.append(Arrow(pivot, pincer, True))
        values: Values = {"other": digits(other), "cell": cells(pincer), "digit": digits(digit)}
        example.say("if-then", pivot=cells(pivot), **values)
    example.say_seen(step.cells if step.technique is Technique.XYZ_WING else pincers, digit)
    example.conclude()


def aligned(example: Example) -> None:
    """Explains one removal, by what each way of filling the other cells would do."""
    board, step = example.board, example.step
    removal = min(step.removals, key=lambda each: len(list(fillings(board, step, each))))
    others = other_cells(step, removal)
    example.feature(step.cells)
    example.say("suppose", cell=cells(removal.cell), digit=digits(removal.digit))
    victims: dict[int, list[tuple[int, ...]]] = {}
    for way, victim in fillings(board, step, removal):
        victims.setdefault(victim, []).append(way)
    key, form = ("aligned-two", "({}, {})") if others[1:] else ("aligned-one", "{}")
    for victim, ways in victims.items():
        example.say(key, cells=cells(others), ways=Ways(tuple(ways), form), cell=cells(victim))
    example.say("no-other-way", cells=cells(others))
    example.conclude([removal])


def leftovers(example: Example) -> None:
    """The law of leftovers, and an implied unit."""
    board, step, half = example.board, example.step, -(len(example.step.units) // 2)
    (digit,) = step.digits
    example.only_digit = digit
    example.feature([*step.cells, *step.helpers], [digit])
    example.check(example.dark, [digit])
    places = board.places(step.cells, digit)
    values: Values = {"digit": digits(digit), "cells": cells(places, "or")}
    is_there = step.variant == Surplus.UNMATCHED
    if step.technique is Technique.IMPLIED_UNIT:
        if all(unit.role is not Role.EXTRA for unit in step.units[:half]):
            example.outline_together(*step.units[:half])
        example.say("implied-example-hyper")
        example.say("implied-has-hyper" if is_there else "implied-needs-hyper", **values)
    else:
        for group in (step.units[:half], step.units[half:]):
            marked = example.shaded if group[0].role is Role.BOX else example.outlined
            marked.append(tuple(cell for unit in group for cell in unit.cells))
        example.say("leftovers-example-jigsaw")
        example.say("unmatched-jigsaw" if is_there else "matched-jigsaw", **values)
    if step.variant == Surplus.LOCKED:
        example.say("seen", digit=digits(digit))
    example.conclude()
