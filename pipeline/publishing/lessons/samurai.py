"""Cuts out the one grid of a samurai in which a step is made."""

from collections.abc import Callable
from dataclasses import replace

from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, SAMURAI
from pipeline.model.board import Board
from pipeline.model.grid import BLANK, Grids
from pipeline.model.layout import Layout, Unit
from pipeline.model.steps import Candidate, Step
from pipeline.publishing.lessons.example import Example

Work = Callable[[Board, Step], Example]


def in_one_grid(board: Board, step: Step, work: Work) -> Example | None:
    """Works the step on a classic board, if one grid holds it and can stand alone."""
    for cells in SAMURAI.cells_of_grids.values():
        local = {cell: index for index, cell in enumerate(cells)}
        try:
            moved = _moved(step, local)
        except KeyError:
            continue
        removed = {
            Candidate(local[cell], digit)
            for cell in board.empty(cells)
            for digit in set(board.layout.digits) - board.marks(cell)
        }
        grid, solution = (
            "".join(whole[cell] for cell in cells)
            for whole in (board.grid, _solved(board.layout, board.grid))
        )
        example = work(Board(CLASSIC.layout, grid, frozenset(removed)), moved)
        if fuller := _with_one_solution(example, solution):
            example = work(Board(CLASSIC.layout, fuller, frozenset(removed)), moved)
            example.is_of_samurai, example.borrows_digits = True, fuller != grid
            return example
    return None


def _with_one_solution(example: Example, solution: str) -> str | None:
    """Adds as few digits as stand in for the other grids. None of them touches the argument."""
    board, step = example.board, example.step
    if _solved(board.layout, board.grid) == solution:
        return board.grid
    used = {*example.lettered, *(cell for cell, _ in example.checked)}
    used |= (
        {step.placement.cell, *(c for u in step.units for c in u.cells)}
        if step.placement
        else set()
    )
    spare = [
        cell
        for cell in board.empty(board.layout.cells)
        if cell not in used and not board.places(used & board.peers(cell), int(solution[cell]))
    ]
    grid = [solution[cell] if cell in spare else digit for cell, digit in enumerate(board.grid)]
    if _solved(board.layout, "".join(grid)) != solution:
        return None
    for cell in spare:
        grid[cell] = BLANK
        if _solved(board.layout, "".join(grid)) != solution:
            grid[cell] = solution[cell]
    return "".join(grid)


def _solved(layout: Layout, grid: str) -> str:
    return kernel.solve(Grids.of(layout, [grid])).decode().strip()


def _moved(step: Step, local: dict[int, int]) -> Step:
    """Raises KeyError if any part of the step lies outside the grid."""
    units = {unit.cells: unit for unit in CLASSIC.layout.units}

    def cells(some: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(local[cell] for cell in some)

    def candidate(one: Candidate) -> Candidate:
        return Candidate(local[one.cell], one.digit)

    def unit(one: Unit) -> Unit:
        return units[cells(one.cells)]

    chains = tuple(
        tuple(
            link._replace(candidate=candidate(link.candidate), unit=link.unit and unit(link.unit))
            for link in chain
        )
        for chain in step.chains
    )
    return replace(
        step,
        placement=step.placement and candidate(step.placement),
        removals=tuple(map(candidate, step.removals)),
        cells=cells(step.cells),
        units=tuple(map(unit, step.units)),
        helpers=cells(step.helpers),
        chains=chains,
    )
