"""Gathers everything that is needed to typeset one volume."""

from dataclasses import dataclass
from datetime import datetime

from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.spec import BookSpec


@dataclass(frozen=True)
class Manuscript:
    spec: BookSpec
    volume: int
    # It is true if the volume's number is printed. A book that began as a single volume has none.
    numbered: bool
    date: datetime  # This is the day its puzzles were reserved, so a rebuild gives the same bytes.
    puzzles: list[Puzzle]  # They are in printed order, section after section.

    @property
    def label(self) -> str:
        return f"Volume {self.volume}" if self.numbered else ""

    @property
    def full_title(self) -> str:
        return ", ".join(filter(None, [self.spec.title, self.label]))

    @property
    def sections(self) -> list[list[Puzzle]]:
        rest = iter(self.puzzles)
        return [[next(rest) for _ in range(section.count)] for section in self.spec.sections]

    @property
    def levels(self) -> str:
        """Returns the range of levels in words, such as `Easy to Hard`."""
        present = [level for level in Level if any(p.level is level for p in self.puzzles)]
        return " to ".join(dict.fromkeys([present[0].capitalize(), present[-1].capitalize()]))

    @property
    def tally(self) -> str:
        return f"{len(self.puzzles):,} puzzle{'s' if len(self.puzzles) > 1 else ''}"
