"""What the actions that reserve puzzles in the ledger do alike: those of books and of feeds.

What the stock lacks is ordered as generation jobs, which are the job's children.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.errors import PressError, file_errors
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.heartbeat import heartbeat
from pipeline.jobs.retry import with_retries
from pipeline.model.records import Job
from pipeline.stages.order import Order
from pipeline.store import Store
from pipeline.store.batches import LEASE_SECONDS
from pipeline.store.job_transaction import STALE_SECONDS, JobState

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.publishing.spec import Spec

_GIVEN_UP = (JobState.FAILED, JobState.CANCELLED)


@dataclass(frozen=True)
class ReservingSettings:
    spec: dict[str, Any]  # These are the keys of the spec, with absolute paths.
    out: str
    replace: bool = False
    overwrite: bool = False
    # This is the key of its series and the contents of its issues. An older job has none.
    claim: list[str] | None = None
    downloadable: bool = False  # It is true if `out` is a desk's folder, and not a user's own.

    @property
    def desk_folder(self) -> Path | None:
        return Path(self.out) if self.downloadable else None

    @property
    def title(self) -> str:
        return str(self.spec.get("title", "Sudoku"))


@contextmanager
def at_work(producer: "Producer", out: str) -> Iterator[None]:
    """Shows that a job with no batches is alive."""

    def show_life() -> None:
        with producer.store.jobs.changing(producer.job.id) as job:
            job.record_progress()

    with heartbeat(min(LEASE_SECONDS, STALE_SECONDS) / 3, show_life), file_errors(out):
        yield


def reserve(producer: "Producer", spec: "Spec", replacing: bool, saved: Any) -> None:
    """A resumed job goes on from its last order, so that it orders what it would have.

    `saved` is the job's checkpoint, whose `reservation` is set while an order is open.
    """
    # Workers load the actions too, and have no use for the PDF libraries.
    from pipeline.publishing.ordering import reserve_after, reserve_from_stock
    from pipeline.publishing.shares import Reservation

    store = producer.store

    def close_order() -> None:
        producer.change(lambda job: job.save_checkpoint(replace(saved, reservation=None)))

    def go_on(state: Reservation, ended: Job) -> tuple[Reservation, Order | None]:
        """If an order falls short, a resumed job places it anew. If it fails, it is resumed."""
        order = GENERATE.settings(with_retries(partial(store.jobs.get, ended.id)))
        try:
            return with_retries(partial(reserve_after, store, spec, state, replacing, order, ended))
        except PressError:
            if ended.state != JobState.FAILED:
                close_order()
            raise

    children = producer.finish_children()
    if saved.reservation:
        state, order = go_on(Reservation(**saved.reservation), children[-1])
    else:
        state = Reservation(shortages=len(children))
        state, order = with_retries(partial(reserve_from_stock, store, spec, state, replacing))
    while order:
        waiting = replace(saved, reservation=asdict(state))
        state, order = go_on(state, producer.run_child(GENERATE, order, waiting))
    close_order()


def free_reserved(store: Store, job_id: int) -> bool:
    """Frees the issues without files of a job that was given up, and tells whether it was.

    They are left if another job, which is running or paused, is making the same.
    """
    row = store.jobs.get(job_id)
    if row.state not in _GIVEN_UP or not (claim := row.settings.get("claim")):
        return False

    def may_free() -> bool:
        states = JobState.RUNNING, JobState.PAUSED
        others = (
            job for state in states for job in store.jobs.find(state=state, action=row.action)
        )
        return all(job.settings.get("claim") != claim for job in others)

    store.catalogue.free_unfinished(claim[0], claim[1], may_free)
    return True
