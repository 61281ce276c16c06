"""The generate action stores exactly so many new puzzles of each level.

A batch owns a share of one level's quota and a random stream, and stores the first puzzles of that
stream that fit and are new. It goes round generate, check and rate until it has them all, or
has tried its budget of grids in a row in vain.

Usually batches have no bearing on one another. But two may find the same puzzle on a small grid,
and one may run out of budget in a narrow order. Such batches *take turns*: they all work at once,
but each holds its puzzles until those before it in its level have stored theirs. So what a job
stores does not depend on who runs its batches, in what order, or how often.
"""

import math
from dataclasses import asdict, dataclass, field, replace
from types import MappingProxyType
from typing import Any

from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.rounds import (
    Share,
    largest_batch,
    run_check,
    run_generate,
    run_rate,
    takes_turns,
)
from pipeline.stages.order import Order
from pipeline.store.batches import Notes
from pipeline.store.job_transaction import JobRow, JobTransaction, QuotaRow

_MOST_WAITING = 64  # So many batches may wait for their turn, and one more for each worker's slot.


@dataclass(frozen=True)
class GenerateCheckpoint:
    dropped: list[Share] = field(default_factory=list)  # Cancelling dropped the batches of these.


def _batch_size(order: Order, quota: QuotaRow) -> int:
    """The size depends on the order alone, because batches decide the streams and the puzzles."""
    criteria = order.criteria(quota.level)
    largest = largest_batch(criteria)
    if criteria.is_narrowed:
        return min(largest, math.ceil(quota.wanted / 64))
    return min(largest, max(largest // 8, math.ceil(quota.wanted / 8)))


def _wake_next(job: JobTransaction) -> int:
    """Wakes each batch whose turn has come, and says how many more may wait."""
    quotas, waiting = {quota.level: quota for quota in job.quotas()}, job.batches.waiting()
    for number, notes in waiting.items():
        if (quota := quotas[notes["level"]]).gave_up:
            job.batches.delete(number)
        elif notes["start"] <= quota.stored:
            job.batches.wake(number)
    return max(0, _MOST_WAITING + job.count_worker_slots() - len(waiting))


class Generate(Action[Order, GenerateCheckpoint]):
    name = "generate"
    settings_type, checkpoint_type = Order, GenerateCheckpoint
    stages = MappingProxyType({"generate": run_generate, "check": run_check, "rate": run_rate})

    def can_detach(self, job: JobRow) -> bool:
        return True

    def checkpoint(self, job: JobRow) -> GenerateCheckpoint:
        return GenerateCheckpoint([Share(**share) for share in job.checkpoint.get("dropped", [])])

    def begin(self, job: JobTransaction, settings: Order) -> None:
        job.add_quotas([QuotaRow(level, count) for level, count in settings.levels.items()])
        job.change(total=sum(settings.levels.values()))

    def plan(self, job: JobTransaction, room: int) -> int:
        """Dropped shares come back first. New ones then keep the levels abreast."""
        row, quotas = job.lock(), [quota for quota in job.quotas() if not quota.gave_up]
        order, levels = self.settings(row), {quota.level for quota in quotas}
        dropped = [share for share in self.checkpoint(row).dropped if share.level in levels]
        dropped.sort(key=lambda share: share.start)  # No share can then wait for a dropped one.
        if takes_turns(order):
            # A spare batch would only take time from the one whose turn it is.
            room = min(room if row.on_workers else room - 1, _wake_next(job))
        if shares := dropped[:room]:
            job.save_checkpoint(GenerateCheckpoint(dropped[room:]))
        while len(shares) < room and (unplanned := [q for q in quotas if q.planned < q.wanted]):
            quota = min(unplanned, key=lambda quota: quota.planned / quota.wanted)
            size = min(_batch_size(order, quota), quota.wanted - quota.planned)
            shares.append(Share(quota.level, quota.planned, size))
            quota.planned += size
            job.save_quota(quota)
        for number, share in enumerate(shares, row.batch_count):
            job.batches.create(number, "generate", asdict(share))
        return len(shares)

    def stops_at_failure(self, job: JobRow) -> bool:
        return takes_turns(self.settings(job))

    def note_dropped(self, job: JobTransaction, dropped: list[Notes]) -> None:
        """A share goes back to where it last stored, since the puzzles in hand are lost."""
        shares = [replace(Share(**notes), next_draw=notes["counted_draws"]) for notes in dropped]
        job.save_checkpoint(GenerateCheckpoint(self.checkpoint(job.lock()).dropped + shares))

    def details(self, job: JobRow) -> dict[str, Any]:
        order = self.settings(job)
        return {"seed": order.seed, "kind": order.kind}


GENERATE = Generate()
