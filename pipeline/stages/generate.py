"""The generate stage digs puzzles from fresh solution grids, in the way of their kind."""

from pipeline.kinds.criteria import Criteria
from pipeline.kinds.kind import Find


def generate(criteria: Criteria, stream: int, draws: range) -> list[Find]:
    """Returns the puzzles among some draws of a random stream that are likely to fit.

    A draw gives the same puzzle on any machine, whatever draws come with it.
    """
    return criteria.kind.generate(criteria, stream, draws)
