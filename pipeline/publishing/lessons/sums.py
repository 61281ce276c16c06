"""Works the examples of a killer's own techniques, with every sum written out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pipeline.model.board import Board
from pipeline.model.cages import UNIT_SUM, combinations_of
from pipeline.model.steps import Candidate, CellSum
from pipeline.publishing.lessons.example import Example, Formula, Values, Ways, cells, digits, units

MOST_WAYS = 8  # A sentence lists no more fillings than this.

_PLUS, _MINUS = "\u00a0+ ", "\u00a0– "  # A line may break after a sign, but not before it.


def placement(example: Example) -> None:
    """The last cell of a cage, and the rule of 45."""
    _derive(example, example.step.sums[0])
    example.conclude()


def cage_combinations(example: Example) -> None:
    own = example.step.sums[0]
    _derive(example, own)
    used = {digit for _, digit in own.filled}
    ways = filter(used.isdisjoint, combinations_of(len(own.cells), own.total))
    example.say("only-ways-killer", ways=_ways(ways))
    example.conclude()


def fillings(example: Example) -> None:
    """Tries a sum against its marks. If it has many fillings, only one removal is explained."""
    own = example.step.sums[0]
    _derive(example, own)
    ways = tuple(islice(fillings_of(example.board, own), MOST_WAYS + 1))
    if len(ways) <= MOST_WAYS:
        form = "+".join(["{}"] * len(own.cells)) + "–{}" * len(own.less)
        example.say("fillings-killer", cells=Formula(form, _terms(own)), ways=Ways(ways, form))
        example.conclude()
        return
    cell, digit = removal = example.step.removals[0]
    rest = own.total + digit if cell in own.less else own.total - digit
    others = _equation(set(own.cells) - {cell}, set(own.less) - {cell}, rest)
    example.say("cannot-make-killer", cell=cells(cell), digit=digits(digit), sum=others)
    example.conclude([removal])


def cage_pointing(example: Example) -> None:
    own = example.step.sums[0]
    _derive(example, own)
    example.say("allowed-killer", ways=_ways(own.combinations))
    _say_needed(example, own, own.combinations)


def cage_claiming(example: Example) -> None:
    step, own = example.step, example.step.sums[0]
    _derive(example, own)
    example.say("allowed-killer", ways=_ways(own.combinations))
    example.new_paragraph()
    example.outline(step.units[0])
    for digit in step.digits:
        example.feature(example.say_places(step.units[0], digit), [digit])
    _say_survivors(example, own)


def clash(example: Example) -> None:
    step, own = example.step, example.step.sums[0]
    _derive(example, own)
    example.say("allowed-killer", ways=_ways(own.combinations))
    example.new_paragraph()
    others = _say_parties(example, step.sums[1:], step.helpers)
    example.say(
        "clashes-killer", ways=_ways(step.ruled_out), own=cells(own.cells), cells=cells(others)
    )
    _say_survivors(example, own)


def killer_set(example: Example) -> None:
    step = example.step
    example.feature(_say_parties(example, step.sums, step.helpers), step.digits)
    example.say("each-takes-killer", digits=digits(step.digits, "or"), unit=units(*step.units))
    example.conclude()


def cage_blocking(example: Example) -> None:
    step = example.step
    (digit,) = step.digits
    _derive(example, step.sums[0])
    example.feature(step.helpers, [digit])
    example.say("only-with-killer", digit=digits(digit), cells=cells(step.helpers, "or"))
    example.say("seen", digit=digits(digit))
    example.conclude()


def equation(some: CellSum) -> Formula:
    return _equation(some.cells, some.less, some.total)


def fillings_of(board: Board, some: CellSum) -> Iterator[tuple[int, ...]]:
    """Yields the ways to fill the cells of a sum from their marks, with no digit twice in peers."""
    terms = _terms(some)
    values = [
        [-digit if cell in some.less else digit for digit in sorted(board.marks(cell))]
        for cell in terms
    ]
    peers = [[at for at in range(n) if terms[at] in board.peers(c)] for n, c in enumerate(terms)]
    least, most = ([sum(map(end, values[n:])) for n in range(len(terms) + 1)] for end in (min, max))

    def fill(way: tuple[int, ...], rest: int) -> Iterator[tuple[int, ...]]:
        if not least[at := len(way)] <= rest <= most[at]:
            return
        if at == len(terms):
            yield way
            return
        for value in values[at]:
            if all(way[peer] != abs(value) for peer in peers[at]):
                yield from fill((*way, abs(value)), rest - value)

    return fill((), some.total)


def _terms(some: CellSum) -> tuple[int, ...]:
    return (*sorted(some.cells), *sorted(some.less))


def _equation(plus: Iterable[int], minus: Iterable[int], total: object) -> Formula:
    plus, minus = sorted(plus), sorted(minus)
    form = (_PLUS.join(["{}"] * len(plus)) + (_MINUS + "{}") * len(minus)).lstrip("\u00a0")
    return Formula(f"{form}\u00a0=\u00a0{str(total).replace('-', '–')}", (*plus, *minus))


def _ways(combinations: Iterable[Sequence[int]]) -> Ways:
    ways = tuple(map(tuple, combinations))
    return Ways(ways, "+".join(["{}"] * len(ways[0])))


def _added(numbers: Sequence[int]) -> Formula:
    terms = _PLUS.join(map(str, numbers))
    return Formula(f"{terms}\u00a0=\u00a0{sum(numbers)}" if numbers[1:] else terms)


def _derive(example: Example, some: CellSum) -> None:
    """Says what the empty cells of a sum make, and why."""
    if not example.step.placement:
        example.feature(_terms(some))
    if some.units:
        _derive_by_45(example, some)
        return
    (cage,) = some.cages
    example.shaded.append(cage.cells)
    if not some.filled and not example.step.placement:
        example.say("cage-killer", cells=cells(cage.cells), sum=Formula(str(cage.sum)))
        return
    example.say("shaded-cage-killer", sum=Formula(str(cage.sum)))
    if filled := [digit for _, digit in some.filled]:
        example.say("cage-has-killer", digits=digits(filled))
    _say_rest(example, some, [cage.sum, *(-digit for digit in sorted(filled))])


def _derive_by_45(example: Example, some: CellSum) -> None:
    area = {cell for unit in some.units for cell in unit.cells}
    whole, caged = UNIT_SUM * len(some.units), sum(cage.sum for cage in some.cages)
    inside = [digit for cell, digit in some.filled if cell in area]
    outside = [digit for cell, digit in some.filled if cell not in area]
    example.outline_together(*some.units)
    example.say("area-killer", units=units(*some.units), sum=Formula(str(whole)))
    if some.cages:
        example.shaded += (cage.cells for cage in some.cages)
        sums = _added([cage.sum for cage in some.cages])
        example.say("cages-killer" if some.cages[1:] else "shaded-cage-killer", sum=sums)
    if outside:
        example.say("outside-killer", sum=_added(outside))
    if inside:
        example.say("inside-killer", sum=_added(inside))
    if some.cells[0] in area:
        _say_rest(example, some, [whole, -caged, sum(outside), -sum(inside)])
    else:
        _say_rest(example, some, [caged, -sum(outside), sum(inside), -whole])


def _say_rest(example: Example, some: CellSum, terms: list[int]) -> None:
    first, *others = filter(None, terms)
    text = str(first) + "".join(f"{_PLUS if n > 0 else _MINUS}{abs(n)}" for n in others)
    text += f"\u00a0=\u00a0{some.total}".replace("-", "–") * bool(others)
    if example.step.placement:
        example.say("leaves-ringed-killer", sum=Formula(text))
    elif some.less:
        values: Values = {"inside": cells(some.cells), "outside": cells(some.less)}
        example.say("difference-killer", **values, sum=_equation(some.cells, some.less, text))
    else:
        example.say("leaves-killer", sum=Formula(text), cells=cells(some.cells))


def _say_parties(example: Example, sums: Iterable[CellSum], lone: Iterable[int]) -> list[int]:
    """Says what some cages and single cells can hold, and returns all their cells."""
    members: list[int] = []
    for each in sums:
        example.say("cage-ways-killer", cells=cells(each.cells), ways=_ways(each.combinations))
        members += each.cells
    for cell in lone:
        example.say_marks(cell)
        members.append(cell)
    example.feature(members)
    return members


def _say_survivors(example: Example, own: CellSum) -> None:
    left = [way for way in own.combinations if way not in example.step.ruled_out]
    example.say("survivors-killer", ways=_ways(left))
    if example.step.removals[0].cell not in own.cells:
        _say_needed(example, own, left)
        return
    if any(digit in way for _, digit in example.step.removals for way in left):
        example.say("orders-killer")
    example.conclude()


def _say_needed(example: Example, own: CellSum, ways: Sequence[tuple[int, ...]]) -> None:
    """Explains the removals of one digit that is in each of the combinations."""
    board, digit = example.board, example.step.removals[0].digit
    removals = [each for each in example.step.removals if each.digit == digit]
    places = board.places(own.cells, digit)
    if not all(set(places) <= board.peers(cell) for cell, _ in removals):
        fitting = (way for way in fillings_of(board, own) if tuple(sorted(way)) in ways)
        places = sorted({_terms(own)[way.index(digit)] for way in fitting})
        example.say("orders-killer")
    example.bold |= {Candidate(cell, digit) for cell in places}
    example.say_seen(places, digit)
    example.conclude(removals)
