"""A grid as SVG: bare, or at one step of its solution with candidates and highlights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup, escape

from pipeline.model.geometry import Geometry, geometry_of
from pipeline.model.grid import BLANK
from pipeline.model.records import Deduction, Mark

_CELL = 60


@dataclass
class Position:
    """What is drawn besides the clues. The strings are classes of `desk.css`."""

    placed: dict[int, str] = field(default_factory=dict)
    candidates: dict[int, set[str]] = field(default_factory=dict)
    cells: dict[int, str] = field(default_factory=dict)
    marks: dict[tuple[int, str], str] = field(default_factory=dict)


def position_at(kind: str, puzzle: str, steps: Sequence[Deduction], number: int) -> Position:
    """As the step of that number finds the grid. Past the last, as they all leave it."""
    geometry, position = geometry_of(kind), Position()
    cell_named = {geometry.cell_name(cell): cell for cell in geometry.cells}
    position.candidates = {
        cell: set(geometry.symbols) - {puzzle[peer] for peer in geometry.peers[cell]}
        for cell in geometry.cells
        if puzzle[cell] == BLANK
    }
    for step in steps[: number - 1]:
        for mark in step.removals:
            position.candidates[cell_named[mark.cell]].discard(mark.digit)
        if step.placement:
            cell = cell_named[step.placement.cell]
            position.placed[cell] = step.placement.digit
            del position.candidates[cell]
            for peer in geometry.peers[cell]:
                position.candidates.get(peer, set()).discard(step.placement.digit)
    if number <= len(steps):
        _highlight(geometry, position, steps[number - 1], cell_named)
    return position


def position_of_clashes(kind: str, names: set[str]) -> Position:
    geometry = geometry_of(kind)
    return Position(cells={c: "clash" for c in geometry.cells if geometry.cell_name(c) in names})


def _highlight(
    geometry: Geometry, position: Position, step: Deduction, cell_named: dict[str, int]
) -> None:
    def show(mark: Mark, as_mark: str, as_cell: str) -> None:
        position.marks[cell_named[mark.cell], mark.digit] = as_mark
        position.cells[cell_named[mark.cell]] = as_cell

    for unit in geometry.units:
        if str(unit) in step.units:
            position.cells |= dict.fromkeys(unit.cells, "unit")
    for name in step.cells:
        position.cells[cell_named[name]] = "pattern"
        for digit in step.digits:
            show(Mark(cell=name, digit=digit), "holds", "pattern")
    for link in (link for chain in step.chains for link in chain):
        show(link.mark, "holds" if link.holds else "fails", "pattern")
    for mark in step.removals:
        show(mark, "removed", "target")
    if step.placement:
        show(step.placement, "chosen", "target")


def board_svg(kind: str, puzzle: str, about: str, position: Position | None = None) -> Markup:
    geometry, position = geometry_of(kind), position or Position()
    side = geometry.size * _CELL
    tints = dict.fromkeys(geometry.diagonal_cells, "diagonal") | position.cells
    parts = [
        f'<svg class="board" viewBox="-3 -3 {side + 6} {side + 6}" role="img" '
        f'aria-label="{escape(about)}"><rect class="paper" width="{side}" height="{side}"/>'
    ]
    for cell, tint in tints.items():
        x, y = _corner(geometry, cell)
        parts.append(f'<rect class="{tint}" x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"/>')
    parts += _rules(geometry)
    for cell, clue in enumerate(puzzle):
        if symbol := position.placed.get(cell, clue.strip(BLANK)):
            (x, y), sort = _corner(geometry, cell), "found" if clue == BLANK else "clue"
            parts.append(f'<text class="{sort}" x="{x + 30}" y="{y + 43}">{escape(symbol)}</text>')
    return Markup("".join([*parts, *_candidates(geometry, position), "</svg>"]))


def _corner(geometry: Geometry, cell: int) -> tuple[int, int]:
    return cell % geometry.size * _CELL, cell // geometry.size * _CELL


def _rules(geometry: Geometry) -> Iterator[str]:
    side = geometry.size * _CELL
    for sort, across, down in (("thin", 1, 1), ("heavy", geometry.box_height, geometry.box_width)):
        path = [f"M0 {y}h{side}" for y in range(0, side + 1, across * _CELL)]
        path += [f"M{x} 0v{side}" for x in range(0, side + 1, down * _CELL)]
        yield f'<path class="{sort}" d="{"".join(path)}"/>'


def _candidates(geometry: Geometry, position: Position) -> Iterator[str]:
    pitch, size = (_CELL - 6) / geometry.box_width, min(16, 52 / geometry.box_width)
    for cell, symbols in position.candidates.items():
        left, top = _corner(geometry, cell)
        for symbol in sorted(symbols):
            row, column = divmod(geometry.symbols.index(symbol), geometry.box_width)
            x = left + 3 + (column + 0.5) * pitch
            y = top + 3 + (row + 0.5) * (_CELL - 6) / geometry.box_height
            sort = position.marks.get((cell, symbol), "")
            if sort:
                yield f'<circle class="{sort}" cx="{x:g}" cy="{y:g}" r="{0.58 * size:g}"/>'
            yield (
                f'<text class="candidate {sort}" x="{x:g}" y="{y + size / 3:.1f}" '
                f'font-size="{size:.1f}">{symbol}</text>'
            )
            if sort == "removed":
                stroke = f"M{x - size / 2:g} {y + size / 2:g}l{size:g} {-size:g}"
                yield f'<path class="strike" d="{stroke}"/>'
