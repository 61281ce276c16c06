"""A row is a stored puzzle as plain values, in the order of the fields of `Puzzle`.

The store keeps rows and exports are written from them, because a record for each would double the
time of an export.
"""

import json
from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from pipeline.errors import Damaged
from pipeline.model.cages import as_json, cage_from
from pipeline.model.levels import Level
from pipeline.model.printed import PrintedPuzzle
from pipeline.model.records import Puzzle

Row = Sequence[Any]
Rows = Sequence[Row]

COLUMNS = [field.name for field in fields(Puzzle)]

_PRINTED_COLUMNS = [field.name for field in fields(PrintedPuzzle)]
_VALUES = attrgetter(*COLUMNS)
_LEVEL, _TECHNIQUE, _TECHNIQUES, _CAGES = map(
    COLUMNS.index, ("level", "technique", "techniques", "cages")
)


def as_row(puzzle: Puzzle) -> list[Any]:
    """The techniques are joined by spaces, and the cages are JSON."""
    row = list(_VALUES(puzzle))
    row[_LEVEL] = str(puzzle.level)
    row[_TECHNIQUE] = puzzle.technique and str(puzzle.technique)
    row[_TECHNIQUES] = " ".join(puzzle.techniques)
    if puzzle.cages is not None:
        row[_CAGES] = as_json(puzzle.cages)
    return row


def as_record(row: Row) -> Puzzle:
    """A row of a book goes on with the puzzle's place, and gives a `PrintedPuzzle`."""
    values = dict(zip(_PRINTED_COLUMNS, row, strict=False))
    try:
        values["level"] = Level(values["level"])
        values["techniques"] = tuple(str.split(values["techniques"]))
        if values["cages"] is not None:
            values["cages"] = tuple(map(cage_from, json.loads(values["cages"])))
    except (ValueError, TypeError, AttributeError):
        raise Damaged(f"puzzle {values['id']!r}") from None
    values["lower_bound"] = bool(values["lower_bound"])  # SQLite gives a number.
    return Puzzle(**values) if len(row) == len(COLUMNS) else PrintedPuzzle(**values)
