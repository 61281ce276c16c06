"""Holds the operations that the desk's pages and its API share."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from starlette.background import BackgroundTask
from starlette.responses import FileResponse

from pipeline.errors import NotFound, PressError
from pipeline.formats.writing import ONE_A_FILE
from pipeline.model.records import Job, Provenance, Puzzle, Rating, values_of
from pipeline.model.rules import Clash
from pipeline.press.grids import one_record, rate, solve, validate
from pipeline.press.service import Service
from pipeline.web.limits import MOST_EXPORTED, MOST_IN_A_WORKBOOK
from pipeline.web.schemas import BookFile, BookOrder, Export, Ordered, Paging, Pasted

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
    note: str | None = None  # It says if a 6×6 seems meant for the other boxes.


class Desk:
    def __init__(
        self,
        db: str | None,
        broker: str | None,
        threads: int | None,
        books: Path,
        shared: str | None = None,
    ) -> None:
        self.press = Service(db, broker=broker, threads=threads, shared=shared)
        self.jobs = self.press.background_jobs(books)

    def close(self) -> None:
        self.jobs.close()
        self.press.close()

    def order(self, order: Ordered) -> Job:
        return self.jobs.generate(**order.model_dump())

    def build(self, order: BookOrder) -> Job:
        return self.jobs.book(order, order.replace)

    def book_file(self, job_id: int, number: int, name: BookFile) -> Path:
        for volume in self.jobs.volumes(job_id):
            if volume.volume == number and (path := Path(volume.folder, name)).is_file():
                return path
        raise NotFound(f"Job {job_id} has no such file.")

    def page(self, query: Paging) -> PuzzlePage:
        found = list(
            self.press.query(
                query.where, sort=query.sort, after=query.cursor, limit=query.limit + 1
            )
        )
        return PuzzlePage(found[: query.limit], found[-2].id if len(found) > query.limit else None)

    def puzzle(self, key: str) -> Provenance:
        if key.replace("-", "").isalnum() and len(key) < 30 and (found := self.press.find(key)):
            return found
        raise NotFound("No stored puzzle has that id.")

    def check(self, pasted: Pasted) -> Checked:
        puzzle, kind = pasted.puzzle, pasted.kind
        rating = rate(puzzle, kind=kind)
        read = one_record(puzzle, kind)
        note = next((remark.text for remark in read.remarks), None)
        checked = replace(Checked(**values_of(rating)), kind=read.grids.layout.kind, note=note)
        if not rating.id:
            return replace(checked, clashes=validate(puzzle, kind=kind).clashes)
        solution = solve(puzzle, kind=kind).solution
        return replace(checked, solution=solution, stored=self.press.find(rating.id))

    def export(self, query: Export) -> FileResponse:
        """Writes the matching puzzles to a download. Too many are refused, and never cut short."""
        most = _MOST_BY_EXTENSION.get(f".{query.format}", MOST_EXPORTED)
        if not (matches := self.press.count(query.where)):
            raise NotFound("No puzzle matches.")
        if min(query.limit or matches, matches) > most:
            raise PressError(
                f"A download of {query.format} holds {most:,} at most. Narrow the filters, "
                "give a limit, or use `sudoku-press export`."
            )
        file = Path(tempfile.mkdtemp()) / f"puzzles.{query.format}"
        try:
            limit = min(query.limit or most, most)
            self.press.export(
                file,
                query.where,
                sort=query.sort,
                limit=limit,
                solved=query.solved,
                numbers=query.numbers,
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
