"""Jobs as users see them."""

from sqlalchemy import Connection, select

from pipeline.model.levels import Level
from pipeline.model.records import Job, Quota
from pipeline.store import jobs, models, quotas, workers
from pipeline.store.batches import BatchState
from pipeline.store.models import batches

# Shown for a running job that nothing has worked on lately: its process or its workers are gone.
STALLED = "stalled"


def latest(connection: Connection, limit: int) -> list[Job]:
    ids = connection.scalars(
        select(models.jobs.c.id).order_by(models.jobs.c.id.desc()).limit(limit)
    )
    return [report(connection, job_id) for job_id in ids.all()]


def report(connection: Connection, job_id: int) -> Job:
    job = jobs.get(connection, job_id)
    failed = select(batches.c.number, batches.c.stage, batches.c.error).filter_by(
        job_id=job_id, state=BatchState.FAILED
    )
    set_aside = [
        f"batch {number} was set aside at {stage}: {error}"
        for number, stage, error in connection.execute(failed.order_by(batches.c.number))
    ]
    running = job.state == jobs.JobState.RUNNING
    stalled = running and jobs.is_stale(connection, job_id)
    rate = job.done / job.seconds if job.seconds else 0.0
    foreseeable = running and not stalled and rate
    return Job(
        id=job.id,
        action=job.action,
        state=STALLED if stalled else job.state,
        done=job.done,
        total=job.total,
        seconds=round(job.seconds, 2),
        rate=round(rate, 1),
        seconds_left=round((job.total - job.done) / rate) if foreseeable and job.total else None,
        workers=len(workers.alive(connection)) if job.on_workers else None,
        outcomes=dict(sorted(job.bookmark.get("output", {}).get("outcomes", {}).items())),
        seed=job.settings.get("seed"),
        kind=job.settings.get("kind"),
        quotas=tuple(
            Quota(
                level=Level(row.level),
                wanted=row.wanted,
                stored=row.stored,
                tried=row.tried,
                gave_up=row.gave_up,
            )
            for row in quotas.of_job(connection, job_id)
        ),
        errors=tuple(filter(None, [job.bookmark.get("error"), *set_aside])),
        title=job.settings["spec"].get("title", "Sudoku") if job.action == "book" else None,
    )
