"""Serves the forms of a book and of a feed, each beside its preview."""

from datetime import date, timedelta
from hashlib import sha256
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.errors import PressError
from pipeline.model.records import Job
from pipeline.press.previews import COVER
from pipeline.web.api.books import spec_file
from pipeline.web.desk import Order, TheDesk
from pipeline.web.forms.book import FIRST_BOOK, BookForm
from pipeline.web.forms.book_fields import PRICES
from pipeline.web.forms.feed import FOUR_WEEKS, FeedForm, first_feed
from pipeline.web.forms.form import Posted, posted
from pipeline.web.forms.rows import DAYS, SECTIONS
from pipeline.web.limits import typesetting_turn
from pipeline.web.pages.addresses import lenient, number_in
from pipeline.web.rendering import render
from pipeline.web.schemas import BookOrder, FeedOrder, OfEdition
from pipeline.web.wording import for_page

Purpose = Literal["edit", "volumes", "edition", "days"]

router = APIRouter()


@router.get("/make", dependencies=[typesetting_turn])
def book_form(request: Request, desk: TheDesk) -> Response:
    query = request.query_params
    is_filled = any(name in BookForm.FIELDS or name in SECTIONS.plain for name in query)
    return _book_page(request, BookForm(desk, query if is_filled else FIRST_BOOK))


@router.post("/make", dependencies=[posted, typesetting_turn])
def book(request: Request, desk: TheDesk, sent: Posted) -> Response:
    form = BookForm(desk, sent)
    form.typed.setdefault("title", ["Sudoku"])  # A program may leave it out, as a spec may.
    form.keep_uploads()
    action, _, number = form.action.partition("-")
    if action == "add":
        form.add_section()
    elif action == "remove":
        form.remove_section(number_in(number) or 0)
    elif action == "page":
        form.typed["page"] = [number]
    return _book_page(request, form, action)


@router.get("/feed", dependencies=[typesetting_turn])
def feed_form(request: Request, desk: TheDesk) -> Response:
    query = request.query_params
    is_filled = any(name in FeedForm.FIELDS for name in query)
    return _feed_page(request, FeedForm(desk, query if is_filled else first_feed()))


@router.post("/feed", dependencies=[posted, typesetting_turn])
def feed(request: Request, desk: TheDesk, sent: Posted) -> Response:
    form = FeedForm(desk, sent)
    form.keep_uploads()
    return _feed_page(request, form, form.action)


@router.get("/series/build/{purpose}", dependencies=[typesetting_turn])
def filled_form(
    request: Request,
    desk: TheDesk,
    purpose: Purpose,
    which: Annotated[OfEdition, lenient(OfEdition)],
) -> Response:
    """Fills a form with the spec of an edition, to correct it or to add to its series."""
    series, keys = desk.series.named(which.name), desk.spec_of(which)
    about: dict[str, list[str]] = {"purpose": [purpose], "of": [series.name]}
    if series.type == "feed":
        start, end = (date.fromisoformat(str(day)) for day in (series.first_date, series.last_date))
        if purpose == "days":
            start, end = end + timedelta(1), end + timedelta(1) + FOUR_WEEKS
        (days := FeedForm(desk)).fill(keys | {"series": series.name, "start": start, "end": end})
        days.typed |= about
        return _feed_page(request, days)
    last = series.volumes[-1].volume
    changes: dict[str, Any] = {}
    about["shown_volume"] = [str(last + 1 if purpose == "volumes" else which.volume or 1)]
    if purpose == "volumes":
        changes = {"volumes": last + 1}
    elif purpose == "edition":
        changes = {"volumes": last, "isbn": [], "spine": None}
    elif purpose == "edit":
        changes = {"rename": "series" not in keys, "volumes": min(keys.get("volumes", 1), last)}
        about["corrects"] = [which.edition or ""]
    (form := BookForm(desk)).fill(keys | changes | {"series": series.name})
    form.typed |= about
    return _book_page(request, form)


@router.get("/jobs/{job_id}/form", dependencies=[typesetting_turn])
def form_of_job(request: Request, desk: TheDesk, job_id: int) -> Response:
    """Fills a form with what a job was asked to build."""
    spec, replacing, corrects = desk.jobs.asked_of(job_id)
    keys, name = desk.uploads.with_ids(spec), desk.series.made_by(job_id)
    if desk.jobs.job(job_id).action == "feed":
        (days := FeedForm(desk)).fill(keys)
        return _feed_page(request, days)
    (form := BookForm(desk)).fill(keys | {"replace": replacing})
    if name and corrects:
        form.typed |= {"purpose": ["edit"], "of": [name], "series": [name], "corrects": [corrects]}
    return _book_page(request, form)


def _order_of(form: BookForm | FeedForm, model: type[Order]) -> Order | None:
    with form.noting():
        keys = form.keys()
        if not form.mistakes:
            return form.desk.validated(model, keys)
    return None


def _require_other_edition(form: BookForm, order: BookOrder) -> None:
    """An edition that is to be added must not take the place of one that is there."""
    editions = ((n, order.edition_of(n)) for n in range(1, order.volumes + 1))
    if form.text("purpose") == "edition" and all(
        form.desk.series.has_edition(order.series_name, *each) for each in editions
    ):
        raise PressError(
            "title: the series has this edition already. Give the new one another title, "
            "language, printer, size, binding or ISBN, or large print."
        )


def _confirmation_of(consequences: list[str]) -> str:
    """A tick counts only for the words that it stood beside."""
    return sha256(repr(consequences).encode()).hexdigest()[:12]


def _renames(form: BookForm, order: BookOrder) -> bool:
    """Tells whether a corrected title is to be the name of its series too."""
    is_corrected = order.corrects and order.series_name == form.text("of")
    if not (form.text("rename") and is_corrected and order.title != order.series_name):
        return False
    if form.desk.series.is_other(order.title, order.series_name):
        raise PressError(f"title: another series is called {order.title!r}. Choose another title.")
    return True


def _start_book(form: BookForm, order: BookOrder) -> Job | None:
    form.desk.previews.require_reservable(order, order.replace)
    _require_other_edition(form, order)
    consequences = form.desk.consequences(order)
    if consequences and form.text("confirmed") != _confirmation_of(consequences):
        form.refuse("confirmed", "Tick this if you mean it, or change the book.", 409)
        return None
    return form.desk.build(order, form.sent_token, _renames(form, order))


def _book_page(request: Request, form: BookForm, action: str = "preview") -> Response:
    """Builds or downloads if that is asked for and can be done, and otherwise shows the form."""
    values = dict[str, Any](preview=None, consequences=[], SECTIONS=SECTIONS, DAYS=DAYS)
    if order := _order_of(form, BookOrder):
        if action == "download":
            return spec_file(form.desk, order)
        with form.noting():
            if action == "build" and (job := _start_book(form, order)):
                return RedirectResponse(f"/jobs/{job.id}", 303)
        with form.noting():
            values |= _previewed(form, order)
            form.desk.previews.require_reservable(order, order.replace)
            _renames(form, order)
            found = form.desk.consequences(order)
            values |= {"consequences": found, "confirmation": _confirmation_of(found)}
    return render(request, "make.html", form.status, form=form, PRICES=PRICES, **values)


def _previewed(form: BookForm, order: BookOrder) -> dict[str, Any]:
    desk, volume = form.desk, min(number_in(form.text("shown_volume")) or 1, order.volumes)
    shown = desk.previews.book(order, volume, number_in(form.text("page")))
    return {
        "preview": shown,
        "spec": order,
        "volume": volume,
        "front": desk.keep_picture(shown.front),
        "pictures": {page: desk.keep_picture(png) for page, png in shown.opening.pictures.items()},
        "notices": [for_page(desk.words(notice)) for notice in shown.notices],
        "COVER": COVER,
    }


def _feed_page(request: Request, form: FeedForm, action: str = "preview") -> Response:
    desk, values = form.desk, dict[str, Any](preview=None, DAYS=DAYS)
    if order := _order_of(form, FeedOrder):
        if action == "download":
            return spec_file(desk, order)
        with form.noting():
            values |= {"preview": desk.keep_picture(desk.previews.feed(order)), "spec": order}
            desk.previews.require_days_reservable(order)
            if action == "build":
                return RedirectResponse(f"/jobs/{desk.feed(order, form.sent_token).id}", 303)
    return render(request, "feed.html", form.status, form=form, **values)
