"""Defines what the readers find in a file, and the chunks in which records are passed on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.formats.labels import Label
from pipeline.model.grid import Grids


class Run(NamedTuple):
    """One or more puzzles, with the line on which each starts."""

    grids: Grids
    lines: Sequence[int]
    solutions: str = ""  # If the puzzles came with their solutions, these are back to back.


class Unreadable(NamedTuple):
    """A record that holds no puzzle. It keeps its place in the output."""

    line: int
    cause: str


class Remark(NamedTuple):
    """Something that a reader skipped or repaired, which the user should know."""

    line: int
    text: str


class Part(NamedTuple):
    """The start of a new part of a file, such as a sheet. The findings that follow are from it."""

    source: str


class Labels(NamedTuple):
    """The labels of the records that follow, in order."""

    labels: Sequence[Label]


Finding = Run | Unreadable | Remark | Part | Labels


@dataclass
class Chunk:
    """Consecutive records of one source. `grids` holds the readable ones."""

    source: str
    grids: Grids
    lines: list[int] | range = field(default_factory=list)  # Every record has its line here.
    # This says why a record is unreadable, by its position in the chunk.
    causes: dict[int, str] = field(default_factory=dict)
    # This holds the solutions that the file supplied, also by position.
    solutions: dict[int, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    labels: dict[int, Label] = field(default_factory=dict)  # These too are by position.

    def __len__(self) -> int:
        return len(self.lines)

    def add_lines(self, more: Sequence[int]) -> None:
        """Lines that follow one another stay a range, since a large file has millions."""
        lines = self.lines
        if isinstance(more, range) and more.step == 1 and not lines:
            self.lines = more
        elif isinstance(lines, range) and more == range(lines.stop, lines.stop + len(more)):
            self.lines = range(lines.start, lines.stop + len(more))
        else:
            self.lines = lines if isinstance(lines, list) else list(lines)
            self.lines += more

    def problems(self) -> list[str]:
        """Returns the remarks and errors to show the user, each with its file and line."""
        return [f"{self.source}:{line}: {text}" for line, text in self.problems_by_line()]

    def problems_by_line(self) -> list[tuple[int, str]]:
        causes = [(self.lines[place], cause) for place, cause in self.causes.items()]
        return sorted([*self.remarks, *causes], key=lambda problem: problem[0])
