"""Defines the routes of the JSON API. Their docstrings are shown to its users."""

from dataclasses import dataclass, fields, make_dataclass, replace
from typing import Annotated, Any, Generic, TypeVar, get_args

from fastapi import APIRouter, Query
from starlette.responses import FileResponse

import pipeline
from pipeline.formats.lines import as_line
from pipeline.model.records import (
    Book,
    Explanation,
    Job,
    Provenance,
    Puzzle,
    Stock,
    Volume,
    values_of,
)
from pipeline.press import books
from pipeline.press.service import Worker
from pipeline.web.desk import Checked, PuzzlePage, TheDesk
from pipeline.web.limits import exporting_turn, rating_turn, typesetting_turn
from pipeline.web.schemas import BookFile, BookOrder, Export, Ordered, Paging, Pasted

Item = TypeVar("Item")


@dataclass(frozen=True)
class Items(Generic[Item]):
    items: list[Item]


@dataclass(frozen=True)
class Refusal:
    error: str


def _fields_of(record_type: Any, *, without: str) -> list[tuple[str, Any]]:
    return [(each.name, each.type) for each in fields(record_type) if each.name != without]


StoredPuzzle = make_dataclass(
    "StoredPuzzle",
    _fields_of(Provenance, without="record"),
    bases=(Puzzle,),
    namespace={"__doc__": "A puzzle's record, with its origin and where it was printed."},
    frozen=True,
    kw_only=True,
)
BuiltVolume = make_dataclass(
    "BuiltVolume",
    [*_fields_of(Volume, without="folder"), ("files", dict[str, str])],
    namespace={"__doc__": "A finished volume, with the address of each of its files."},
    frozen=True,
)


@dataclass(frozen=True)
class Estimate:
    """The figures for each volume. The spine is in inches, and the cost in US dollars at KDP."""

    pages: int
    puzzles: int
    spine: float
    print_cost: float | None


router = APIRouter(prefix="/api", responses={"4XX": {"model": Refusal}})


@router.get("/stock")
def stock(desk: TheDesk) -> Items[Stock]:
    """Counts the stock of each level, used and unused."""
    return Items(desk.press.stats())


@router.get("/workers")
def workers(desk: TheDesk) -> Items[Worker]:
    """Lists the workers that are alive."""
    return Items(desk.press.workers())


@router.get("/puzzles")
def puzzles(desk: TheDesk, query: Annotated[Paging, Query()]) -> PuzzlePage:
    """Lists stored puzzles. To get more, give the answer's `next` as `cursor`."""
    return desk.page(query)


@router.get("/export", dependencies=[exporting_turn])
def export(desk: TheDesk, query: Annotated[Export, Query()]) -> FileResponse:
    """Returns the matching puzzles as a file."""
    return desk.export(query)


@router.get("/puzzles/{id}", response_model=StoredPuzzle)
def puzzle(desk: TheDesk, id: str) -> object:
    """Returns one puzzle, with its origin and where it was printed."""
    found = values_of(desk.puzzle(id))
    return StoredPuzzle(**values_of(found.pop("record")), **found)


@router.get("/puzzles/{id}/steps", dependencies=[rating_turn])
def steps(desk: TheDesk, id: str) -> Explanation:
    """Explains a stored puzzle's solution, step by step."""
    record = desk.puzzle(id).record
    return pipeline.explain(as_line(record), kind=record.kind)


@router.post("/check", dependencies=[rating_turn])
def check(desk: TheDesk, body: Pasted) -> Checked:
    """Checks, rates and looks up any puzzle. Nothing is stored."""
    return desk.check(body)


@router.post("/orders", status_code=202)
def order(desk: TheDesk, body: Ordered) -> Job:
    """Starts a job that stores so many new puzzles of each level."""
    return desk.order(body)


@router.get("/books")
def ledger(desk: TheDesk) -> Items[Book]:
    """Lists every volume in the ledger."""
    return Items([_without_paths(book) for book in desk.press.books()])


def _without_paths(book: Book) -> Book:
    """A folder is a path on the server, and a spec may hold some."""
    editions = (replace(edition, folder=None, spec=None) for edition in book.editions)
    return replace(book, editions=tuple(editions))


@router.post("/books/preview", dependencies=[typesetting_turn])
def estimate(body: BookOrder) -> Estimate:
    """Works out a book's page count and cost. Nothing is stored."""
    books.require_buildable(body)
    shown = books.preview(body)
    return Estimate(shown.pages, shown.puzzles, shown.spine, shown.print_cost)


@router.post("/books", status_code=202, dependencies=[typesetting_turn])
def build(desk: TheDesk, body: BookOrder) -> Job:
    """Starts a job that builds a book or a series."""
    return desk.build(body)


@router.get("/jobs")
def jobs(desk: TheDesk, limit: Annotated[int, Query(ge=1, le=200)] = 50) -> Items[Job]:
    """Lists the latest jobs, newest first."""
    return Items(desk.jobs.latest(limit))


@router.get("/jobs/{id}")
def job(desk: TheDesk, id: int) -> Job:
    """Reports on a job as it stands."""
    return desk.jobs.job(id)


@router.post("/jobs/{id}/pause")
def pause(desk: TheDesk, id: int) -> Job:
    """Stops a running job for now, wherever it runs."""
    return desk.jobs.pause(id)


@router.post("/jobs/{id}/cancel")
def cancel(desk: TheDesk, id: int) -> Job:
    """Drops the work that is left. What was stored stays."""
    return desk.jobs.cancel(id)


@router.post("/jobs/{id}/resume")
def resume(desk: TheDesk, id: int) -> Job:
    """Goes on with a job that is paused, stalled, failed or cancelled."""
    return desk.jobs.resume(id)


@router.get("/jobs/{id}/volumes")
def volumes(desk: TheDesk, id: int) -> Items[BuiltVolume]:  # type: ignore[valid-type]
    """Lists the volumes that a book's job has finished, with the address of each file."""
    items = []
    for volume in desk.jobs.volumes(id):
        values, address = values_of(volume), f"/api/jobs/{id}/volumes/{volume.volume}"
        del values["folder"]  # It is a path on the server.
        files = {name: f"{address}/{name}" for name in get_args(BookFile)}
        items.append(BuiltVolume(**values, files=files))
    return Items(items)


@router.get("/jobs/{id}/volumes/{volume}/{name}")
def download(desk: TheDesk, id: int, volume: int, name: BookFile) -> FileResponse:
    """Returns one file of a finished volume."""
    path = desk.book_file(id, volume, name)
    return FileResponse(path, filename=f"volume-{volume:02}-{name}")
