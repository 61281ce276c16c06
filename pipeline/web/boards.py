"""Draws a grid for the desk as SVG, bare or as a scene. `static/board.css` has its colours."""

import cmath
from collections.abc import Iterator

from markupsafe import Markup, escape

from pipeline.figures.cages import SUM_INSET, as_svg_paths, dashed_lines, sum_depth
from pipeline.figures.elements import Box
from pipeline.figures.figure import Figure, Weight, figure_of
from pipeline.model.layout import SYMBOLS, Layout, Role
from pipeline.model.steps import Candidate
from pipeline.web.scenes import Arrow, Scene

_CELL = 60
_SUM = 13  # This is the size of a cage's sum.
# Candidates fill this part of a cell. In a killer they keep inside the dashes and below the sum.
_MARKS, _CAGED_MARKS = Box(3, 3, 54, 54), Box(9, 15, 42, 36.6)
_RING = 0.58  # This is the radius of the circle round a candidate, in ems.
_HEAD = 7  # This is the length of an arrow's head.


def board_svg(layout: Layout, puzzle: str, about: str, scene: Scene | None = None) -> Markup:
    scene = scene or Scene()
    filled = "".join(scene.placed.get(cell, clue) for cell, clue in enumerate(puzzle))
    figure = figure_of(layout, puzzle, filled)
    width, height = figure.width * _CELL, figure.height * _CELL
    tints = dict.fromkeys(figure.shaded, "shaded")
    tints |= {layout.positions[cell]: tint for cell, tint in scene.tints.items()}
    parts = [
        f'<svg class="board{" caged" * bool(figure.cages)}" width="{width + 6}" '
        f'viewBox="-3 -3 {width + 6} {height + 6}" role="img" aria-label="{escape(about)}">'
        f'<rect class="paper" width="{width}" height="{height}"/>'
    ]
    for (row, column), tint in tints.items():
        x, y = column * _CELL, row * _CELL
        parts.append(f'<rect class="{tint}" x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"/>')
    parts += [*_lines(figure), *_cages(layout, figure, scene)]
    for row, column, text, is_clue in figure.digits:
        x, y, style = column * _CELL + 30, row * _CELL + 43, "clue" if is_clue else "found"
        parts.append(f'<text class="{style}" x="{x}" y="{y}">{escape(text)}</text>')
    if layout.regions and scene.candidates:
        parts += _region_numbers(layout, filled)
    parts += [_arrow(layout, arrow) for arrow in scene.arrows]
    return Markup("".join([*parts, *_candidates(layout, scene), "</svg>"]))


def _lines(figure: Figure) -> Iterator[str]:
    for style in ("thin", "heavy"):
        path = "".join(
            f"M{x1 * _CELL} {y1 * _CELL}L{x2 * _CELL} {y2 * _CELL}"
            for x1, y1, x2, y2, weight in figure.lines
            if (weight is Weight.THIN) == (style == "thin")
        )
        yield f'<path class="{style}" d="{path}"/>'


def _cages(layout: Layout, figure: Figure, scene: Scene) -> Iterator[str]:
    involved = (cage for cage in layout.cages or () if scene.caged.intersection(cage.cells))
    corners = {layout.positions[cage.cells[0]] for cage in involved}
    for style in ("cages", "cages involved"):
        some = [each for each in figure.cages if (each.corner in corners) == (style != "cages")]
        if some:
            yield f'<g class="{style}">{as_svg_paths(dashed_lines(some, _SUM, _CELL))}</g>'
    for outline in figure.cages:
        top, left = (line * _CELL for line in outline.corner)
        x, y = left + SUM_INSET * _CELL, top + sum_depth(_SUM, _CELL)
        yield f'<text class="sum" x="{x:g}" y="{y:g}" font-size="{_SUM}">{outline.label}</text>'


def _region_numbers(layout: Layout, filled: str) -> Iterator[str]:
    """A number stands in a filled cell if its region has one, since candidates leave no room."""
    for region in (unit for unit in layout.units if unit.role is Role.BOX):
        cell = next((cell for cell in region.cells if filled[cell] in SYMBOLS), region.cells[0])
        top, left = (line * _CELL for line in layout.positions[cell])
        yield (
            f'<rect class="region" x="{left + 2}" y="{top + 2}" width="14" height="15"/>'
            f'<text class="region" x="{left + 9}" y="{top + 14}">{region.number}</text>'
        )


def _size_of_marks(layout: Layout) -> float:
    return 12 if layout.cages else min(16, 52 / layout.box_width)


def _centre_of(layout: Layout, candidate: Candidate) -> complex:
    room = _CAGED_MARKS if layout.cages else _MARKS
    top, left = (line * _CELL for line in layout.positions[candidate.cell])
    row, column = divmod(candidate.digit - 1, layout.box_width)
    x = left + room.x + (column + 0.5) * room.width / layout.box_width
    return complex(x, top + room.y + (row + 0.5) * room.height / layout.box_height)


def _candidates(layout: Layout, scene: Scene) -> Iterator[str]:
    size = _size_of_marks(layout)
    for candidate in (Candidate(c, d) for c, digits in scene.candidates.items() for d in digits):
        centre, style = _centre_of(layout, candidate), scene.marks.get(candidate, "")
        x, y = centre.real, centre.imag
        if candidate in scene.supposed:
            yield f'<circle class="supposed" cx="{x:g}" cy="{y:g}" r="{_RING * size + 3:g}"/>'
        if style:
            yield f'<circle class="{style}" cx="{x:g}" cy="{y:g}" r="{_RING * size:g}"/>'
        yield (
            f'<text class="candidate {style}" x="{x:g}" y="{y + size / 3:.1f}" '
            f'font-size="{size:.1f}">{SYMBOLS[candidate.digit - 1]}</text>'
        )
        if style == "removed":
            stroke = f"M{x - size / 2:g} {y + size / 2:g}l{size:g} {-size:g}"
            yield f'<path class="strike" d="{stroke}"/>'


def _arrow(layout: Layout, arrow: Arrow) -> str:
    """It bends, so that it passes beside the candidates that lie in line with its ends."""
    start, end = (_centre_of(layout, candidate) for candidate in arrow[:2])
    along = (end - start) / abs(end - start)
    bend = (start + end) / 2 + 1j * along * (
        24 if abs(end - start) < 30 else 14 + abs(end - start) / 16
    )
    radius = _RING * _size_of_marks(layout)
    start, end = (at + radius * (bend - at) / abs(bend - at) for at in (start, end))
    back = _HEAD * (bend - end) / abs(bend - end)
    barbs = (end + back * cmath.rect(1, turn) for turn in (-0.45, 0.45))
    head = "M" + "L".join(map(_point, (end, *barbs))) + "Z"
    shaft = f"M{_point(start)}Q{_point(bend)} {_point(end + back / 2)}"
    style = "then-holds" if arrow.holds else "then-fails"
    return f'<g class="arrow {style}"><path class="shaft" d="{shaft}"/><path d="{head}"/></g>'


def _point(at: complex) -> str:
    return f"{at.real:.1f} {at.imag:.1f}"
