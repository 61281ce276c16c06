"""Serves the health check, and metrics for Prometheus."""

from fastapi import APIRouter
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from starlette.responses import JSONResponse, PlainTextResponse

from pipeline.errors import PressError
from pipeline.web.desk import TheDesk

router = APIRouter(tags=["Monitoring"])


@router.get("/healthz")
def health(desk: TheDesk) -> JSONResponse:
    """Says whether the database answers. It needs no token, so it gives no cause."""
    try:
        desk.press.require_healthy()
    except PressError:
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(desk: TheDesk) -> PlainTextResponse:
    """Reports the stock, the jobs and the workers to Prometheus."""
    # Every value is read from SQL when it is asked for, so each request has its own registry.
    registry = CollectorRegistry()

    def gauge(name: str, about: str, *labels: str) -> Gauge:
        return Gauge(name, about, labels, namespace="sudoku_press", registry=registry)

    puzzles = gauge("puzzles", "Puzzles in stock.", "kind", "level", "state")
    for row in desk.press.stats():
        puzzles.labels(row.kind, row.level, "used").set(row.used)
        puzzles.labels(row.kind, row.level, "unused").set(row.unused)
    jobs = gauge("jobs", "Jobs by state.", "state")
    for state, count in desk.press.count_jobs_by_state().items():
        jobs.labels(state).set(count)
    rates = (job.rate for job in desk.jobs.running() if job.state == "running" and not job.title)
    gauge("puzzles_per_second", "Mean rate of the running jobs, summed.").set(sum(rates))
    workers = desk.press.workers()
    gauge("workers", "Live workers.").set(len(workers))
    gauge("worker_slots", "Processes of the live workers.").set(sum(w.slots for w in workers))
    return PlainTextResponse(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
