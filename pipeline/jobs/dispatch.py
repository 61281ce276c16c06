"""Moves a job on. Anyone may do so at any time: a producer, a local thread or a worker."""

from sqlalchemy import Connection

from pipeline.jobs.bulk import RATE, SOLVE
from pipeline.jobs.generation import GENERATE
from pipeline.jobs.importing import IMPORT
from pipeline.jobs.rerating import RERATE
from pipeline.store import batches, jobs, quotas, workers
from pipeline.store.batches import BatchState, Message
from pipeline.store.jobs import JobState

ACTIONS = {"generate": GENERATE, "rerate": RERATE, "solve": SOLVE, "rate": RATE, "import": IMPORT}

_SPARE = 2  # batches beyond two for each of the workers' slots


def advance(connection: Connection, job_id: int, threads: int | None) -> list[Message]:
    """Plans batches, takes back lost ones, and closes the job when none is left.

    `threads` is None on the cluster. Returns the messages to send once this has committed.
    """
    job = jobs.get(connection, job_id, lock=True)
    if job.state == JobState.CANCELLED:
        batches.discard(connection, job_id)
    if job.state != JobState.RUNNING or job.on_workers != (threads is None):
        return []
    counts = batches.count_by_state(connection, job_id)
    failed = counts.pop(BatchState.FAILED, 0)
    under_way = sum(counts.values())
    limit, plan = window(connection, threads), ACTIONS[job.action].plan
    # Where batch after batch fails, the rest would too.
    if plan and under_way < limit and failed < batches.MOST_ATTEMPTS:
        if added := plan(connection, job, limit - under_way):
            jobs.change(connection, job_id, batch_count=job.batch_count + added)
        under_way += added
    if not under_way and job.total is not None:
        short = any(quota.stored < quota.wanted for quota in quotas.of_job(connection, job_id))
        ending = JobState.SHORT if short else JobState.DONE
        jobs.change(connection, job_id, state=JobState.FAILED if failed else ending)
    if threads is None and limit == _SPARE:
        return []  # no worker is alive, and messages would only pile up
    return batches.release(connection, job_id)


def window(connection: Connection, threads: int | None) -> int:
    """How many batches a job may have under way.

    Enough to keep every slot busy, and so few that another job's batches never wait long.
    """
    if threads is not None:
        return threads + 1
    return 2 * sum(worker.slots for worker in workers.alive(connection)) + _SPARE
