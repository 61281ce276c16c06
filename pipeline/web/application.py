"""Gathers the routes, and turns errors into answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import cache, partial
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.staticfiles import StaticFiles

from pipeline.errors import PressError
from pipeline.web.api import books, description, jobs, monitoring, puzzles, series, uploads
from pipeline.web.desk import Desk
from pipeline.web.guard import Access, Guard
from pipeline.web.pages import catalogue, check, home, make, order, progress, stock, upload
from pipeline.web.refusals import refusal_of
from pipeline.web.rendering import render
from pipeline.web.wording import for_page


def make_application(desk: Desk, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(desk):
            desk.open()
            yield

    # FastAPI's own documentation pages load scripts from other hosts, so /api is one of ours.
    app = FastAPI(
        title="Sudoku Press",
        version=version("sudoku-press"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
    )
    app.state.desk = desk
    app.add_middleware(Guard, access=access)
    for routes in (puzzles, books, series, uploads, jobs, monitoring):
        app.include_router(routes.router)
    for pages in (home, stock, check, order, upload, make, catalogue, progress):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for error_type in (PressError, HTTPException, RequestValidationError, ValidationError):
        app.add_exception_handler(error_type, _refuse)
    described = partial(description.completed, app.openapi, needs_token=bool(access.token))
    app.openapi = cache(described)  # type: ignore[method-assign]
    return app


def _refuse(request: Request, error: Exception) -> Response:
    status, cause = refusal_of(error)
    cause = request.app.state.desk.words(cause)
    if request.url.path.startswith(("/api/", "/metrics")):
        return JSONResponse({"error": cause}, status)
    if isinstance(error, RequestValidationError | ValidationError):
        cause = "A part of that address is missing or wrong."
    heading = "No such page" if status in (404, 422) else HTTPStatus(status).phrase
    message = None if cause == HTTPStatus(status).phrase else for_page(cause)
    return render(request, "refusal.html", status, heading=heading, message=message)
