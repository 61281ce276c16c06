"""Reads the game ids of Simon Tatham's Solo: a box shape, a colon, the cells and any walls."""

import re
from collections.abc import Iterator
from itertools import product

from pipeline.formats.box_shapes import turned
from pipeline.formats.cells import read_puzzle
from pipeline.formats.entries import Finding, Unreadable
from pipeline.formats.rules import Refused, with_regions
from pipeline.formats.sizes import as_symbol
from pipeline.kinds import CLASSIC, DIAGONAL, FOUR, SIX, SIX_TALL, SIXTEEN, TWELVE
from pipeline.model.grid import BLANK
from pipeline.model.layout import Layout
from pipeline.model.regions import CELLS, SIDE

_GAME_ID = re.compile(r"\b((?:[2-9]x[2-9]|\d\d?j)[jxk]{0,3}):([0-9a-z_]+)(?:,([a-z_]+))?")

_JIGSAW = "9j"
_KINDS = {
    f"{kind.box_height}x{kind.box_width}{'x' * (kind is DIAGONAL)}": kind
    for kind in (CLASSIC, FOUR, SIX, SIX_TALL, TWELVE, SIXTEEN, DIAGONAL)
}
# Walls are listed between neighbours in each row, and then between those in each column.
_PAIRS = list(product(range(SIDE), range(SIDE - 1)))
_EDGES = [(row * SIDE + at, row * SIDE + at + 1) for row, at in _PAIRS] + [
    (at * SIDE + column, (at + 1) * SIDE + column) for column, at in _PAIRS
]


def solo_id_in(line: str) -> re.Match[str] | None:
    return _GAME_ID.search(line) if ":" in line else None


def read_solo(found: re.Match[str], line: int, given: Layout | None) -> Iterator[Finding]:
    """Reads a game id. A letter stands for a run of blanks, and an underscore separates clues."""
    shape, cells, walls = found.groups()
    try:
        if shape == _JIGSAW:
            layout = with_regions(given, _regions(walls or ""))
        elif shape in _KINDS:
            stated = _KINDS[shape].layout
            layout = given if given and given != turned(stated) else stated
        else:
            raise Refused(f"Solo's {shape} is not a known kind")
    except Refused as cause:
        return iter([Unreadable(line, str(cause))])
    text = "".join(
        BLANK * _run(word) if word.isalpha() else as_symbol(word)
        for word in re.findall("[a-z]|[0-9]+" if layout.size > 9 else "[a-z0-9]", cells)
    )
    return read_puzzle(text, line, layout)


def _run(letter: str) -> int:
    return ord(letter) - ord("a") + 1


def _regions(walls: str) -> list[int]:
    """A letter is a run of open edges and a wall, and `_` is a wall. One more wall ends the list.

    Solo writes `z` for 25 open edges with no wall after them.
    """
    runs = {"_": "|", "z": " " * 25}
    edges = "".join(runs.get(each) or " " * _run(each) + "|" for each in walls[: 2 * len(_EDGES)])
    if len(edges) != len(_EDGES) + 1:
        raise Refused(
            f"expected Solo's walls for {len(_EDGES)} edges, found {max(len(edges), 1) - 1}"
        )
    firsts = list(range(CELLS))  # Each cell is labelled with the first of its region.
    for (one, other), edge in zip(_EDGES, edges, strict=False):
        if edge == " ":
            kept, dropped = sorted((firsts[one], firsts[other]))
            firsts = [kept if first == dropped else first for first in firsts]
    numbers = {first: number for number, first in enumerate(sorted(set(firsts)), 1)}
    return [numbers[first] for first in firsts]
