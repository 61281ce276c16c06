"""A scene is a grid at one step of its solution: its candidates, and what the step points at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.model.board import Board
from pipeline.model.grid import BLANK
from pipeline.model.layout import SYMBOLS, Layout
from pipeline.model.records import Deduction, Inference, Mark
from pipeline.model.steps import OF_KILLERS, Candidate, Technique


class Arrow(NamedTuple):
    cause: Candidate
    effect: Candidate
    holds: bool  # It is true if the effect is that a digit goes in its cell.


@dataclass
class Scene:
    """The strings in `tints` and `marks` are classes of `board.css`."""

    placed: dict[int, str] = field(default_factory=dict)
    candidates: dict[int, set[int]] = field(default_factory=dict)
    tints: dict[int, str] = field(default_factory=dict)
    marks: dict[Candidate, str] = field(default_factory=dict)
    supposed: set[Candidate] = field(default_factory=set)
    arrows: list[Arrow] = field(default_factory=list)
    caged: set[int] = field(default_factory=set)  # The cages of these cells stand out.

    @property
    def styles(self) -> set[str]:
        """Names all that it shows, for its key."""
        arrows = ("then-holds" if arrow.holds else "then-fails" for arrow in self.arrows)
        more = ["supposed"] * bool(self.supposed) + ["cage"] * bool(self.caged)
        return {*self.tints.values(), *self.marks.values(), *arrows, *more}


def scene_at(
    layout: Layout, puzzle: str, steps: Sequence[Deduction], number: int, case: int
) -> Scene:
    """Works out the grid as a step finds it or, past the last step, as they all leave it."""
    earlier, grid = steps[: number - 1], list(puzzle)
    placed = {
        layout.cell_named[s.placement.cell]: s.placement.digit for s in earlier if s.placement
    }
    for cell, symbol in placed.items():
        grid[cell] = symbol
    removed = frozenset(_candidate(layout, mark) for step in earlier for mark in step.removals)
    board = Board(layout, "".join(grid), removed)
    scene = Scene(placed, {cell: board.marks(cell) for cell in layout.cells if grid[cell] == BLANK})
    if number <= len(steps):
        _point_at(scene, layout, steps[number - 1], case)
    return scene


def _candidate(layout: Layout, mark: Mark) -> Candidate:
    return Candidate(layout.cell_named[mark.cell], SYMBOLS.index(mark.digit) + 1)


def _point_at(scene: Scene, layout: Layout, step: Deduction, case: int) -> None:
    for unit in layout.units:
        if str(unit) in step.units:
            scene.tints |= dict.fromkeys(unit.cells, "unit")
    if step.chains:
        _follow(scene, layout, step.chains[case - 1])
    for name in _pattern_of(step):
        scene.tints[layout.cell_named[name]] = "pattern"
        for each in (_candidate(layout, Mark(cell=name, digit=digit)) for digit in step.digits):
            if each.digit in scene.candidates.get(each.cell, ()):
                scene.marks[each] = "involved"
    results = dict.fromkeys(step.removals, "removed")
    for mark, style in (results | ({step.placement: "chosen"} if step.placement else {})).items():
        scene.marks[_candidate(layout, mark)] = style
        scene.tints[layout.cell_named[mark.cell]] = "target"
    if layout.cages and step.technique in OF_KILLERS:
        scene.caged = {cell for cell, tint in scene.tints.items() if tint != "target"} or set(
            scene.tints
        )


def _pattern_of(step: Deduction) -> Sequence[str]:
    """An aligned exclusion lists all the peers of its cells, but its cases need only some."""
    if step.technique in (Technique.ALIGNED_PAIR, Technique.ALIGNED_TRIPLE):
        return [name for name in step.cells if name in re.findall(r"r\d+c\d+", step.text)]
    return () if step.chains else step.cells


def _follow(scene: Scene, layout: Layout, chain: Sequence[Inference]) -> None:
    for link in chain:
        effect = _candidate(layout, link.mark)
        scene.marks[effect] = "holds" if link.holds else "fails"
        scene.tints[effect.cell] = "pattern"
        causes = (_candidate(layout, chain[cause].mark) for cause in link.causes)
        scene.arrows += [Arrow(cause, effect, link.holds) for cause in causes if cause != effect]
        if not link.causes:
            scene.supposed.add(effect)
