"""The routes that read and change the catalogue."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any
from zipfile import ZipFile

from fastapi import Query
from starlette.responses import FileResponse

from pipeline.errors import NotFound, PressError
from pipeline.model.printed import PrintedPuzzle
from pipeline.model.records import Book
from pipeline.press import books
from pipeline.press.downloads import DAY_FILES, Download, file_name
from pipeline.press.series import Series
from pipeline.web.api.common import Items, router_for
from pipeline.web.desk import TheDesk
from pipeline.web.limits import MOST_DAYS_IN_AN_ARCHIVE, exporting_turn
from pipeline.web.responses import download_of, file_of, temporary
from pipeline.web.schemas import OfDays, OfEdition, OfSeries, Release, Renaming, Text


@dataclass(frozen=True)
class FeedDay:
    """A day of a feed."""

    puzzle: PrintedPuzzle
    files: dict[str, str]


router = router_for("The catalogue")


@router.get("/series")
def series(desk: TheDesk, name: Text | None = None) -> Items[Series]:
    """Lists every series and feed, or only the one that is named, with volumes and editions."""
    return Items([desk.series.named(name)] if name else desk.series.all())


@router.get("/books")
def ledger(desk: TheDesk) -> Items[Book]:
    """Lists every volume of every series."""
    return Items([_without_paths(book) for book in desk.press.books()])


@router.get("/series/spec")
def spec(desk: TheDesk, which: Annotated[OfEdition, Query()]) -> dict[str, Any]:
    """Returns the keys that build an edition again. Change them, and post them as a new build."""
    return desk.spec_of(which)


@router.get("/series/spec.toml", **file_of("toml"))
def spec_file(desk: TheDesk, which: Annotated[OfEdition, Query()]) -> FileResponse:
    """Returns the same keys as a spec file."""
    keys = desk.spec_of(which)
    return download_of(books.as_toml(keys), file_name(keys["title"], "spec.toml"))


@router.get("/series/days")
def days(desk: TheDesk, which: Annotated[OfDays, Query()]) -> Items[FeedDay]:
    """Lists the days of a feed, with the address of each of their files."""
    found = []
    for date, day in desk.days(which).items():
        files = {name: f"/api/jobs/{day.job}/days/{date}/{name}" for name in DAY_FILES if day.job}
        found.append(FeedDay(day.puzzle, files))
    return Items(found)


@router.get("/series/days.zip", dependencies=[exporting_turn], **file_of("zip"))
def archive(desk: TheDesk, which: Annotated[OfDays, Query()]) -> FileResponse:
    """Returns all the files of some days of a feed."""
    jobs = {date: day.job for date, day in desk.days(which).items() if day.job}
    if not jobs:
        raise NotFound("The desk has the files of none of those days.")
    if len(jobs) > MOST_DAYS_IN_AN_ARCHIVE:
        raise PressError(f"end: an archive holds {MOST_DAYS_IN_AN_ARCHIVE} days at most.")

    def write(folder: Path) -> Download:
        with ZipFile(folder / "days.zip", "w") as zipped:
            for path in desk.downloads.of_days(jobs):
                zipped.write(path, path.name)
        name = file_name(which.name, min(jobs), "to", f"{max(jobs)}.zip")
        return Download(folder / "days.zip", name)

    return temporary(write)


@router.post("/series/rename")
def rename(desk: TheDesk, body: Renaming) -> Series:
    """Gives a series another name. It keeps its puzzles, and its editions keep their titles."""
    desk.press.rename(body.name, body.new_name)
    return desk.series.named(body.new_name)


@router.post("/series/publish")
def publish(desk: TheDesk, body: OfSeries) -> Series:
    """Marks a series as published, so that it cannot be replaced, nor released by mistake."""
    desk.press.publish(body.name, volume=body.volume)
    return desk.series.named(body.name)


@router.post("/series/release")
def release(desk: TheDesk, body: Release) -> Items[Book]:
    """Returns a series' puzzles to the stock, and lists what went. Do not print its files."""
    released: list[Book] = []
    desk.press.release(
        body.name,
        volume=body.volume,
        start=body.start,
        force=body.force,
        on_release=released.extend,
    )
    return Items(list(map(_without_paths, released)))


def _without_paths(book: Book) -> Book:
    """A folder is a path on the server, and a spec may hold some."""
    editions = (replace(edition, folder=None, spec=None) for edition in book.editions)
    return replace(book, editions=tuple(editions))
