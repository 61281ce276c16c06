"""A board is a puzzle partway along the rater's path: its digits, and its pencil marks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.model.grid import BLANK
from pipeline.model.layout import SYMBOLS, Layout
from pipeline.model.steps import Candidate, Step


@dataclass(frozen=True)
class Board:
    layout: Layout
    grid: str
    removed: frozenset[Candidate]  # Earlier steps have ruled these out.
    _unseen: dict[int, frozenset[int]] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def after(cls, layout: Layout, puzzle: str, steps: Iterable[Step]) -> "Board":
        grid, removed = list(puzzle), set[Candidate]()
        for step in steps:
            removed.update(step.removals)
            if step.placement:
                grid[step.placement.cell] = SYMBOLS[step.placement.digit - 1]
        return cls(layout, "".join(grid), frozenset(removed))

    def digit(self, cell: int) -> int:
        """Gives 0 for an empty cell."""
        return SYMBOLS.find(self.grid[cell]) + 1

    def empty(self, cells: Iterable[int]) -> list[int]:
        return [cell for cell in cells if self.grid[cell] == BLANK]

    def peers(self, cell: int) -> set[int]:
        """Gives the cells that share a unit or a cage with it."""
        return {*self.layout.peers[cell], *self._cage_of.get(cell, ())} - {cell}

    def unseen(self, cell: int) -> set[int]:
        """Gives the digits that an empty cell does not see, which a reader can work out alone."""
        if cell not in self._unseen:
            seen = {self.grid[peer] for peer in self.peers(cell)}
            left = {n for n, symbol in enumerate(self.layout.symbols, 1) if symbol not in seen}
            self._unseen[cell] = frozenset(() if self.digit(cell) else left)
        return set(self._unseen[cell])

    def marks(self, cell: int) -> set[int]:
        return {digit for digit in self.unseen(cell) if (cell, digit) not in self.removed}

    def places(self, cells: Iterable[int], digit: int) -> list[int]:
        return [cell for cell in cells if digit in self.marks(cell)]

    @cached_property
    def _cage_of(self) -> dict[int, tuple[int, ...]]:
        return {cell: cage.cells for cage in self.layout.cages or () for cell in cage.cells}
