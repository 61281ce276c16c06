"""The JSON API."""

from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar, get_args

from fastapi import APIRouter, Query
from starlette.responses import FileResponse

import pipeline
from pipeline.api import books
from pipeline.model.records import Book, Explanation, Job, Puzzle, Stock, values_of
from pipeline.publishing.preview import preview
from pipeline.web.asks import BookFile, BookOrder, Export, Ordered, Paging, Pasted
from pipeline.web.desk import Checked, PuzzlePage, TheDesk, Worker
from pipeline.web.limits import exporting_turn, laying_out_turn, rating_turn

Item = TypeVar("Item")


@dataclass(frozen=True)
class Items(Generic[Item]):
    items: list[Item]


@dataclass(frozen=True)
class Refusal:
    error: str


@dataclass(frozen=True, kw_only=True)
class StoredPuzzle(Puzzle):
    """A record with its origin, and where it was printed."""

    job: int | None
    source: str | None
    tag: str | None
    book: str | None
    volume: int | None
    number: int | None
    page: int | None
    answer_page: int | None


@dataclass(frozen=True)
class Estimate:
    """Of each volume. The spine is in inches, and the cost in US dollars a copy at KDP."""

    pages: int
    puzzles: int
    spine: float
    print_cost: float | None


@dataclass(frozen=True)
class BuiltVolume:
    title: str
    volume: int
    puzzles: int
    pages: int
    print_cost: float | None
    files: dict[str, str]


router = APIRouter(prefix="/api", responses={"4XX": {"model": Refusal}})


@router.get("/stock")
def stock(desk: TheDesk) -> Items[Stock]:
    """The stock of each level, used and unused."""
    return Items(desk.press.stats())


@router.get("/workers")
def workers(desk: TheDesk) -> Items[Worker]:
    """The workers that are alive."""
    return Items(desk.workers())


@router.get("/puzzles")
def puzzles(desk: TheDesk, ask: Annotated[Paging, Query()]) -> PuzzlePage:
    """A page of stored puzzles. For the next, give its `next` as `cursor`."""
    return desk.page(ask)


@router.get("/export", dependencies=[exporting_turn])
def export(desk: TheDesk, ask: Annotated[Export, Query()]) -> FileResponse:
    """The matching puzzles as a file."""
    return desk.export(ask)


@router.get("/puzzles/{id}")
def puzzle(desk: TheDesk, id: str) -> StoredPuzzle:
    """One puzzle, with its origin and where it was printed."""
    found = values_of(desk.puzzle(id))
    return StoredPuzzle(**values_of(found.pop("record")), **found)


@router.get("/puzzles/{id}/steps", dependencies=[rating_turn])
def steps(desk: TheDesk, id: str) -> Explanation:
    """Its solution, step by step."""
    record = desk.puzzle(id).record
    return pipeline.explain(record.puzzle, kind=record.kind)


@router.post("/check", dependencies=[rating_turn])
def check(desk: TheDesk, ask: Pasted) -> Checked:
    """Checks, rates and looks up any puzzle. Nothing is stored."""
    return desk.check(ask)


@router.post("/orders", status_code=202)
def order(desk: TheDesk, ask: Ordered) -> Job:
    """Starts a job that stores so many new puzzles of each level."""
    return desk.workroom.order(ask)


@router.get("/books")
def ledger(desk: TheDesk) -> Items[Book]:
    """Every volume in the ledger."""
    return Items(desk.press.books())


@router.post("/books/preview", dependencies=[laying_out_turn])
def estimate(ask: BookOrder) -> Estimate:
    """A book's page count and cost. Nothing is stored."""
    books.require_buildable(ask)
    shown = preview(ask)
    return Estimate(shown.pages, shown.puzzles, shown.spine, shown.print_cost)


@router.post("/books", status_code=202, dependencies=[laying_out_turn])
def build(desk: TheDesk, ask: BookOrder) -> Job:
    """Starts a job that builds a book or a series."""
    return desk.workroom.build(ask)


@router.get("/jobs")
def jobs(desk: TheDesk, limit: Annotated[int, Query(ge=1, le=200)] = 50) -> Items[Job]:
    """The latest jobs, newest first."""
    return Items(desk.workroom.latest(limit))


@router.get("/jobs/{id}")
def job(desk: TheDesk, id: int) -> Job:
    """A job as it stands."""
    return desk.workroom.job(id)


@router.post("/jobs/{id}/pause")
def pause(desk: TheDesk, id: int) -> Job:
    """Stops a job for now."""
    return desk.workroom.pause(id)


@router.post("/jobs/{id}/cancel")
def cancel(desk: TheDesk, id: int) -> Job:
    """Drops the work that is left. What was stored stays."""
    return desk.workroom.cancel(id)


@router.post("/jobs/{id}/resume")
def resume(desk: TheDesk, id: int) -> Job:
    """Goes on with a job that is paused, stalled, failed or cancelled."""
    return desk.workroom.resume(id)


@router.get("/jobs/{id}/volumes")
def volumes(desk: TheDesk, id: int) -> Items[BuiltVolume]:
    """The volumes that a book's job has finished, with the address of each file."""
    return Items(
        [
            BuiltVolume(
                made.title,
                made.volume,
                made.puzzles,
                made.pages,
                made.print_cost,
                {
                    name: f"/api/jobs/{id}/volumes/{made.volume}/{name}"
                    for name in get_args(BookFile)
                },
            )
            for made in desk.workroom.volumes(id)
        ]
    )


@router.get("/jobs/{id}/volumes/{volume}/{name}")
def download(desk: TheDesk, id: int, volume: int, name: BookFile) -> FileResponse:
    """One file of a finished volume."""
    path = desk.workroom.file(id, volume, name)
    return FileResponse(path, filename=f"volume-{volume:02}-{name}")
