"""One grid as SVG or PNG, for people who lay out their own pages."""

from collections.abc import Iterator
from functools import cache
from io import BytesIO

from font_source_sans_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont

from pipeline.model.geometry import Geometry, geometry_of, label
from pipeline.model.grid import BLANK
from pipeline.model.records import Puzzle

# Pixels. A 9x9 grid is four inches at 300 to the inch.
_CELL, _THIN, _HEAVY, _DIGIT = 132, 4, 12, 90
_SHADE = "#d9d9d9"
_BASELINE = (_CELL + 0.64 * _DIGIT) / 2


def as_svg(puzzle: Puzzle, solved: bool, numbers: bool = False) -> bytes:
    geometry = geometry_of(puzzle.kind)
    side = _side(geometry)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" '
        f'width="{side / 300:g}in" height="{side / 300:g}in" text-anchor="middle" '
        f'font-family="Source Sans Pro, Helvetica, Arial, sans-serif" font-size="{_DIGIT}">',
        f"<title>Sudoku {puzzle.id}</title>",
        f'<rect width="{side}" height="{side}" fill="white"/>',
        *(
            f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{_SHADE}"/>'
            for x, y in _shaded(geometry)
        ),
        *(f'<rect x="{x}" y="{y}" width="{w}" height="{h}"/>' for x, y, w, h in _bars(geometry)),
        *(
            f'<text x="{x:g}" y="{y:g}" font-weight="{700 if bold else 400}">{symbol}</text>'
            for x, y, symbol, bold in _digits(puzzle, solved, numbers)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts).encode()


def as_png(puzzle: Puzzle, solved: bool, numbers: bool = False) -> bytes:
    geometry, file = geometry_of(puzzle.kind), BytesIO()
    image = Image.new("L", (_side(geometry),) * 2, 255)
    pen = ImageDraw.Draw(image)
    for left, top in _shaded(geometry):
        pen.rectangle((left, top, left + _CELL, top + _CELL), fill=_SHADE)
    for left, top, width, height in _bars(geometry):
        pen.rectangle((left, top, left + width - 1, top + height - 1), fill=0)
    for x, y, symbol, bold in _digits(puzzle, solved, numbers):
        pen.text((x, y), symbol, fill=0, font=_font(bold), anchor="ms")
    image.save(file, "PNG", dpi=(300, 300))
    return file.getvalue()


def _side(geometry: Geometry) -> int:
    return geometry.size * _CELL + _HEAVY


def _shaded(geometry: Geometry) -> Iterator[tuple[int, int]]:
    for row, column in (divmod(cell, geometry.size) for cell in geometry.diagonal_cells):
        yield column * _CELL + _HEAVY // 2, row * _CELL + _HEAVY // 2


def _bars(geometry: Geometry) -> Iterator[tuple[int, int, int, int]]:
    for line in range(geometry.size + 1):
        across, down = (
            _THIN if line % box else _HEAVY for box in (geometry.box_height, geometry.box_width)
        )
        yield 0, line * _CELL + (_HEAVY - across) // 2, _side(geometry), across
        yield line * _CELL + (_HEAVY - down) // 2, 0, down, _side(geometry)


def _digits(
    puzzle: Puzzle, solved: bool, numbers: bool
) -> Iterator[tuple[float, float, str, bool]]:
    size = geometry_of(puzzle.kind).size
    for cell, symbol in enumerate(puzzle.solution if solved else puzzle.puzzle):
        if symbol != BLANK:
            row, column = divmod(cell, size)
            x, y = (column + 0.5) * _CELL, row * _CELL + _BASELINE
            yield (
                x + _HEAVY / 2,
                y + _HEAVY / 2,
                label(symbol, numbers),
                solved and puzzle.puzzle[cell] != BLANK,
            )


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        font_files_ttf["SourceSansProBold" if bold else "SourceSansPro"], _DIGIT
    )
