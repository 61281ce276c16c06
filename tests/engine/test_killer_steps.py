"""Replays killers' steps on plain sets. Each must keep the solution, and follow as it says."""

from itertools import product

import pytest

from pipeline import explain, rate
from pipeline.engine import kernel
from pipeline.engine.wording import Narrator
from pipeline.formats.lines import line_of
from pipeline.kinds import KILLER
from pipeline.model.grid import to_digits
from pipeline.model.steps import OF_KILLERS, Technique
from tests.support.cages import ODD_KILLER
from tests.support.puzzles import A_KILLER, EXTREME_KILLER, PUZZLE, grids, made, solution_of

T = Technique


class Replay:
    def __init__(self, line):
        ((self.layout, self.clues),) = grids(line, layout=KILLER.layout).with_layouts()
        self.solution = to_digits(solution_of(line, KILLER.layout))
        self.peers = [set(peers) for peers in self.layout.peers]
        for cage in self.layout.cages:
            for cell in cage.cells:
                self.peers[cell] |= set(cage.cells) - {cell}
        self.marks = {cell: set(range(1, 10)) for cell in range(81)}
        for cell, clue in enumerate(to_digits(self.clues)):
            if clue:
                self.place(cell, clue)

    def place(self, cell, digit):
        assert digit == self.solution[cell]
        del self.marks[cell]
        for peer in self.peers[cell]:
            self.marks.get(peer, set()).discard(digit)

    def run(self):
        """Returns the techniques that it met."""
        path = kernel.solution_path(self.layout, self.clues)
        for step in path:
            assert step.placement or step.removals
            for each in step.sums:
                self.assert_adds_up(each)
            if step.technique in OF_KILLERS:
                self.assert_follows(step)
            told = Narrator(self.layout, self.clues, path).tell(step)
            assert self.layout.cell_name((step.placement or step.removals[0]).cell) in told
            for cell, digit in step.removals:
                assert digit != self.solution[cell]
                self.marks[cell].remove(digit)
            if step.placement:
                self.place(*step.placement)
        assert not self.marks
        return {step.technique for step in path}

    def assert_adds_up(self, each):
        """The named units, cages and filled cells leave just the open cells and the total."""
        within = {cell for unit in each.units for cell in unit.cells}
        caged = {cell for cage in each.cages for cell in cage.cells}
        filled = dict(each.filled)
        assert {*each.cells, *each.less} == (within ^ caged) - filled.keys() <= self.marks.keys()
        assert all(self.solution[c] == digit and c not in self.marks for c, digit in each.filled)
        inner_less_outer = 45 * len(each.units) - sum(cage.sum for cage in each.cages)
        inner_less_outer -= sum(d if cell in within else -d for cell, d in each.filled)
        assert each.total == (inner_less_outer if each.cells[0] in within else -inner_less_outer)
        assert within.isdisjoint(each.less)

    def fillings(self, each, marks=None):
        """Yields every way to fill the cells of a sum."""
        marks, cells = marks or self.marks, [*each.cells, *each.less]

        def extend(filling):
            if len(filling) == len(cells):
                total = sum(d if cell in each.cells else -d for cell, d in filling.items())
                yield from [filling] * (total == each.total)
                return
            cell = cells[len(filling)]
            for digit in marks[cell] - {d for c, d in filling.items() if c in self.peers[cell]}:
                yield from extend(filling | {cell: digit})

        return extend({})

    def fit_together(self, filling, other):
        pairs = product(filling.items(), other.items())
        return not any(x == y and a in self.peers[b] for (a, x), (b, y) in pairs)

    def assert_follows(self, step):
        if step.chains:
            self.assert_chains_follow(step)
        elif step.placement:
            assert (*step.sums[0].cells, step.sums[0].total) == step.placement
        elif step.technique is T.KILLER_SET:
            self.assert_set_follows(step)
        elif len(step.sums[0].cells + step.sums[0].less) <= 4:  # Others have too many fillings.
            self.assert_removals_follow(step)

    def parties(self, sums, cells):
        lone = ([{cell: digit} for digit in self.marks[cell]] for cell in cells)
        return [*(list(self.fillings(each)) for each in sums), *lone]

    def assert_set_follows(self, step):
        parties, digits = self.parties(step.sums, step.helpers), set(step.digits)
        assert len(parties) == len(digits) and {digit for _, digit in step.removals} <= digits
        for party in parties:
            assert all(digits & set(filling.values()) for filling in party)
            assert party[0].keys() <= set(step.units[0].cells) - dict(step.removals).keys()

    def assert_removals_follow(self, step):
        own = step.sums[0]
        fillings = list(self.fillings(own))
        if own.combinations:
            assert {tuple(sorted(each.values())) for each in fillings} <= set(own.combinations)
        if step.technique is T.CAGE_CLAIMING:
            rest = set(step.units[0].cells) - set(own.cells)
            assert all(self.marks.get(cell, set()).isdisjoint(step.digits) for cell in rest)
            fillings = [each for each in fillings if set(step.digits) <= set(each.values())]
        if step.technique is T.CLASHING_COMBINATIONS:
            (party,) = self.parties(step.sums[1:], step.helpers)
            fillings = [f for f in fillings if any(self.fit_together(f, each) for each in party)]
        for (cell, digit), filling in product(step.removals, fillings):
            if cell in filling:
                assert filling[cell] != digit
            else:
                assert not self.fit_together(filling, {cell: digit})

    def assert_chains_follow(self, step):
        (on, off), (removal,) = step.chains, step.removals
        assert on[0][:2] == off[0][:2] == (removal, True)
        assert (on[-1].candidate, on[-1].on, off[-1].on) == (off[-1].candidate, True, False)
        for chain in step.chains:
            for link in chain[1:]:
                (cell, digit), causes = link.candidate, [chain[cause] for cause in link.causes]
                marks = {cell: set(digits) for cell, digits in self.marks.items()}
                for (place, value), is_on, *_ in causes:
                    marks[place] = {value} if is_on else marks[place] - {value}
                if link.sum:
                    assert not any(self.fillings(link.sum, marks | {cell: {digit}}))
                elif not link.unit:
                    assert marks[cell] == {digit} if link.on else digit not in marks[cell]
                elif link.on:
                    assert [c for c in link.unit.cells if digit in marks.get(c, ())] == [cell]
                else:
                    assert any(marks.get(c) == {digit} for c in link.unit.cells if c != cell)


def test_every_step_is_sound_and_every_killer_technique_is_met():
    draws = {"beginner": 2, "easy": 2, "medium": 2, "hard": 2, "expert": 4, "diabolical": 10}
    lines = [line for level, count in draws.items() for line in made("killer", level, count)]
    met = set().union(*(Replay(line).run() for line in [*lines, EXTREME_KILLER]))
    assert met >= OF_KILLERS
    assert met.isdisjoint({T.UNIQUE_RECTANGLE, T.UNIQUE_LOOP, T.BUG})
    assert all(KILLER.least_rating(technique) for technique in met)


def test_an_imported_killer_with_clues_and_odd_cages_is_explained():
    assert T.LAST_IN_CAGE in Replay(line_of(ODD_KILLER, PUZZLE)).run()


def test_the_rungs_rise():
    values = [value for _, value in kernel.killer_ladder()]
    assert values == sorted(values)


@pytest.mark.parametrize(
    "line", [*made("killer", "expert", 2), EXTREME_KILLER], ids=["one", "two", "three"]
)
def test_the_rating_is_that_of_the_explanation(build, line):
    rating, steps = rate(line), explain(line).steps
    assert rating.rating == max(step.rating for step in steps)
    assert set(rating.techniques) == {step.technique for step in steps}


def test_a_sum_is_said_in_words():
    steps = explain(A_KILLER).steps
    assert explain(A_KILLER, hint=True).steps == steps[:1]
    assert steps[0].text == (
        "Rule of 45: row 1 holds 45, and the cages at r1c2, r1c4, r1c6 and r1c8 make 41, "
        "so r1c1 is 4."
    )
    assert {step.text for step in steps} >= {
        "Last in cage: the 11 cage at r1c1 already has 4, so r2c1 is 7.",
        "Rule of 45: box 2 holds 45; the cages at r1c4, r2c3 and r2c5 make 37 with r2c3 and r4c4 "
        "sticking out; r1c6, r3c5 and r3c6 make 16; and r4c4 is 3, so r2c3 is 5.",
        "Innies and outies: box 3 holds 45, and the cages at r1c8, r2c7 and r2c9 make 41, which "
        "means that r1c7 + r3c7 = 4; the candidates allow only 1+3, so remove 2 from r1c7; "
        "2, 6 and 7 from r3c7.",
    }
