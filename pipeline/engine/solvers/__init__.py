"""Three readable solvers for any geometry, with one signature.

Each takes a geometry, a grid of digits with 0 for a blank, and a limit, and returns that many
solutions at most. A limit of 2 proves uniqueness. On a large grid, each may raise `GaveUp`.
"""

from collections.abc import Callable, Sequence

from pipeline.engine.solvers import backtracking, dancing_links, propagation
from pipeline.model.geometry import Geometry

Solver = Callable[[Geometry, Sequence[int], int], list[list[int]]]

SOLVERS: dict[str, Solver] = {
    "backtracking": backtracking.solve,
    "propagation": propagation.solve,
    "dancing-links": dancing_links.solve,
}
