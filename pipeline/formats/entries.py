"""What readers find in a file, and the chunks in which it travels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.model.grid import Grids


class Run(NamedTuple):
    """One or more puzzles, with the line on which each starts."""

    grids: Grids
    lines: Sequence[int]
    solution: str = ""  # if one was supplied with a lone puzzle


class Unreadable(NamedTuple):
    """A record that holds no puzzle. It keeps its place in the output."""

    line: int
    cause: str


class Remark(NamedTuple):
    """Something that a reader skipped or repaired, which the user should know."""

    line: int
    text: str


class Part(NamedTuple):
    """What follows comes from this part of the file, such as a sheet."""

    source: str


Finding = Run | Unreadable | Remark | Part


@dataclass
class Chunk:
    """Consecutive records of one source. `grids` holds the readable ones."""

    source: str
    grids: Grids
    lines: list[int] = field(default_factory=list)  # of every record
    causes: dict[int, str] = field(default_factory=dict)  # by position among the records
    solutions: dict[int, str] = field(default_factory=dict)  # those supplied, likewise
    remarks: list[Remark] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def problems(self) -> list[str]:
        """What the user should be told, with file and line."""
        causes = [(self.lines[place], cause) for place, cause in self.causes.items()]
        return [f"{self.source}:{line}: {text}" for line, text in sorted([*self.remarks, *causes])]
