"""The routes that watch and control jobs, and that return their files."""

from dataclasses import make_dataclass
from typing import Annotated, Any, get_args

from fastapi import Query, Response
from starlette.responses import FileResponse

from pipeline.model.records import Job, Volume, values_of
from pipeline.press.downloads import Standing
from pipeline.press.service import Worker
from pipeline.web.api.common import Items, fields_of, router_for
from pipeline.web.desk import TheDesk
from pipeline.web.limits import typesetting_turn
from pipeline.web.responses import download, file_of, picture
from pipeline.web.schemas import BookFile, Number

_MORE: list[tuple[str, Any]] = [
    ("files", dict[str, str]),
    ("standing", Standing),
    ("series", str | None),
]
BuiltVolume = make_dataclass(
    "BuiltVolume",
    [*fields_of(Volume, without="folder"), *_MORE],
    namespace={"__doc__": "A finished volume, with the address of each of its files."},
    frozen=True,
)

router = router_for("Jobs")


@router.get("/jobs")
def jobs(
    desk: TheDesk, limit: Annotated[int, Query(ge=1, le=200)] = 50, before: Number | None = None
) -> Items[Job]:
    """Lists the latest jobs, newest first."""
    return Items(list(map(desk.shown, desk.jobs.latest(limit, before))))


@router.get("/jobs/{id}")
def job(desk: TheDesk, id: int) -> Job:
    """Reports on a job as it stands."""
    return desk.shown(desk.jobs.job(id))


@router.post("/jobs/{id}/pause")
def pause(desk: TheDesk, id: int) -> Job:
    """Stops a running job for now. A book and the jobs that make its puzzles stop together."""
    return desk.shown(desk.jobs.pause(id))


@router.post("/jobs/{id}/cancel")
def cancel(desk: TheDesk, id: int) -> Job:
    """Drops the work that is left. What was stored stays."""
    return desk.shown(desk.jobs.cancel(id))


@router.post("/jobs/{id}/resume")
def resume(desk: TheDesk, id: int) -> Job:
    """Goes on with a job that is paused, stalled, failed or cancelled."""
    return desk.shown(desk.jobs.resume(id))


@router.get("/jobs/{id}/volumes")
def volumes(desk: TheDesk, id: int) -> Items[BuiltVolume]:  # type: ignore[valid-type]
    """Lists the volumes that a book's job has finished, with the address of each file."""
    items = []
    for each in desk.downloads.volumes(id):
        values, address = values_of(each.volume), f"/api/jobs/{id}/volumes/{each.volume.volume}"
        del values["folder"]  # It is a path on the server.
        files = {name: f"{address}/{name}" for name in get_args(BookFile)}
        items.append(BuiltVolume(**values, files=files, standing=each.standing, series=each.series))
    return Items(items)


@router.get(
    "/jobs/{id}/volumes/{volume}/front.png", dependencies=[typesetting_turn], **file_of("png")
)
def front(desk: TheDesk, id: int, volume: int) -> Response:
    """Returns a picture of a volume's front cover."""
    return picture(desk.downloads.front(id, volume))


@router.get("/jobs/{id}/volumes/{volume}/{name}", **file_of("pdf", "txt", "json"))
def file_of_volume(desk: TheDesk, id: int, volume: int, name: BookFile) -> FileResponse:
    """Returns one file of a volume. If that was replaced or released, its name begins so."""
    return download(desk.downloads.of_volume(id, volume, name))


@router.get("/jobs/{id}/days/{date}/{name}", **file_of("pdf", "svg", "png"))
def file_of_day(desk: TheDesk, id: int, date: str, name: str) -> FileResponse:
    """Returns one file of a feed's day, unless the day was released or made again."""
    return download(desk.downloads.of_day(id, date, name))


@router.get("/jobs/{id}/report", **file_of("csv"))
def report(desk: TheDesk, id: int) -> FileResponse:
    """Returns a row for each record of an uploaded file: its verdict, solution or rating."""
    return download(desk.downloads.report(id))


@router.get("/jobs/{id}/notes")
def notes(desk: TheDesk, id: int) -> Items[str]:
    """Lists a job's warnings, such as the lines that it could not read."""
    return Items(list(map(desk.words, desk.downloads.notes(id))))


@router.get("/workers")
def workers(desk: TheDesk) -> Items[Worker]:
    """Lists the workers that are alive."""
    return Items(desk.press.workers())
