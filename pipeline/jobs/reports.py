"""Turns what the store knows of a job into the record that users see."""

from typing import Any

from pipeline.errors import Damaged
from pipeline.jobs.actions import action_of
from pipeline.model.levels import Level
from pipeline.model.records import Job, Quota
from pipeline.store.job_transaction import JobState
from pipeline.store.jobs import JobStatus

# A running job is shown so if nothing has worked on it lately: its process or its workers are gone.
STALLED = "stalled"


def as_job(status: JobStatus) -> Job:
    try:
        return _as_job(status)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise Damaged(f"job {status.row.id}") from None


def _as_job(status: JobStatus) -> Job:
    job = status.row
    rate = job.done / job.seconds if job.seconds else 0.0
    is_moving = job.state == JobState.RUNNING and not status.is_stalled and rate
    details: dict[str, Any] = {"seed": None, "outcomes": {}} | action_of(job).details(job)
    obstacles = details.pop("errors", ())
    return Job(
        id=job.id,
        action=job.action,
        state=STALLED if status.is_stalled else job.state,
        done=job.done,
        total=job.total,
        seconds=round(job.seconds, 2),
        rate=round(rate, 1),
        seconds_left=round((job.total - job.done) / rate) if is_moving and job.total else None,
        workers=status.workers,
        quotas=tuple(
            Quota(
                level=Level(row.level),
                wanted=row.wanted,
                stored=row.stored,
                tried=row.tried,
                gave_up=row.gave_up,
            )
            for row in status.quotas
        ),
        errors=tuple(filter(None, [job.error, *status.failures, *obstacles])),
        parent=job.parent_id,
        **details,
    )
