"""What differs between the kinds of Sudoku, beyond their geometry."""

from dataclasses import dataclass

from pipeline.model.geometry import Geometry
from pipeline.model.levels import Level, level_of


@dataclass(frozen=True)
class Kind:
    caption: str
    hardest: Level  # that is offered: harder ones do not exist, or take too long to find
    beginner_clues: int  # about a third more than an easy puzzle has
    fewest_clues: int  # that a proper puzzle can have, as far as is proved
    timed: bool = False  # whether `minutes` rests on people's times
    runs_out: bool = False  # whether there are so few puzzles that an order can use them all

    @property
    def levels(self) -> list[Level]:
        return list(Level)[: list(Level).index(self.hardest) + 1]

    def level(self, rating: float, clues: int) -> Level:
        return level_of(rating, clues, self.beginner_clues)


_KINDS = {
    "9x9": Kind("Classic", Level.EXTREME, 36, 17, timed=True),
    "4x4": Kind("4×4", Level.EASY, 8, 4, runs_out=True),
    "6x6": Kind("6×6", Level.DIABOLICAL, 16, 8),
    "12x12": Kind("12×12", Level.EXTREME, 72, 11),
    "16x16": Kind("16×16", Level.EXTREME, 140, 15),
    "9x9-x": Kind("Diagonal", Level.EXTREME, 32, 8),
}


def kind_of(geometry: Geometry) -> Kind:
    return _KINDS[geometry.kind]
