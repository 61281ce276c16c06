"""Moves a job's batches on. A producer, a local thread or a worker may do so at any time."""

from pipeline.jobs.actions import ACTIONS
from pipeline.store.batches import MOST_ATTEMPTS, BatchState, Message
from pipeline.store.job_transaction import JobState, JobTransaction

_SPARE = 2  # A job may have so many batches beyond two for each of the workers' slots.


def advance(job: JobTransaction, threads: int | None) -> list[Message]:
    """Plans batches, takes back lost ones, and ends the job when none is left.

    `threads` is None on the cluster. The messages that it returns are sent after the commit.
    """
    row = job.lock()
    action = ACTIONS[row.action]
    if row.state == JobState.CANCELLED:
        drop_batches(job)  # One that was being committed at the time escaped the cancellation.
    if row.state != JobState.RUNNING or row.on_workers != (threads is None) or not action.stages:
        return []
    counts = job.batches.count_by_state()
    failed = counts.pop(BatchState.FAILED, 0)
    under_way, limit = sum(counts.values()), window(job, threads)
    # Where batch after batch fails, the rest would too.
    has_room = under_way < limit and failed < MOST_ATTEMPTS
    if has_room and (added := action.plan(job, limit - under_way)):
        job.change(batch_count=row.batch_count + added)
        under_way += added
    if not under_way and action.is_planned(row):
        is_short = any(quota.stored < quota.wanted for quota in job.quotas())
        ending = JobState.SHORT if is_short else JobState.DONE
        job.change(state=JobState.FAILED if failed else ending)
    if threads is None and limit == _SPARE:
        return []  # No worker is alive, and messages would only pile up.
    return job.batches.lease_due()


def window(job: JobTransaction, threads: int | None) -> int:
    """Says how many batches a job may have under way.

    That is enough to keep every slot busy, and so few that another job's batches never wait long.
    """
    return 2 * job.count_worker_slots() + _SPARE if threads is None else threads + 1


def drop_batches(job: JobTransaction) -> None:
    """Deletes a cancelled job's batches, and lets its action note what they were."""
    if dropped := job.batches.discard():
        ACTIONS[job.lock().action].note_dropped(job, dropped)
