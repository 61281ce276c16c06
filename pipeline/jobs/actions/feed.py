"""The feed action reserves a puzzle for each day, and then makes and proofs the days' files.

It has no batches of its own. The ledger and the manifest make it safe to run again.
"""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.reserving import ReservingSettings, at_work, free_reserved, reserve
from pipeline.jobs.retry import with_retries
from pipeline.storage import storage_of
from pipeline.store import Store
from pipeline.store.job_transaction import JobRow, JobState, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.publishing.feeds.folder import FeedFolder
    from pipeline.publishing.feeds.spec import FeedSpec
    from pipeline.storage.base import Storage

_SECONDS_A_DAY = 0.2
_DAYS_AT_ONCE = 32


@dataclass(frozen=True)
class FeedCheckpoint:
    reservation: dict[str, Any] | None = None  # It is set while the last child's order is open.


class MakeFeed(Action[ReservingSettings, FeedCheckpoint]):
    name = "feed"
    settings_type, checkpoint_type = ReservingSettings, FeedCheckpoint

    def begin(self, job: JobTransaction, settings: ReservingSettings) -> None:
        job.change(total=len(_spec_of(settings).days))

    def run(self, producer: "Producer") -> None:
        from pipeline.publishing.feeds.folder import FeedFolder

        settings = self.settings(producer.job)
        spec, out = _spec_of(settings), settings.out
        folder = FeedFolder(
            producer.store, *storage_of(out), spec, out, settings.spec, settings.overwrite
        )
        with at_work(producer, out):
            reserve(producer, spec, False, self.checkpoint(producer.job))
            _make(producer, folder)
        producer.change(lambda job: job.change(state=JobState.DONE))

    def abandon(self, store: Store, shared: "Storage | None", job_id: int) -> None:
        free_reserved(store, job_id)

    def desk_folder(self, job: JobRow) -> Path | None:
        return self.settings(job).desk_folder

    def details(self, job: JobRow) -> dict[str, Any]:
        return {"title": self.settings(job).title}


def _spec_of(settings: ReservingSettings) -> "FeedSpec":
    # Workers load the actions too, and have no use for the PDF libraries.
    from pipeline.publishing.feeds.spec import FeedSpec
    from pipeline.publishing.spec_files import load

    return load(FeedSpec, None, settings.spec)


def _make(producer: "Producer", folder: "FeedFolder") -> None:
    from pipeline.publishing.feeds.days import make_days
    from pipeline.publishing.feeds.selection import issues_of
    from pipeline.publishing.typesetters import make_in_order, processes_for

    issues = with_retries(partial(issues_of, producer.store, folder.spec))
    kept = with_retries(partial(folder.up_to_date, issues))
    if kept:
        with_retries(partial(folder.put, list(kept.values())))
    producer.change(partial(_count, done := len(kept), len(issues)))
    left = [issue for issue in issues if issue.puzzle.date not in kept]
    requests = [
        partial(make_days, folder.spec, left[start : start + _DAYS_AT_ONCE])
        for start in range(0, len(left), _DAYS_AT_ONCE)
    ]
    processes = processes_for(producer.backend.threads, len(requests), _SECONDS_A_DAY * len(left))
    with closing(make_in_order(requests, processes)) as made:
        for days in made:
            with_retries(partial(folder.put, days))
            producer.change(partial(_count, done := done + len(days), len(issues)))
            producer.report()


def _count(done: int, total: int, job: JobTransaction) -> None:
    job.record_progress()
    job.change(done=done, total=total)


FEED = MakeFeed()
