"""Jobs as users see them."""

from sqlalchemy import Connection, select

from pipeline.engine.levels import Level
from pipeline.records import Job, Quota
from pipeline.store import jobs, quotas
from pipeline.store.batches import BatchState
from pipeline.store.models import batches


def report(connection: Connection, job_id: int) -> Job:
    job = jobs.get(connection, job_id)
    failed = select(batches.c.number, batches.c.stage, batches.c.error).filter_by(
        job_id=job_id, state=BatchState.FAILED
    )
    return Job(
        id=job.id,
        action=job.action,
        state=job.state,
        done=job.done,
        total=job.total,
        seconds=round(job.seconds, 2),
        seed=job.settings.get("seed"),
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
        errors=tuple(
            f"batch {number} was set aside at {stage}: {error}"
            for number, stage, error in connection.execute(failed.order_by(batches.c.number))
        ),
    )
