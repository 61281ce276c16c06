"""Counts the solutions of a grid that is not proper, and finds where they differ."""

from collections import Counter
from contextlib import suppress

from pipeline.engine import kernel
from pipeline.engine.solvers.budget import Budget, GaveUp
from pipeline.engine.solvers.dancing_links import build_matrix, search
from pipeline.model.grid import Grids, Status
from pipeline.model.layout import Layout
from pipeline.model.printed import Ambiguity
from pipeline.stages.solve import outcomes

USUAL_LIMIT, HIGHEST_LIMIT = 100, 10_000


def ambiguity_of(layout: Layout, puzzle: str, limit: int = USUAL_LIMIT) -> Ambiguity:
    ((status, _),) = outcomes(kernel.solve(Grids.of(layout, [puzzle])))
    if status is not Status.MULTIPLE:
        count = int(status is Status.UNIQUE)
        return Ambiguity(solutions=count, lower_bound=status is Status.GAVE_UP, cells=())
    matrix = build_matrix(layout.for_search, [layout.symbols.find(symbol) + 1 for symbol in puzzle])
    moves, count, is_complete = set[tuple[int, int]](), 0, False
    with suppress(GaveUp):
        for solution in search(matrix, [], Budget(layout)):
            if count == limit:
                break
            moves.update(solution)
            count += 1
        else:
            is_complete = True
    digits = Counter(cell for cell, _ in moves)
    cells = tuple(layout.cell_name(cell) for cell in layout.cells if digits[cell] > 1)
    return Ambiguity(solutions=max(count, 2), lower_bound=not is_complete, cells=cells)
