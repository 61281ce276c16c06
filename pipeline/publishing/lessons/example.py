"""A worked example: its sentences, in no language yet, and all that its diagram must mark.

A cell or a unit is marked by the act of naming it, so the text cannot cite what the diagram lacks.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pipeline.model.board import Board
from pipeline.model.layout import Role, Unit
from pipeline.model.steps import Candidate, Step

Joint = Literal["and", "or"]

_MOST_LISTED_REMOVALS = 3  # A result names the cells of so many different sets of digits.


class Cells(NamedTuple):
    cells: tuple[int, ...]
    joint: Joint


class Digits(NamedTuple):
    digits: tuple[int, ...]
    joint: Joint


class Units(NamedTuple):
    units: tuple[Unit, ...]


class Ways(NamedTuple):
    """Alternative fillings of some cells. Each fills the `{}` of the form, such as `{}+{}`."""

    ways: tuple[tuple[int, ...], ...]
    form: str


class Formula(NamedTuple):
    """The letters of the cells fill the `{}` of the form."""

    form: str
    cells: tuple[int, ...] = ()


Value = Cells | Digits | Units | Ways | Formula
Values = dict[str, Value]


class Sentence(NamedTuple):
    key: str  # The phrase is `lesson-` and this.
    values: Values


class Arrow(NamedTuple):
    start: int
    end: int
    forces: bool  # It leads to a digit that must go in. Otherwise it rules a digit out.


def cells(some: Iterable[int] | int, joint: Joint = "and") -> Cells:
    return Cells((some,) if isinstance(some, int) else tuple(sorted(set(some))), joint)


def digits(some: Iterable[int] | int, joint: Joint = "and") -> Digits:
    return Digits((some,) if isinstance(some, int) else tuple(sorted(set(some))), joint)


def units(*some: Unit) -> Units:
    return Units(tuple(sorted(some, key=lambda unit: (-unit.role, unit.number))))


@dataclass
class Example:
    board: Board
    step: Step
    paragraphs: list[list[Sentence]] = field(default_factory=lambda: [[]])
    result: list[Sentence] = field(default_factory=list)

    lettered: list[int] = field(default_factory=list)  # They take their letters in this order.
    dark: set[int] = field(default_factory=set)  # These cells make the pattern.
    shaded: list[tuple[int, ...]] = field(default_factory=list)
    outlined: list[tuple[int, ...]] = field(default_factory=list)
    cited: list[Unit] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)

    # The argument depends on whether each of these is still a pencil mark.
    checked: set[Candidate] = field(default_factory=set)
    only_digit: int = 0  # If it is set, the marks of other digits play no part.
    bold: set[Candidate] = field(default_factory=set)
    struck: set[Candidate] = field(default_factory=set)
    ringed: Candidate | None = None
    is_abridged: bool = False
    is_of_samurai: bool = False  # The board is one grid of a samurai.
    borrows_digits: bool = False  # It has digits that only the samurai's other grids could give.

    def say(self, key: str, **values: Value) -> None:
        self.paragraphs[-1].append(self._sentence(key, values))

    def new_paragraph(self) -> None:
        if self.paragraphs[-1]:
            self.paragraphs.append([])

    def outline(self, *some: Unit) -> None:
        """Outlines units that are about to be named, which would otherwise be shaded."""
        self.outlined += (unit.cells for unit in some)

    def outline_together(self, *some: Unit) -> None:
        self.outlined.append(tuple(cell for unit in some for cell in unit.cells))
        self.cited += some

    def check(self, where: Iterable[int], which: Iterable[int]) -> None:
        which = list(which)
        self.checked |= {Candidate(cell, d) for cell in self.board.empty(where) for d in which}

    def feature(self, where: Iterable[int], which: Iterable[int] = ()) -> None:
        """Darkens the cells of the pattern, and sets those of their marks in bold."""
        where, which = list(where), set(which)
        self.dark.update(where)
        self.bold |= {Candidate(c, d) for c in where for d in which & self.board.marks(c)}

    def say_places(self, unit: Unit, digit: int) -> list[int]:
        places = self.board.places(unit.cells, digit)
        self.check(unit.cells, [digit])
        self.say("places", unit=units(unit), digit=digits(digit), cells=cells(places, "or"))
        return places

    def say_marks(self, cell: int) -> None:
        self.say("marks", cell=cells(cell), digits=digits(self.board.marks(cell), "or"))

    def say_seen(self, places: Iterable[int], digit: int) -> None:
        """Concludes that a digit goes in one of some cells, and so in none that sees them all."""
        self.say("one-of", digit=digits(digit), cells=cells(places, "or"))
        self.say("seen", digit=digits(digit))

    def conclude(self, removals: Iterable[Candidate] | None = None) -> None:
        """States the step's result, or only those of its removals that have been explained."""
        if placement := self.step.placement:
            self.ringed, digit = placement, digits(placement.digit)
            if placement.cell in self.lettered:
                self._result("so-is", cell=cells(placement.cell), digit=digit)
            else:
                self._result("so-ringed", digit=digit)
            return
        self.struck = set(self.step.removals if removals is None else removals)
        losers: dict[Digits, list[int]] = {}
        order = {cell: at for at, cell in enumerate(self.lettered)}
        for cell in sorted(
            {c for c, _ in self.struck}, key=lambda c: (order.get(c, len(order)), c)
        ):
            lost = digits(digit for other, digit in self.struck if other == cell)
            losers.setdefault(lost, []).append(cell)
        if len(losers) > _MOST_LISTED_REMOVALS:
            self._result("remove-struck", cells=cells(cell for cell, _ in self.struck))
            return
        for lost, some in losers.items():
            self._result("remove", digits=lost, cells=cells(some))

    @property
    def surprises(self) -> list[int]:
        """Lists the cells from which earlier steps have taken a mark that the argument checks."""
        gone = self.checked & self.board.removed
        return sorted({cell for cell, digit in gone if digit in self.board.unseen(cell)})

    @property
    def has_marks(self) -> bool:
        return bool(self.lettered or self.checked)

    @property
    def names_boxes_by_cell(self) -> bool:
        """Regions and a samurai's boxes have no numbers that a reader could count."""
        layout, boxes = self.board.layout, {u for u in self.cited if u.role is Role.BOX}
        return bool(layout.regions or not layout.is_one_grid) and len(boxes) > 1

    def finish(self) -> "Example":
        """Gives a lettered cell to each box that must be named by one."""
        for unit in self.cited if self.names_boxes_by_cell else []:
            if unit.role is Role.BOX and not set(unit.cells) & set(self.lettered):
                self.lettered.append(self.board.empty(unit.cells)[0])
        self.paragraphs = [paragraph for paragraph in self.paragraphs if paragraph]
        return self

    def _result(self, key: str, **values: Value) -> None:
        self.result.append(self._sentence(key, values))

    def _sentence(self, key: str, values: Values) -> Sentence:
        for value in values.values():
            if isinstance(value, Cells | Formula):
                self.lettered += (cell for cell in value.cells if cell not in self.lettered)
            elif isinstance(value, Units):
                new = [unit for unit in value.units if unit not in self.cited]
                self.cited += new
                self.shaded += (unit.cells for unit in new if unit.cells not in self.outlined)
        return Sentence(key, values)
