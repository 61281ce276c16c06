"""What a generation batch carries from one stage to the next. Its puzzles travel in columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pipeline.jobs.payloads import decode, encode, grids_from, notes_of
from pipeline.kinds.kind import Find, Kind
from pipeline.model.rows import Row, as_record
from pipeline.stages.check import Proper, Proved
from pipeline.stages.rate import in_columns, rate_proved

Drawn = tuple[int, Row]  # This is a rated puzzle, with the number of the draw that gave it.


class Load(NamedTuple):
    held: Sequence[Drawn]  # These come from earlier rounds, and wait for the batch's turn.
    draws: Sequence[int]  # Each of this round's puzzles has its draw here.
    puzzles: Proved  # Until they are checked, only the first column is filled.

    @classmethod
    def holding(cls, held: Sequence[Drawn], kind: Kind) -> "Load":
        return cls(held, [], Proved(kind.grids([]), [], [], []))

    def as_payload(self) -> bytes:
        """It has a line of JSON, and a line for each column, with a comma before each text."""
        grids = self.puzzles.puzzles
        head = encode({"held": self.held, "draws": self.draws} | notes_of(grids))
        columns = (",".join(["", *texts]).encode() for texts in self.puzzles[1:])
        return b"\n".join([head, grids.data, *columns])


def load_from(payload: bytes, kind: Kind, next_draw: int) -> Load:
    if not payload.startswith(b"{"):
        return _earlier_load(list(map(decode, payload.splitlines())), kind, next_draw)
    first, grids, *columns = payload.split(b"\n")
    head = decode(first)
    texts = (column.decode().split(",")[1:] for column in columns)
    return Load(head["held"], head["draws"], Proved(grids_from(head, grids), *texts))


def _earlier_load(parts: list[Any], kind: Kind, next_draw: int) -> Load:
    """Reads an empty payload, or one of engine version 4 or before, whose minutes are out of date.

    That has the held rows, a record for each puzzle and their draws or, before version 3, only the
    records. A record is a find before the check stage, and a proper puzzle after it.
    """
    held, records, draws = parts if len(parts) == 3 else ([], parts[0] if parts else [], [])
    if held:
        puzzles = [as_record(row) for _, row in held]
        rows = rate_proved(in_columns(kind, puzzles), puzzles[0].symmetry)
        held = [(draw, row) for (draw, _), row in zip(held, rows, strict=True)]
    if records and isinstance(records[0][0], int):
        finds = [Find(*record) for record in records]
        return Load(held, [find.draw for find in finds], Proved(kind.grids(finds), [], [], []))
    proved = in_columns(kind, [Proper(*record) for record in records])
    return Load(held, draws or [next_draw - 1] * len(records), proved)
