"""The rerate action rates again the stored puzzles that an older rater rated."""

from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType

from pipeline.jobs.actions.action import Action, Commit
from pipeline.kinds import kind_named
from pipeline.stages.rate import rate
from pipeline.store import Store
from pipeline.store.batches import Batch, Notes
from pipeline.store.job_transaction import JobRow, JobTransaction

_BATCH = 1000


@dataclass(frozen=True)
class RerateSettings:
    """There is nothing to choose: every stale rating is replaced."""


@dataclass(frozen=True)
class RerateCheckpoint:
    after: int = 0  # Batches have been made for the puzzles up to this row number.


def run_rate(store: Store, batch: Batch) -> Commit:
    stale = store.stock.stale_in_span(batch.notes["after"], batch.notes["last"])
    fresh = [
        puzzle
        for kind, group in groupby(stale, key=lambda puzzle: puzzle.kind)
        for puzzle in rate(kind_named(kind), list(group))
    ]

    def commit(job: JobTransaction) -> None:
        job.replace_ratings(fresh)
        job.record_progress(len(fresh))
        if (row := job.lock()).done > (row.total or 0):  # A newer rater has resumed the job.
            job.change(total=row.done)
        job.batches.delete(batch.number)

    return commit


class Rerate(Action[RerateSettings, RerateCheckpoint]):
    name = "rerate"
    settings_type, checkpoint_type = RerateSettings, RerateCheckpoint
    stages = MappingProxyType({"rate": run_rate})

    def can_detach(self, job: JobRow) -> bool:
        return True

    def begin(self, job: JobTransaction, settings: RerateSettings) -> None:
        job.change(total=job.count_stale_ratings())

    def plan(self, job: JobTransaction, room: int) -> int:
        """A batch is a span of row numbers."""
        row = job.lock()
        after, added = self.checkpoint(row).after, 0
        while added < room and (last := job.end_of_stale_span(after, _BATCH)):
            job.batches.create(row.batch_count + added, "rate", {"after": after, "last": last})
            job.save_checkpoint(RerateCheckpoint(last))
            after, added = last, added + 1
        return added

    def note_dropped(self, job: JobTransaction, dropped: list[Notes]) -> None:
        """Planning starts over, and passes the puzzles that are no longer stale."""
        job.save_checkpoint(RerateCheckpoint())


RERATE = Rerate()
