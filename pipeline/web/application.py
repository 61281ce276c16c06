"""Gathers the routes, and turns errors into answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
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
from pipeline.web import monitoring, routes
from pipeline.web.desk import Desk
from pipeline.web.guard import Access, Guard
from pipeline.web.pages import home, jobs, make, puzzles
from pipeline.web.refusals import refusal_of
from pipeline.web.rendering import render


def make_application(desk: Desk, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(desk):
            desk.jobs.open()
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
    app.include_router(routes.router)
    app.include_router(monitoring.router)
    for pages in (home, puzzles, make, jobs):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for error_type in (PressError, HTTPException, RequestValidationError, ValidationError):
        app.add_exception_handler(error_type, _refuse)
    make.warm_up()
    return app


def _refuse(request: Request, error: Exception) -> Response:
    status, cause = refusal_of(error)
    if request.url.path.startswith(("/api/", "/metrics")):
        return JSONResponse({"error": cause}, status)
    return render(request, "refusal.html", status, heading=HTTPStatus(status).phrase, error=cause)
