"""Rate grids that may not be proper, for `rate`."""

from pipeline.engine import kernel
from pipeline.engine.identity import puzzle_ids
from pipeline.model.grid import Grids, Status
from pipeline.model.records import Rating
from pipeline.stages.rate import rate
from pipeline.stages.solve import outcomes


def assess(puzzles: Grids) -> list[Rating]:
    statuses = [status for status, _ in outcomes(kernel.solve(puzzles))]
    known = list(zip(puzzles, statuses, strict=True))
    proper = Grids.of(puzzles.geometry, (p for p, status in known if status is Status.UNIQUE))
    rated = (
        Rating(
            puzzle=puzzle,
            status=Status.UNIQUE,
            id=key,
            kind=puzzles.geometry.kind,
            **found._asdict(),
        )
        for puzzle, key, found in zip(proper, puzzle_ids(proper), rate(proper), strict=True)
    )
    return [
        next(rated) if status is Status.UNIQUE else Rating(puzzle=puzzle, status=status)
        for puzzle, status in known
    ]
