"""Serves the home page, the API's reference, and the fonts."""

from itertools import groupby
from typing import Literal

from fastapi import APIRouter, Request, Response
from font_source_sans_pro import font_files_ttf
from starlette.responses import FileResponse

from pipeline.web.api.reference import records_in, routes_by_subject, title_of
from pipeline.web.desk import TheDesk
from pipeline.web.rendering import render

_BOOKS_SHOWN = 6

router = APIRouter()


@router.get("/")
def home(request: Request, desk: TheDesk) -> Response:
    stock = desk.press.stats()
    kinds = {kind: list(rows) for kind, rows in groupby(stock, lambda row: row.kind)}
    return render(
        request,
        "home.html",
        stock={kind: rows for kind, rows in kinds.items() if any(row.total for row in rows)},
        total=sum(row.total for row in stock),
        used=sum(row.used for row in stock),
        jobs=desk.jobs.unfinished(),
        catalogue=desk.series.latest(_BOOKS_SHOWN),
        workers=desk.press.workers(),
        press=desk.press,
    )


@router.get("/api")
def api(request: Request) -> Response:
    document, origin = request.app.openapi(), str(request.base_url).rstrip("/")
    subjects = routes_by_subject(document, origin)
    bodies = (route.body for routes in subjects.values() for route in routes if route.body)
    return render(
        request,
        "api.html",
        taken={"Section", *(body.record for body in bodies)},
        introduction=document["info"]["description"],
        subjects=subjects,
        title_of=title_of,
        records=list(records_in(document)),
    )


@router.get("/fonts/{weight}.ttf")
def font(weight: Literal["regular", "bold", "black"]) -> Response:
    """Serves the books' own font, in which the desk is set too."""
    file = font_files_ttf["SourceSansPro" + weight.removeprefix("regular").capitalize()]
    return FileResponse(file, media_type="font/ttf", headers={"Cache-Control": "max-age=86400"})
