"""Draws *pieces*: single small pages, which others place on pages of their own."""

import copy
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from fontTools import subset
from fontTools.ttLib import TTFont

from pipeline.figures.elements import INCH, Box, Face, Page, Text
from pipeline.figures.figure import figure_of
from pipeline.kinds import layout_of
from pipeline.model.layout import SYMBOLS
from pipeline.model.records import Puzzle
from pipeline.publishing.pages.grids import grid
from pipeline.publishing.pdf import Sheet, draw
from pipeline.publishing.spec import Spec
from pipeline.publishing.typography import Typography, as_drawn

_DOTS_PER_INCH = 300
_CELL = 32  # This is in points, so that a 9×9 grid is four inches wide.
# Every piece has this date, so that the same piece always has the same bytes.
_MADE = datetime(2000, 1, 1, tzinfo=UTC)


class Piece(NamedTuple):
    width: float
    height: float
    page: Page


def bare_grid(
    fonts: Typography, puzzle: Puzzle, side: float, *, solved: bool, numbers: bool
) -> Piece:
    filled = puzzle.solution if solved else None
    figure = figure_of(layout_of(puzzle), puzzle.puzzle, filled, numbers=numbers)
    return Piece(
        side, side, Page(list(grid(fonts, Box(0, 0, side, side), figure, bold_clues=solved)))
    )


def as_pdf(piece: Piece, fonts: Typography, title: str, author: str = "") -> bytes:
    return draw([piece.page], Sheet(piece.width, piece.height), fonts, title, author, _MADE)


def as_png(pdf: bytes) -> bytes:
    file = BytesIO()
    with pypdfium2.PdfDocument(pdf) as document:
        image = document[0].render(scale=_DOTS_PER_INCH / INCH, grayscale=True).to_pil()
        image.save(file, "PNG", dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH), compress_level=3)
    return file.getvalue()


@contextmanager
def cut_down(fonts: Typography, pieces: Iterable[Piece]) -> Iterator[Typography]:
    """Gives the fonts with only the glyphs of some pieces, since each PDF loads them afresh."""
    used = defaultdict[Path, set[str]](set)
    for piece in pieces:
        for element in piece.page.elements:
            if isinstance(element, Text):
                used[fonts.files[element.face]].update(as_drawn(element.text))
    with tempfile.TemporaryDirectory() as folder:
        copies = {file: Path(folder, f"{n}.ttf") for n, file in enumerate(used)}
        for file, characters in used.items():
            options = subset.Options(layout_features=[], hinting=False, notdef_outline=True)
            options.recommended_glyphs = True  # fpdf2 embeds the first four, so they must not vary.
            options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "vhea", "vmtx"]
            with TTFont(
                file, fontNumber=0, lazy=True, recalcBBoxes=False, recalcTimestamp=False
            ) as font:
                cutter = subset.Subsetter(options)
                cutter.populate(text="".join(characters))
                cutter.subset(font)
                font.save(copies[file])
        smaller = copy.copy(fonts)
        smaller.files = {face: copies.get(file, file) for face, file in fonts.files.items()}
        yield smaller


@contextmanager
def drawing_single_puzzles(*, solved: bool, numbers: bool) -> Iterator[Callable[[Puzzle], bytes]]:
    """Gives a function that makes the PDF of a puzzle's bare grid."""
    faces: list[Face] = ["digit", "given"]
    sample = Page([Text(0, 0, f"0{SYMBOLS}", 1, face) for face in faces])
    with cut_down(Typography(Spec()), [Piece(0, 0, sample)]) as fonts:

        def pdf_of(puzzle: Puzzle) -> bytes:
            side = _CELL * layout_of(puzzle).width
            piece = bare_grid(fonts, puzzle, side, solved=solved, numbers=numbers)
            return as_pdf(piece, fonts, f"Sudoku {puzzle.id}")

        yield pdf_of
