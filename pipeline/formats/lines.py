"""Reads one puzzle from each line, which may also have a number, hash, URL or notes."""

import re
from collections.abc import Iterator
from itertools import chain

from pipeline.engine import kernel
from pipeline.formats.cells import cut_grids, words_of
from pipeline.formats.entries import Finding, Remark, Run, Unreadable
from pipeline.formats.fields import is_proper, read_puzzle, without_entries
from pipeline.formats.fpuzzles import link_in, read_link
from pipeline.formats.killer_lines import as_killer_line, killer_in
from pipeline.formats.markup import without_markup
from pipeline.formats.rules import NO_REGIONS, Refused, looks_like_regions, with_regions
from pipeline.formats.sizes import BY_CELL_COUNT, size_near
from pipeline.formats.solo import read_solo, solo_id_in
from pipeline.formats.symbols import BLANKS, RARE_BLANKS, is_cell, plain_cell
from pipeline.kinds import SAMURAI
from pipeline.kinds.kind import HasPuzzle
from pipeline.model.cages import Cages, unpacked
from pipeline.model.grid import BLANK, Grids
from pipeline.model.layout import SYMBOLS, Layout
from pipeline.model.regions import CELLS

_DATE = re.compile(
    r"(?<![\w.-])(?:[12][0-9]{3}-[01][0-9]-[0-3][0-9]|[0-3][0-9][-.][01][0-9][-.][12][0-9]{3})"
    r"(?:[ T][0-9]{2}:[0-9:.]+)?(?![\w.-])"
)

_LONGEST_ROW = SAMURAI.layout.width
_TO_DOTS = bytes.maketrans(BLANKS.encode(), b"." * len(BLANKS))
_ZEROS_TO_DOTS = bytes.maketrans(b"0", b".")
_FIELD = re.compile(r"""[^\s,;:=|"'`&\[\](){}<>\\]+""")
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]+[eE]\+[0-9]{2}")
_DAMAGED = re.compile(r"[0-9][.,]?[0-9]*[eE]\+[1-9][0-9]{1,2}")
_BLANKS = f"…{RARE_BLANKS}{BLANKS}"  # This ends in a dash, so it must end a character class.
_PUZZLE_LIKE = re.compile(
    rf"""
    [1-9{_BLANKS}]{{20}}
    | [0-9.+]{{60}}                             # It is from HoDoKu.
    | [0-9][eE]\+[1-9][0-9]                     # A spreadsheet rounded it.
    | [1-9A-Pa-p{_BLANKS}]{{100}}               # It is large.
    | ^[0-4._*x-]{{14,18}}$                     # It is a 4x4.
    | ^(?=(?:[^1-9]*+[1-9]){{17}})[^\W_]{{81}}$  # Its blanks are some other letter.
    """,
    re.VERBOSE,
)
_COLUMN_NAME = re.compile(r"[a-z][a-z_]{0,9}[0-9]{1,3}|[Rr][0-9][Cc][0-9]|[A-Z][1-9][0-9]?")
_LABEL = re.compile(r"\s*[^\W\d_]{2}[\w -]{0,60}:")
_FEWEST_AFTER_LABEL = 34
_WORD = re.compile(r"[^\W\d_]{2}")
_LIST_OF_STRINGS = re.compile(r"""[\[{(]\s*["'][^"']{16,}["']\s*,\s*["']""")
# It has spaces for blanks, and an editor took away those at its end.
_CUT_SHORT = re.compile(r"(?=.*  )(?=(?: *[1-9]){17})[1-9 ]{60,80}\n?")


def as_line(record: HasPuzzle) -> str:
    """Writes a puzzle as one line, with its regions or cages if it has any."""
    return _line(record.puzzle, record.regions, record.cages)


def line_of(layout: Layout, grid: str) -> str:
    return _line(grid, layout.regions, layout.packed_cages)


def _line(clues: str, regions: str | None, cages: Cages | None) -> str:
    if not cages:
        return clues + (regions or "")
    listed = unpacked(cages) if isinstance(cages, str) else cages
    return as_killer_line(clues, ((cage.sum, cage.cells) for cage in listed))


def read_plain(block: str, given: Layout | None) -> Grids | None:
    """Reads a block of bare puzzles without a loop over its lines. Returns None for any other."""
    layout = given or BY_CELL_COUNT.get(block.find("\n"))
    if layout is None or layout.lacks_regions or layout.lacks_cages:
        return None
    width, data = layout.cell_count + 1, block.encode(errors="replace")
    breaks = b"\n" * (len(data) // width)
    if len(data) % width or data[width - 1 :: width] != breaks:
        return None
    cells = data.replace(b"\n", b"")
    if len(cells) + len(breaks) != len(data):
        return None
    if layout.cell_count == CELLS:  # Most large files are of this size, and have dots or zeros.
        dotted = cells if b"." in cells else cells.translate(_ZEROS_TO_DOTS)
        if kernel.are_classic_grids(dotted):
            return Grids(layout, dotted)
    if others := cells.translate(None, b"." + layout.symbols.encode()):
        if others.translate(None, BLANKS.encode()):
            return None
        # In a large grid, or beside another blank, 0 may be a digit.
        is_only_blank = b"." not in cells and not others.translate(None, b"0")
        if b"0" in others and (layout.size > 9 or not is_only_blank):
            return None
        cells = cells.translate(_TO_DOTS)
    return Grids(layout, cells)


def is_coded(line: str) -> bool:
    """Tells whether a line has a puzzle in some program's own notation."""
    return bool(solo_id_in(line) or link_in(line) or killer_in(line))


def holds_puzzle(line: str) -> bool:
    """Returns True if the line looks like a whole puzzle, even a mistyped one."""
    # A statistic or the header of a mail may have a long number after its label.
    fields, fewest = _FIELD.findall(line), _FEWEST_AFTER_LABEL if _LABEL.match(line) else 0
    grids = (field for field in fields if len(field) >= fewest or len(field) in BY_CELL_COUNT)
    if any(map(_is_puzzle_like, grids)) or is_coded(line):
        return True
    are_names = 2 * sum(map(bool, map(_COLUMN_NAME.fullmatch, fields))) > len(fields)
    cells = _set_apart(_DATE.sub("", line)) if len(fields) > 3 and not are_names else ""
    return len(cells) >= fewest and _is_puzzle_like(cells)


def _is_puzzle_like(field: str) -> bool:
    """Without a digit, it is a ruled line unless it is exactly as long as a grid."""
    return bool(_PUZZLE_LIKE.search(field)) and (
        len(field) in BY_CELL_COUNT or bool(field.strip(f"+{_BLANKS}")) or "0" in field
    )


def read_line(line: str, number: int, given: Layout | None) -> Iterator[Finding]:
    """Yields at least one record. Only a list in source code gives several."""
    if killer_in(line):
        return read_puzzle(line, number, given)
    if solo := solo_id_in(line):
        return read_solo(solo, number, given)
    if link := link_in(line):
        return read_link(link, number, given)
    if _CUT_SHORT.fullmatch(line):
        padded = line.rstrip("\n").ljust(CELLS).replace(" ", BLANK)
        return _repaired(line, padded, "put back the spaces at the end of the line", number, given)
    line = without_entries(line)
    fields = _DECIMAL_COMMA.findall(line) or _FIELD.findall(line) or [""]
    try:
        if len(fields) > 1 and (regions := next(filter(looks_like_regions, fields), None)):
            given = with_regions(given, regions.upper())
            fields.remove(regions)
            line = line.replace(regions, "")
        elif "shape=" in line:  # sudokuwiki has a list of regions, which this names by a number.
            raise Refused(NO_REGIONS)
    except Refused as cause:
        return iter([Unreadable(number, str(cause))])
    return _read_fields(line, fields, number, given)


def _read_fields(
    line: str, fields: list[str], number: int, given: Layout | None
) -> Iterator[Finding]:
    """Finds the puzzle among the fields of a line, or else in all of them together."""
    longest = max(fields, key=len)
    if len(fields) > 3 and (is_cell(plain_cell(longest)) or len(longest) <= _LONGEST_ROW):
        cells = _set_apart(line)
        is_small_puzzle = len(longest) == len(SYMBOLS) and len(cells) < CELLS  # It has notes.
        if not is_small_puzzle and not _DAMAGED.search(line):
            return _read_back_to_back(cells, number, given)
    size = (given or size_near(longest)).cell_count
    # A damaged puzzle is still picked first, so the solution after it is not read as the puzzle.
    puzzle, *rest = [
        field
        for field in fields
        if (len(field) > size // 3 and _PUZZLE_LIKE.search(field)) or _DAMAGED.fullmatch(field)
    ] or ["".join(fields) if len(longest) <= 9 else longest]
    if rest and _LIST_OF_STRINGS.search(line):
        return chain.from_iterable(read_puzzle(one, number, given) for one in (puzzle, *rest))
    if len(puzzle) == 2 * size and not looks_like_regions(puzzle[size:]):
        puzzle, rest = puzzle[:size], [puzzle[size:]]
    if len(puzzle) == size + 1 and puzzle[-1] in ".?!" and _ends_sentence(line, puzzle):
        remark = f"took the last {puzzle[-1]!r} for the end of the sentence"
        return _repaired(puzzle, puzzle[:-1], remark, number, given)
    return read_puzzle(puzzle, number, given, rest[0] if rest else "")


def _ends_sentence(line: str, field: str) -> bool:
    before, _, after = line.partition(field)
    return bool(_WORD.search(before)) and not after[:1].strip()


def _set_apart(line: str) -> str:
    """Gives the cells of a line whose rows or cells are set apart, without any words round them."""
    line = without_markup(line)
    head, _, rest = line.partition(":")
    if _WORD.search(head) and len(head) < len(rest):
        line = rest
    words = words_of(line)
    kept = [word for word in words if is_cell(plain_cell(word)) or not _is_prose(word)]
    return cut_grids(line if len(kept) == len(words) else " ".join(kept))


def _is_prose(word: str) -> bool:
    return word.isalpha() and len(word) < 12 and bool(word.strip("xX")) and not word.isupper()


def _read_back_to_back(cells: str, number: int, given: Layout | None) -> Iterator[Finding]:
    """Reads one grid, or a grid and its solution or its regions, or a list of grids."""
    size = given.cell_count if given else CELLS
    # So many cells may also be a samurai's five grids, or nine marks for each cell.
    if len(cells) % size or len(cells) // size in (1, 9) or (not given and len(cells) == 5 * size):
        return read_puzzle(cells, number, given)
    grids = [cells[at : at + size] for at in range(0, len(cells), size)]
    if len(grids) == 2 and looks_like_regions(grids[1]):
        return read_puzzle(cells, number, given)
    if len(grids) == 2 and any(set(grid).isdisjoint(BLANKS) for grid in grids):
        return read_puzzle(grids[0], number, given, grids[1])
    return chain.from_iterable(read_puzzle(grid, number, given) for grid in grids)


def _repaired(
    text: str, repaired: str, remark: str, number: int, given: Layout | None
) -> Iterator[Finding]:
    match list(read_puzzle(repaired, number, given)):
        case [Run() as run] if is_proper(run.grids):
            return iter([Remark(number, remark), run])
    return read_puzzle(text, number, given)
