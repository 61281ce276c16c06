"""Serves the pages on which jobs are watched, paused, resumed and cancelled."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.errors import NotFound
from pipeline.model.records import all_sound
from pipeline.press.downloads import Problem
from pipeline.web.desk import TheDesk
from pipeline.web.pages.addresses import number_in
from pipeline.web.rendering import render

_A_PAGE, _MOST_SHOWN = 30, 50

router = APIRouter()


@router.get("/jobs")
def jobs(request: Request, desk: TheDesk) -> Response:
    before = number_in(request.query_params.get("before"))
    found = desk.jobs.latest(_A_PAGE + 1, before, children=False)
    older = found[-2].id if len(found) > _A_PAGE else None
    return render(request, "jobs.html", jobs=found[:_A_PAGE], before=before, older=older)


@router.get("/jobs/{job_id}")
def job(request: Request, desk: TheDesk, job_id: int) -> Response:
    """A job that makes a book's puzzles is shown on the book's own job."""
    job = desk.shown(desk.jobs.job(job_id))
    if job.parent:
        return RedirectResponse(f"/jobs/{job.parent}", 303)
    report, problems = None, list[Problem]()
    with suppress(NotFound):
        report = desk.downloads.report(job_id).name
        if not all_sound(job.outcomes) and job.state != "running":
            problems = desk.downloads.problems(job_id, _MOST_SHOWN)
    return render(
        request,
        "job.html",
        job=job,
        children=list(map(desk.shown, desk.jobs.children(job_id))),
        volumes=desk.downloads.volumes(job_id),
        series=desk.series.made_by(job_id),
        resumable=desk.jobs.can_resume(job_id),
        report=report,
        file=desk.downloads.name_of_input(job_id),
        problems=problems,
        most=_MOST_SHOWN,
        notes=list(map(desk.words, desk.downloads.notes(job_id)[:_MOST_SHOWN])),
    )


@router.post("/jobs/{job_id}/{verb}")
def control(desk: TheDesk, job_id: int, verb: Literal["pause", "cancel", "resume"]) -> Response:
    getattr(desk.jobs, verb)(job_id)
    return RedirectResponse(f"/jobs/{job_id}", 303)
