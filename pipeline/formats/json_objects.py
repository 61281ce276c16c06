"""Decides which of a JSON object's grids is its puzzle, and which is its solution."""

import re
from typing import Any

from pipeline.formats.arrays import as_text, holds_grid, is_grid, is_list
from pipeline.formats.names import CAGE_NAMES, PUZZLE_NAMES, REGION_NAMES
from pipeline.formats.pairing import keeps_clues
from pipeline.formats.symbols import TO_DOTS
from pipeline.model.grid import BLANK, clue_count

Fields = dict[str, Any]  # The keys are in lower case.

RULE_NAMES = (*CAGE_NAMES, *REGION_NAMES, "zones")
SOLUTION = re.compile("solution|answer|(?<!un)(?<!un_)solved")

_KNOWN_NAMES = {*PUZZLE_NAMES, *RULE_NAMES, "solution", "kind", "techniques"}
# A game may keep the player's progress under these names.
_PROGRESS_NAMES = ("board", "grid", "sudoku")


def is_one_grid(value: Any) -> bool:
    return isinstance(value, str) or (is_list(value) and is_grid(value))


def with_solution(fields: Fields) -> Fields:
    """Names the solution `solution`. Any key that says as much will do, if it holds a grid."""
    if not fields.get("solution"):
        names = (name for name in fields if SOLUTION.search(name) and holds_grid(fields[name]))
        fields = _renamed(fields, next(names, "solution"), "solution")
    if isinstance(inner := fields.get("solution"), dict):
        grids = [value for value in inner.values() if is_one_grid(value) and holds_grid(value)]
        fields = fields | {"solution": grids[0]} if len(grids) == 1 else fields
    return fields


def keys_with_grids(fields: Fields) -> list[str]:
    """Lists them with any that has a puzzle's name first. Rules and the solution are left out."""
    others = (name for name in fields if name not in _KNOWN_NAMES)
    names = [*filter(fields.__contains__, PUZZLE_NAMES), *others]
    found = [name for name in names if holds_grid(fields[name])]
    return [name for name in found if not _is_mask(fields[name])] if len(found) > 1 else found


def as_one_record(fields: Fields, names: list[str]) -> tuple[Fields, list[str]]:
    """Merges the grids that are stages of one puzzle, from its clues to its solution.

    Gives the fields, with any solution that was found, and the names that are left.
    """
    grids = {name: _text(fields[name]) for name in names if is_one_grid(fields[name])}
    if len(grids) < 2 or names[0] not in grids:
        return fields, names
    puzzle, full = names[0], [name for name, grid in grids.items() if BLANK not in grid]
    is_pair = len(grids) == 2 and len(full) == 1 and not fields.get("solution")
    if is_pair:  # It is one even if they disagree, so that the fault is reported.
        (puzzle,) = grids.keys() - full
    elif puzzle in full or puzzle in _PROGRESS_NAMES or puzzle not in PUZZLE_NAMES:
        earlier = (name for name, grid in grids.items() if keeps_clues(grids[names[0]], grid))
        puzzle = min(earlier, key=lambda name: clue_count(grids[name]), default=puzzle)
    later = [name for name, grid in grids.items() if is_pair or keeps_clues(grid, grids[puzzle])]
    if puzzle not in PUZZLE_NAMES and names[0] not in PUZZLE_NAMES and len(later) < len(grids):
        return fields, names
    solved = [name for name in later if name in full and name != puzzle]
    if solved and not fields.get("solution"):
        fields = _renamed(fields, solved[0], "solution")
    return fields, [puzzle, *(name for name in names if name not in (puzzle, *later))]


def as_rows(fields: Fields, names: list[str]) -> list[Fields]:
    """Turns an object of columns into records, if its solutions and rules are such columns too."""
    columns = {key: _column(value) for key, value in fields.items()}
    count = len(columns[names[0]])
    columns = {key: values for key, values in columns.items() if values and len(values) == count}
    needed = [*names, *filter(fields.get, ("solution", *RULE_NAMES))]
    if len(needed) < 2 or not all(key in columns for key in needed):
        return []
    if len(names) > 1 and sum(BLANK in _text(columns[name][0]) for name in names) != 1:
        return []  # These are several lists of puzzles, such as one for each level.
    rows = zip(*columns.values(), strict=True)
    return [{"kind": fields["kind"]} | dict(zip(columns, row, strict=True)) for row in rows]


def is_keyed_list(value: Any) -> bool:
    """pandas writes a column as an object whose keys are the numbers of its rows."""
    return isinstance(value, dict) and all(str(key).isdigit() for key in value)


def _column(value: Any) -> list[Any]:
    if is_keyed_list(value):
        return list(value.values())
    return list(value) if is_list(value) and not is_grid(value) else []


def _renamed(fields: Fields, old: str, new: str) -> Fields:
    if old not in fields:
        return fields
    return {key: value for key, value in fields.items() if key != old} | {new: fields[old]}


def _text(grid: Any) -> str:
    return as_text(grid).translate(TO_DOTS)


def _is_mask(value: Any) -> bool:
    """A game may mark its clues in a second grid of zeros and ones."""
    return is_one_grid(value) and set(text := _text(value)) == {BLANK, "1"} and text.count("1") > 3
