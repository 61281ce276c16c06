"""Reads and writes OpenSudoku's XML."""

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from pipeline.formats.cells import read_puzzle
from pipeline.formats.entries import Finding, Unreadable
from pipeline.model.layout import Layout

DEEPEST = 20
LONGEST_TAG = 8 << 20

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<opensudoku>\n  <name>Sudoku Press</name>\n'
TAIL = "</opensudoku>\n"


def as_game(puzzle: str) -> str:
    return f'  <game data="{puzzle.replace(".", "0")}" />\n'


def read_xml(blocks: Iterable[str], given: Layout | None) -> Iterator[Finding]:
    """Reads each `game` element. A document type is refused, so no entity can be expanded."""
    parser, depth = expat.ParserCreate(), 0
    found: list[Finding] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > DEEPEST:
            raise ValueError(f"nested more than {DEEPEST} deep")
        if name.lower() == "game":
            data = {key.lower(): value for key, value in attributes.items()}.get("data", "")
            found.extend(read_puzzle(data, parser.CurrentLineNumber, given))

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse(*_: object) -> None:
        raise ValueError("a document type declaration is not allowed")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = refuse
    try:
        fed = 0
        for index, block in enumerate(blocks):
            parser.Parse(text := block if index else block.lstrip())
            if (fed := fed + len(text.encode())) - parser.CurrentByteIndex > LONGEST_TAG:
                raise ValueError(f"a tag or a comment may have {LONGEST_TAG:,} bytes")
            yield from found
            found.clear()
        parser.Parse("", True)
    except (expat.ExpatError, ValueError) as error:
        yield from found
        yield Unreadable(parser.CurrentLineNumber, f"the XML cannot be read from here: {error}")
