"""The settings and the state of a bulk job on shared storage, and how its input is divided."""

import os
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from pipeline.formats.resumable import OutputPosition
from pipeline.jobs.actions.shared.action import SharedCheckpoint, SharedSettings
from pipeline.jobs.actions.shared.blocks import Cutter
from pipeline.jobs.actions.streaming import InputSettings
from pipeline.kinds import kind_named
from pipeline.model.layout import Layout

MOST_FILES = 10_000  # The job's row lists them, and is read for each batch.
RATE_BYTES = (32 << 10, 512 << 10)  # A batch that is rated has from so many to so many.
BATCH_BYTES_VARIABLE = "SUDOKU_PRESS_BATCH_BYTES"


@dataclass(frozen=True, kw_only=True)
class BulkSettings(SharedSettings, InputSettings):
    # Each input has its place, size and version here. If there are none, the producer copies them.
    files: list[list[Any]]
    batch_bytes: list[int]  # These are the fewest and the most bytes of input in a batch.

    @property
    def given(self) -> Layout | None:
        return kind_named(self.kind).layout if self.kind else None

    def cutter(self) -> Cutter:
        return Cutter(self.given, *self.batch_bytes)


class Position(NamedTuple):
    """A point in the inputs. All that the producer copies in counts as a single input."""

    input: int = 0
    offset: int = 0
    # From the offset on, the input is read in order, and this is the number of one of its blocks.
    block: int | None = None

    @property
    def block_name(self) -> str:
        return f"block-{self.input}-{self.block}"


class Progress(NamedTuple):
    """How far the results have been put in order."""

    position: Position
    lines: int  # The input has so many before the offset.
    parts: int  # The results are in so many numbered files.
    outcomes: dict[str, int]

    def with_part(self) -> Self:
        return self._replace(parts=self.parts + 1)

    @classmethod
    def at(cls, position: Position) -> Self:
        return cls(position, 0, 0, {})

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        return cls(Position(*values[0]), *values[1:])

    @property
    def records(self) -> int:
        return sum(self.outcomes.values())


@dataclass(frozen=True, kw_only=True)
class BulkCheckpoint(SharedCheckpoint):
    planned: Position  # Batches have been made up to here.
    collected: Progress
    delivered: Progress  # The producer has copied the results out up to here.
    blocks: int = 0  # So many blocks of the input at `planned` have been written.
    has_all_blocks: bool = False
    # This is the count and the checksum of all the blocks that the producer has ever copied in.
    copied: list[int] = field(default_factory=lambda: [0, 0])
    output: OutputPosition | None = None
    report: str | None = None  # This is the place of the list of bad records.
    spent: list[str] = field(default_factory=list)  # An import can now remove these results.

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            n: Progress.from_json(values[n]) for n in ("collected", "delivered")
        }
        typed["planned"] = Position(*values["planned"])
        return cls(**values | typed)


class Result(NamedTuple):
    """What came of answering one batch."""

    start: Position
    end: Position
    name: str | None = None  # This is its file in the round's folder. Without one it has stopped.
    records: int = 0
    lines: int = 0  # Only a range of text counts these, and numbers its own from 1.
    outcomes: dict[str, int] | None = None
    has_problems: bool = False
    error: str | None = None  # If it stopped with no error, the input must be read in order.

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        return cls(Position(*values[0]), Position(*values[1]), *values[2:])

    def shift(self, before: Progress) -> int:
        """Says what must be added to its line numbers."""
        return before.lines if self.start.block is None and self.start.offset else 0

    def added_to(self, before: Progress) -> Progress:
        lines = (before.lines if self.start.offset else 0) + self.lines
        outcomes = Counter(before.outcomes) + Counter(self.outcomes)
        return before._replace(position=self.end, lines=lines, outcomes=dict(outcomes))


def batch_bytes(fewest: int, most: int) -> list[int]:
    """The environment can fix the size, for tests and for unusually slow puzzles."""
    fixed = os.environ.get(BATCH_BYTES_VARIABLE, "")
    return [int(fixed)] * 2 if fixed.isdecimal() and int(fixed) else [fewest, most]


def end_of_range(settings: BulkSettings, start: Position, slots: int) -> Position:
    """Batches are large at first and small towards the end, so that the workers finish together."""
    sizes, (fewest, most) = [size for _, size, _ in settings.files], settings.batch_bytes
    left = sum(sizes[start.input :]) - start.offset
    end = start.offset + max(fewest, min(left // (2 * slots), most))
    return Position(start.input, end) if end < sizes[start.input] else Position(start.input + 1)
