"""Works the examples of chains, cycles and forcing nets.

Each is told as one or more suppositions. A sentence is given to each digit that follows, and names
the marks whose loss forces it. A long net shows how each case begins and ends, and says so.
"""

from collections.abc import Sequence

from pipeline.model.steps import Argument, Candidate, Link, Step, Technique
from pipeline.publishing.lessons.example import Arrow, Example, Values, cells, digits, units
from pipeline.publishing.lessons.sums import equation

Chain = Sequence[Link]

_MOST_INFERENCES = 12  # A net that needs more sentences than this is abridged.
_ABRIDGED_INFERENCES = 4  # Its cases then share so many, or have one each.
_MOST_ARROWS = 14  # A net with more links shows only how one forced digit leads to the next.

_OF_ONE_DIGIT = {Technique.X_CYCLE, Technique.X_CHAIN, Technique.NISHIO}


def cycle(example: Example) -> None:
    (loop,) = example.step.chains
    start = loop[0].candidate
    backward = [Link(start, False, (), None, None)] + [
        Link(link.candidate, not link.on, (index,), None, None)
        for index, link in enumerate(loop[-2:0:-1])
    ]
    _begin(example)
    _tell(example, loop[:-2], len(loop))
    _tell(example, backward, len(loop))
    example.arrows = []
    for link in loop:
        _draw(example, loop, link)
    example.new_paragraph()
    for (one, digit), (other, rival) in zip(
        (link.candidate for link in loop[::2]),
        (link.candidate for link in loop[1::2]),
        strict=False,
    ):
        if one == other:
            if any(cell == one for cell, _ in example.step.removals):
                example.say("either-digit", cell=cells(one), digits=digits([digit, rival], "or"))
        elif any(
            lost == digit and {one, other} <= example.board.peers(cell)
            for cell, lost in example.step.removals
        ):
            example.say("either-place", digit=digits(digit), cells=cells([one, other], "or"))
    example.conclude()


def chain(example: Example) -> None:
    """A chain, a net that ends in a contradiction, or one whose cases all end alike."""
    step, most = example.step, _MOST_INFERENCES
    is_clash = step.variant == Argument.CONTRADICTION
    cases = (
        [_merged(step.chains)] if is_clash else sorted(step.chains, key=lambda c: c[0].candidate)
    )
    if inferences_in(step) > _MOST_INFERENCES:
        most = max(1, _ABRIDGED_INFERENCES // len(cases))
    _begin(example)
    if is_clash:
        _tell(example, cases[0], most)
        _say_clash(example, cases[0], step.chains[0][-1].candidate)
    else:
        _tell_cases(example, cases, most)
    if cases[1:]:
        example.new_paragraph()
    example.say("all-cases" if cases[1:] else "contradiction")
    if len(example.arrows) > _MOST_ARROWS:
        _simplify(example, cases, most)
    example.conclude()


def inferences_in(step: Step) -> int:
    """Counts the sentences that it takes to tell a step's chains in full."""
    chains = [_merged(step.chains)] if step.variant == Argument.CONTRADICTION else step.chains
    return sum(len(_inferences(each)) for each in chains)


def _begin(example: Example) -> None:
    if example.step.technique in _OF_ONE_DIGIT:
        example.only_digit = example.step.chains[0][0].candidate.digit


def _tell_cases(example: Example, cases: Sequence[Chain], most: int) -> None:
    step, start = example.step, cases[0][0].candidate
    if step.variant == Argument.EVERY_DIGIT:
        example.say_marks(start.cell)
    elif step.variant == Argument.EVERY_PLACE:
        example.say_places(step.units[0], start.digit)
    for case in cases:
        _tell(example, case, most)
        last = case[-1]
        cell, digit = cells(last.candidate.cell), digits(last.candidate.digit)
        if len(_inferences(case)) > most:
            example.say("ends-is" if last.on else "ends-not", cell=cell, digit=digit)
        elif last.causes and not _is_told(case, last):
            _draw(example, case, last)
            example.say("rules-out", digits=digit, cells=cell)


def _say_clash(example: Example, told: Chain, clash: Candidate) -> None:
    if not example.is_abridged:
        _draw(example, told, next(link for link in told if link[:2] == (clash, False)))
    example.feature([clash.cell], [clash.digit])
    key = "clash-abridged" if example.is_abridged else "clash"
    example.say(key, cell=cells(clash.cell), digit=digits(clash.digit))


def _simplify(example: Example, cases: Sequence[Chain], most: int) -> None:
    """Leaves an arrow to each forced digit, from the latest one on which it depends."""
    example.arrows, example.dark = [], {case[0].candidate.cell for case in cases}
    for case in cases:
        told = {link for group in _inferences(case)[:most] for link in group if link.on}
        latest: list[int] = []  # For each link, this is the last such digit up to it, or else 0.
        for index, link in enumerate(case):
            before = max((latest[cause] for cause in link.causes), default=0)
            latest.append(index if link.on else before)
            if link in told:
                start, end = case[before].candidate.cell, link.candidate.cell
                example.dark.add(end)
                example.arrows += [Arrow(start, end, True)] * (start != end)


def _merged(chains: Sequence[Chain]) -> list[Link]:
    """Joins the two sides of a contradiction, with what they share only once."""
    merged, index_of = list[Link](), dict[tuple[Candidate, bool], int]()
    for side in chains:
        for link in side:
            if (link.candidate, link.on) not in index_of:
                index_of[link.candidate, link.on] = len(merged)
                causes = (index_of[side[at].candidate, side[at].on] for at in link.causes)
                merged.append(link._replace(causes=tuple(causes)))
    return merged


def _is_told(told: Chain, link: Link) -> bool:
    """A mark needs no sentence if it goes because of a digit in its cell or in a peer."""
    if not link.causes or link.on or link.pattern:
        return bool(link.causes)
    cause = told[link.causes[0]]
    is_repeat = cause.on and cause.candidate.digit == link.candidate.digit
    return bool(link.sum and (link.sum.units or not is_repeat))


def _inferences(told: Chain) -> list[list[Link]]:
    """Groups the links by sentence. Marks that one cell loses for one reason share theirs."""
    groups: list[list[Link]] = []
    for link in (link for link in told if _is_told(told, link)):
        if groups and not link.on and _reason(groups[-1][0]) == _reason(link):
            groups[-1].append(link)
        else:
            groups.append([link])
    return groups


def _reason(link: Link) -> object:
    return link.candidate.cell, link.on, link.unit, link.pattern, link.sum


def _tell(example: Example, told: Chain, most: int) -> None:
    (cell, digit), groups = told[0].candidate, _inferences(told)
    example.new_paragraph()
    example.feature([cell], [digit])
    example.say("suppose" if told[0].on else "suppose-not", cell=cells(cell), digit=digits(digit))
    for group in groups[:most]:
        for link in group:
            for cause in link.causes:
                _draw(example, told, told[cause])
            _draw(example, told, link)
        if group[0].on:
            _say_forced(example, told, group[0])
        else:
            _say_lost(example, told, group)
    if len(groups) > most:
        example.is_abridged = True
        example.say("abridged")


def _say_forced(example: Example, told: Chain, link: Link) -> None:
    board, (cell, digit) = example.board, link.candidate
    causes = [told[cause] for cause in link.causes]
    lost = [cause.candidate for cause in causes]
    is_known = all(not cause.causes or _is_told(told, cause) for cause in causes)
    values: Values = {"cell": cells(cell), "digit": digits(digit)}
    if all(other == cell for other, _ in lost):
        if is_known:
            example.say("then-is", **values)
        else:
            example.say("then-not-so-is", digits=digits((d for _, d in lost), "or"), **values)
        return
    places = {cell, *(other for other, _ in lost)}
    shared = reversed(board.layout.shared_units(*places))
    unit = link.unit or next(u for u in shared if set(board.places(u.cells, digit)) == places)
    example.check(unit.cells, [digit])
    if is_known:
        example.say("then-goes", unit=units(unit), **values)
    else:
        others = cells(places - {cell}, "or")
        example.say("then-not-so-goes", cells=others, unit=units(unit), **values)


def _say_lost(example: Example, told: Chain, group: list[Link]) -> None:
    """Tells a removal that is made by a killer's sum, or by a pattern that has come about."""
    link, every = group[0], example.board.layout.digits
    cell, lost = cells(link.candidate.cell), digits((each.candidate.digit for each in group), "or")
    if link.sum and link.sum.units:
        where = units(*link.sum.units)
        example.say("by-45-killer", units=where, sum=equation(link.sum), cell=cell, digits=lost)
    elif link.sum:
        example.say("by-cage-killer", sum=equation(link.sum), cell=cell, digits=lost)
    else:
        causes = [told[at].candidate for each in group for at in each.causes]
        gone: Values = {"gone": digits(d for _, d in causes), "cells": cells(c for c, _ in causes)}
        example.check(link.unit.cells if link.unit else example.board.layout.cells, every)
        example.say(f"by-{link.pattern}", **gone, cell=cell, digits=lost)


def _draw(example: Example, told: Chain, link: Link) -> None:
    cell, digit = link.candidate
    example.feature([cell], [digit])
    if link.pattern or (link.sum and _is_told(told, link)):
        return
    for start in (told[cause].candidate.cell for cause in link.causes):
        if start != cell and (arrow := Arrow(start, cell, link.on)) not in example.arrows:
            example.arrows.append(arrow)
