"""Gathers everything that is needed to typeset one volume."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date as Date
from datetime import datetime

from pipeline.kinds import CLASSIC, kind_named
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.phrases import Phrases
from pipeline.publishing.sections import Month, Section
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
    def title(self) -> str:
        return self.spec.words.with_quotes(self.spec.title)

    @property
    def label(self) -> str:
        return self.spec.words("volume", number=self.volume) if self.numbered else ""

    @property
    def full_title(self) -> str:
        if not self.numbered:
            return self.title
        return self.spec.words("title-and-volume", title=self.title, volume=self.label)

    @property
    def sections(self) -> list[list[Puzzle]]:
        rest = iter(self.puzzles)
        return [[next(rest) for _ in range(section.count)] for section in self.spec.sections]

    @property
    def dates(self) -> Sequence[Date | None]:
        """Gives each puzzle's date, if the book is dated."""
        return self.spec.days or [None] * len(self.puzzles)

    @property
    def levels(self) -> list[Level]:
        present = {puzzle.level for puzzle in self.puzzles}
        return [level for level in Level if level in present]

    @property
    def level_range(self) -> str:
        """Gives the range of levels in words, such as `Easy to Hard`."""
        words, levels = self.spec.words, self.levels
        first, last = words.level(levels[0]), words.level(levels[-1])
        return first if first == last else words("level-range", first=first, last=last)

    @property
    def tally(self) -> str:
        return self.spec.words.counted("puzzle-count", len(self.puzzles))


def heading_of(words: Phrases, section: Section) -> str:
    if isinstance(section, Month):
        return words.date("date-of-month", section.first_day)
    if section.title:
        return words.with_quotes(section.title)
    levels, kind = words.listing(map(words.level, section.levels)), kind_named(section.kind)
    if kind is CLASSIC:
        return levels or words("puzzles")
    name = words.kind(kind)
    return words("level-and-kind", level=levels, kind=name) if levels else name
