"""What the desk does for its pages and its API alike."""

import shutil
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from starlette.background import BackgroundTask
from starlette.responses import FileResponse

from pipeline.api.grids import one_grid, solutions, validations
from pipeline.api.press import Press
from pipeline.api.site import Site
from pipeline.errors import NotFound, PressError
from pipeline.formats.writing import ONE_A_FILE
from pipeline.model.records import Provenance, Puzzle, Rating
from pipeline.model.rules import Clash
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import solve
from pipeline.store import planning, workers
from pipeline.web.asks import Export, Paging, Pasted
from pipeline.web.limits import MOST_EXPORTED, MOST_IN_A_WORKBOOK
from pipeline.web.workroom import Workroom

_MOST_BY_EXTENSION = dict.fromkeys(ONE_A_FILE, 1) | {".xlsx": MOST_IN_A_WORKBOOK}


@dataclass(frozen=True)
class PuzzlePage:
    items: list[Puzzle]
    next: str | None


@dataclass(frozen=True, kw_only=True)
class Checked(Rating):
    """A pasted puzzle's rating, with its solution or clashes, and its record if it is in stock."""

    solution: str | None = None
    clashes: tuple[Clash, ...] = ()
    stored: Provenance | None = None


@dataclass(frozen=True)
class Worker:
    name: str
    queues: list[str]
    slots: int


class Desk:
    def __init__(
        self, db: str | None, broker: str | None, threads: int | None, shelf: Path
    ) -> None:
        self.site = Site(db, broker, threads)
        self.site.database(create=True)
        self.press = Press(db, broker=broker, threads=threads)
        self.workroom = Workroom(self.site, shelf)

    def close(self) -> None:
        self.workroom.close()
        self.press.close()
        self.site.close()

    def page(self, ask: Paging) -> PuzzlePage:
        found = list(
            self.press.query(ask.where, sort=ask.sort, after=ask.cursor, limit=ask.limit + 1)
        )
        return PuzzlePage(found[: ask.limit], found[-2].id if len(found) > ask.limit else None)

    def puzzle(self, key: str) -> Provenance:
        if key.replace("-", "").isalnum() and len(key) < 30 and (found := self.press.find(key)):
            return found
        raise NotFound("No stored puzzle has that id.")

    def check(self, ask: Pasted) -> Checked:
        grid = one_grid(ask.puzzle, ask.kind)
        (rating,) = rate_grids(grid)
        checked = replace(Checked(**asdict(rating)), kind=grid.layout.kind)
        if not rating.id:
            return replace(checked, clashes=validations(grid)[0].clashes)
        (solved,) = solutions(grid, solve(grid))
        return replace(checked, solution=solved.solution, stored=self.press.find(rating.id))

    def workers(self) -> list[Worker]:
        with self.site.database().read() as connection:
            return [Worker(w.name, w.queues.split(","), w.slots) for w in workers.alive(connection)]

    def export(self, ask: Export) -> FileResponse:
        """More than the limit is refused, not cut short."""
        most = _MOST_BY_EXTENSION.get(f".{ask.format}", MOST_EXPORTED)
        with self.site.database().read() as connection:
            if not planning.exceeds(connection, ask.where, 0):
                raise NotFound("No puzzle matches.")
            if (ask.limit or most + 1) > most and planning.exceeds(connection, ask.where, most):
                raise PressError(
                    f"A download of {ask.format} holds {most:,} at most. Narrow the filters, "
                    "give a limit, or use `sudoku-press export`."
                )
        file = Path(tempfile.mkdtemp()) / f"puzzles.{ask.format}"
        try:
            limit = min(ask.limit or most, most)
            self.press.export(
                file, ask.where, sort=ask.sort, limit=limit, solved=ask.solved, numbers=ask.numbers
            )
        except BaseException:
            shutil.rmtree(file.parent)
            raise
        return FileResponse(
            file, filename=file.name, background=BackgroundTask(shutil.rmtree, file.parent)
        )


async def _desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk_of)]
