"""Serves the list of books, and the page of each series or feed."""

from calendar import Calendar
from datetime import date
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.errors import NotFound
from pipeline.model.dates import parse_date
from pipeline.press.series import Series
from pipeline.web import searching
from pipeline.web.desk import Desk, TheDesk
from pipeline.web.forms.fields import Date, Field, Tick
from pipeline.web.forms.form import Form, Location, Posted
from pipeline.web.pages.addresses import address, lenient, number_in
from pipeline.web.rendering import render
from pipeline.web.schemas import OfDays, OfSeries, Paging, Release, Renaming

_ROWS_A_PAGE = 100

router = APIRouter()


class RenameForm(Form):
    FIELDS = {"new_name": Field("New name", hint="The titles that are printed stay as they are.")}
    BLAMED = {"": "new_name"}


class ReleaseForm(Form):
    FIELDS = {
        "start": Date("Release the days from", hint="The days before it keep their puzzles."),
        "force": Tick("Release it even though it is published"),
    }
    BLAMED = {"is not a date|has no day": "start"}

    def place(self, location: Location, message: str) -> tuple[str, str]:
        if " is published, " in message:
            return "force", "Tick this only if no copy has been printed or sent out, or will be."
        return super().place(location, message)


@router.get("/books")
def books(request: Request, desk: TheDesk) -> Response:
    return render(request, "books.html", catalogue=desk.series.all(), jobs=desk.jobs.unfinished())


@router.get("/series")
def series(request: Request, desk: TheDesk) -> Response:
    if not (name := request.query_params.get("name")):
        return RedirectResponse("/books", 303)
    return _series_page(request, desk.series.named(name), RenameForm(desk))


@router.post("/series/rename")
def rename(request: Request, desk: TheDesk, sent: Posted) -> Response:
    form = RenameForm(desk, sent)
    found = desk.series.named(form.text("name"))
    with form.noting():
        renaming = Renaming(name=found.name, new_name=form.text("new_name"))
        desk.press.rename(renaming.name, renaming.new_name)
        return RedirectResponse(address("/series", name=renaming.new_name), 303)
    return _series_page(request, found, form)


@router.post("/series/publish")
def publish(desk: TheDesk, sent: Posted) -> Response:
    which = _which(Form(desk, sent))
    desk.press.publish(which.name, volume=which.volume)
    return RedirectResponse(address("/series", name=which.name), 303)


@router.get("/series/release")
def confirm_release(
    request: Request, desk: TheDesk, which: Annotated[OfSeries, lenient(OfSeries)]
) -> Response:
    return _release_page(request, which, ReleaseForm(desk))


@router.post("/series/release")
def release(request: Request, desk: TheDesk, sent: Posted) -> Response:
    which = _which(form := ReleaseForm(desk, sent))
    with form.noting():
        asked = Release.model_validate(which.model_dump() | form.values())
        desk.press.release(asked.name, volume=asked.volume, start=asked.start, force=asked.force)
        is_gone = which.name not in desk.series.names()
        return RedirectResponse("/books" if is_gone else address("/series", name=which.name), 303)
    return _release_page(request, which, form)


def _which(form: Form) -> OfSeries:
    return OfSeries.model_validate(
        {"name": form.text("name"), "volume": form.text("volume") or None}
    )


def _release_page(request: Request, which: OfSeries, form: ReleaseForm) -> Response:
    found = form.desk.series.named(which.name)
    volumes = [each for each in found.volumes if which.volume in (None, each.volume)]
    if not volumes:
        raise NotFound(f"{found.name!r} has no volume {which.volume}.")
    values = {"series": found, "volume": which.volume, "volumes": volumes}
    return render(request, "release.html", form.status, form=form, **values)


def _series_page(request: Request, found: Series, form: RenameForm) -> Response:
    desk, is_feed = form.desk, found.type == "feed"
    values = (_calendar if is_feed else _volumes)(request, desk, found)
    return render(
        request,
        "calendar.html" if is_feed else "volumes.html",
        form.status,
        series=found,
        form=form,
        jobs=[job for job in desk.jobs.unfinished() if desk.series.made_by(job.id) == found.name],
        here=partial(address, "/series", name=found.name),
        **values,
    )


def _volumes(request: Request, desk: Desk, found: Series) -> dict[str, Any]:
    """The table of puzzles is of one volume, with the page numbers of one edition."""
    query = request.query_params
    number = number_in(query.get("volume"))
    volume = next((each for each in found.volumes if each.volume == number), found.volumes[0])
    names = [each.name for each in volume.editions]
    edition = query["edition"] if query.get("edition") in names else next(iter(names), None)
    search = {"book": found.name, "volume": volume.volume, "edition": edition, "sort": "number"}
    paging = Paging.model_validate(search | {"limit": _ROWS_A_PAGE, "cursor": query.get("cursor")})
    jobs = filter(None, (each.job for each in volume.editions))
    return {
        "shown": volume,
        "edition": edition,
        "page": searching.page_of(desk.press, paging),
        "of_table": partial(
            address, "/series", name=found.name, volume=volume.volume, edition=edition
        ),
        "files": {job: desk.downloads.names_in(job, volume.volume) for job in jobs},
    }


def _calendar(request: Request, desk: Desk, found: Series) -> dict[str, Any]:
    """Unless it is asked for others, it shows the edition made last and the day nearest today."""
    latest_first = sorted(found.volumes[0].editions, key=lambda each: -(each.job or 0))
    query, names = request.query_params, [each.name for each in latest_first]
    edition = query["edition"] if query.get("edition") in names else next(iter(names), None)
    days = desk.days(OfDays(name=found.name, edition=edition))
    wanted = query.get("date") or str(date.today())
    chosen = next((day for day in days if day >= wanted), max(days))
    month, months = parse_date(chosen), list(dict.fromkeys(day[:7] for day in days))
    at = months.index(chosen[:7])
    return {
        "days": days,
        "chosen": chosen,
        "edition": edition,
        "month": month,
        "weeks": Calendar().monthdatescalendar(month.year, month.month),
        "earlier": months[at - 1] if at else None,
        "later": next(iter(months[at + 1 :]), None),
        "of_month": [day for day in days if day[:7] == chosen[:7] and days[day].job],
    }
