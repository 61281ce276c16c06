"""The pages on which jobs are watched, paused, resumed and cancelled, and their books fetched."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.web.desk import TheDesk
from pipeline.web.rendering import render

_LATEST = 30

router = APIRouter()


@router.get("/jobs")
def jobs(request: Request, desk: TheDesk) -> Response:
    return render(request, "jobs.html", jobs=desk.jobs.latest(_LATEST), books=desk.press.books())


@router.get("/jobs/{job_id}")
def job(request: Request, desk: TheDesk, job_id: int) -> Response:
    return render(
        request,
        "job.html",
        job=desk.jobs.job(job_id),
        child=desk.jobs.latest_child(job_id),
        volumes=desk.jobs.volumes(job_id),
        resumable=desk.jobs.can_resume(job_id),
    )


@router.post("/jobs/{job_id}/{verb}")
def control(desk: TheDesk, job_id: int, verb: Literal["pause", "cancel", "resume"]) -> Response:
    getattr(desk.jobs, verb)(job_id)
    return RedirectResponse(f"/jobs/{job_id}", 303)
