"""Reads the game ids of Simon Tatham's Solo, which give a box shape, a colon and the cells."""

import re
from collections.abc import Iterator

from pipeline.formats.cells import read_puzzle
from pipeline.formats.entries import Finding, Unreadable
from pipeline.formats.sizes import as_symbol
from pipeline.kinds import KINDS
from pipeline.model.grid import BLANK
from pipeline.model.layout import Layout

SOLO_ID = re.compile(r"\b([2-9])x([2-9])(x?):([0-9a-z_]+)")


def read_solo(found: re.Match[str], line: int, given: Layout | None) -> Iterator[Finding]:
    """Reads a game id. A letter stands for a run of blanks, and an underscore separates clues."""
    height, width, diagonals, cells = found.groups()
    size = int(height) * int(width)
    kind = KINDS.get(f"{size}x{size}{'-x' if diagonals else ''}")
    if kind is None or kind.box_height != int(height):
        return iter([Unreadable(line, f"Solo's {height}x{width}{diagonals} is not a known kind")])
    text = "".join(
        BLANK * (ord(word) - ord("a") + 1) if word.isalpha() else as_symbol(word)
        for word in re.findall("[a-z]|[0-9]+" if size > 9 else "[a-z0-9]", cells)
    )
    return read_puzzle(text, line, given or kind.layout)
