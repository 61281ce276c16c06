"""Draws *pieces*: single small pages, which others place on pages of their own."""

from datetime import UTC, datetime
from io import BytesIO
from typing import NamedTuple

import pypdfium2

from pipeline.figures.elements import INCH, Box, Page
from pipeline.kinds import layout_of
from pipeline.model.records import Puzzle
from pipeline.publishing.pages.grids import answer_grid, puzzle_grid
from pipeline.publishing.pdf import Sheet, draw, written
from pipeline.publishing.typography import Typography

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
    box = Box(0, 0, side, side)
    if solved:
        elements = answer_grid(fonts, box, puzzle, numbers)
    else:
        elements = puzzle_grid(fonts, box, puzzle, numbers)
    return Piece(side, side, Page(list(elements)))


def as_pdf(piece: Piece, fonts: Typography, title: str, author: str = "") -> bytes:
    sheet = Sheet(piece.width, piece.height)
    return written(draw([piece.page], sheet, fonts, title, author, _MADE))


def as_png(pdf: bytes) -> bytes:
    file = BytesIO()
    with pypdfium2.PdfDocument(pdf) as document:
        image = document[0].render(scale=_DOTS_PER_INCH / INCH, grayscale=True).to_pil()
        image.save(file, "PNG", dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH), compress_level=3)
    return file.getvalue()


def single_puzzle(fonts: Typography, puzzle: Puzzle, *, solved: bool, numbers: bool) -> bytes:
    """Gives the PDF of a puzzle's bare grid."""
    piece = bare_grid(
        fonts, puzzle, _CELL * layout_of(puzzle).width, solved=solved, numbers=numbers
    )
    return as_pdf(piece, fonts, f"Sudoku {puzzle.id}")
