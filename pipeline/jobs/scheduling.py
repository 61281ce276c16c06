"""Moves a job's batches on. A producer, a local thread or a worker may do so at any time."""

from pipeline.jobs.actions import action_of
from pipeline.store.batches import MOST_ATTEMPTS, BatchState, Message
from pipeline.store.job_transaction import JobState, JobTransaction

_SPARE = 2  # A job may have so many batches beyond two for each of the workers' slots.
_TIDY_EVERY = 256  # The counts of the stock are summed up after so many batches, and at the end.


def advance(job: JobTransaction, threads: int | None) -> list[Message]:
    """Plans batches, takes back lost ones, and ends the job when none is left.

    `threads` is None on the cluster. The messages that it returns are sent after the commit.
    """
    row = job.lock()
    action = action_of(row)
    if row.state == JobState.CANCELLED:
        drop_batches(job)  # One that was being committed at the time escaped the cancellation.
    if row.state != JobState.RUNNING or row.on_workers != (threads is None) or not action.queues:
        return []
    if job.has_lost_parent():
        return []  # It goes on when the parent does.
    counts = job.batches.count_by_state()
    failed = counts.pop(BatchState.FAILED, 0)
    if failed and action.stops_at_failure(row):
        job.change(state=JobState.FAILED)
        return []
    under_way, limit = sum(counts.values()), window(job, threads)
    room = limit - under_way + counts.get(BatchState.ANSWERED, 0)
    # Where batch after batch fails, the rest would too.
    if room > 0 and failed < MOST_ATTEMPTS and (added := action.plan(job, room)):
        job.change(batch_count=row.batch_count + added)
        under_way += added
    if not under_way and action.is_planned(row):
        is_short = any(quota.stored < quota.wanted for quota in job.quotas())
        ending = JobState.SHORT if is_short else JobState.DONE
        job.change(state=JobState.FAILED if failed else ending)
    now = job.lock()
    if now.state != row.state or now.batch_count // _TIDY_EVERY > row.batch_count // _TIDY_EVERY:
        job.sum_up_stock_changes()
    # On a queue that no worker serves, messages would only pile up.
    return job.batches.lease_due(job.served_queues() if threads is None else action.queues)


def window(job: JobTransaction, threads: int | None) -> int:
    """Says how many batches a job may have under way.

    That is enough to keep every slot busy, and so few that another job's batches never wait long.
    """
    return 2 * job.count_worker_slots() + _SPARE if threads is None else threads + 1


def drop_batches(job: JobTransaction) -> None:
    """Deletes a cancelled job's batches, and lets its action note what they were."""
    action_of(job.lock()).note_dropped(job, job.batches.discard())
