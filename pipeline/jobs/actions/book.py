"""The book action reserves the puzzles of a series, and then typesets and proofs its volumes.

Without shared storage it has no batches, because the ledger and the volumes' own files already make
a build safe to run again. What the stock lacks is ordered as generation jobs, which are the book's
children.
"""

from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.errors import JobStopped, PressError, Released, file_errors
from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.heartbeat import heartbeat
from pipeline.jobs.retry import with_retries
from pipeline.model.records import Job, Volume
from pipeline.stages.order import Order
from pipeline.storage import storage_of
from pipeline.store.batches import LEASE_SECONDS
from pipeline.store.job_transaction import STALE_SECONDS, JobRow, JobState, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.publishing.series import SeriesFolder
    from pipeline.publishing.spec import BookSpec


@dataclass(frozen=True)
class BookSettings:
    spec: dict[str, Any]  # These are the keys of the spec, with absolute paths.
    out: str
    replace: bool
    downloadable: bool = True  # It is false if `out` is a user's own folder, and not a desk's.


@dataclass(frozen=True)
class BookCheckpoint:
    volumes: list[Volume] = field(default_factory=list)  # These are written and proofed.
    reservation: dict[str, Any] | None = None  # It is set while the last child's order is open.


class BuildBook(Action[BookSettings, BookCheckpoint]):
    name = "book"
    settings_type, checkpoint_type = BookSettings, BookCheckpoint

    def checkpoint(self, job: JobRow) -> BookCheckpoint:
        volumes = [Volume(**volume) for volume in job.checkpoint.get("volumes", [])]
        return BookCheckpoint(volumes, job.checkpoint.get("reservation"))

    def volumes(self, job: JobRow) -> list[Volume]:
        return self.checkpoint(job).volumes

    def begin(self, job: JobTransaction, settings: BookSettings) -> None:
        job.change(total=settings.spec.get("volumes", 1))

    def run(self, producer: "Producer") -> None:
        # Workers load the actions too, and have no use for the PDF libraries.
        from pipeline.publishing.series import SeriesFolder
        from pipeline.publishing.spec import load_spec

        settings = self.settings(producer.job)
        spec = load_spec(None, settings.spec)
        folder = SeriesFolder(producer.store, *storage_of(settings.out))

        def show_life() -> None:
            with producer.store.jobs.changing(producer.job.id) as job:
                job.record_progress()

        with heartbeat(min(LEASE_SECONDS, STALE_SECONDS) / 3, show_life), file_errors(settings.out):
            try:
                _reserve(producer, spec, settings.replace)
                producer.require_ownership()
                _build(producer, spec, settings, folder)
            except PressError as error:
                # A job that is resumed may find that its title has gone to another book.
                if isinstance(error, Released) or producer.job.seconds:
                    _withdraw(producer, spec, folder)
                raise

    def details(self, job: JobRow) -> dict[str, Any]:
        return {"title": self.settings(job).spec.get("title", "Sudoku")}


def _reserve(producer: "Producer", spec: "BookSpec", replacing: bool) -> None:
    """A resumed build goes on from its last order, so that it orders what it would have."""
    from pipeline.publishing.selection import Reservation, reserve_after, reserve_from_stock

    store, saved = producer.store, BOOK.checkpoint(producer.job)

    def close_order() -> None:
        producer.change(lambda job: job.save_checkpoint(replace(saved, reservation=None)))

    def go_on(state: Reservation, ended: Job) -> tuple[Reservation, Order | None]:
        """If an order falls short, a resumed build places it anew. If it fails, it is resumed."""
        order = GENERATE.settings(with_retries(partial(store.jobs.get, ended.id)))
        try:
            return with_retries(partial(reserve_after, store, spec, state, order, ended))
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


def _build(
    producer: "Producer", spec: "BookSpec", settings: BookSettings, folder: "SeriesFolder"
) -> None:
    from pipeline.publishing.series import folder_name, manuscript_of, volume_record
    from pipeline.publishing.typesetters import make_volumes

    store, out, done = producer.store, settings.out, list[Volume]()
    requests = (
        (with_retries(partial(manuscript_of, store, spec, n)), Path(out, folder_name(n)))
        for n in range(1, spec.volumes + 1)
    )
    with closing(make_volumes(requests, min(producer.backend.threads, spec.volumes))) as volumes:
        for made in volumes:
            with_retries(partial(folder.put, made))
            done.append(volume_record(made.manifest, out))
            producer.change(partial(_note_volumes, done))
            if producer.on_volume:
                producer.on_volume(done[-1])
    with_retries(partial(folder.require_reserved, spec, replacing=settings.replace))
    producer.change(lambda job: job.change(state=JobState.DONE))


def _withdraw(producer: "Producer", spec: "BookSpec", folder: "SeriesFolder") -> None:
    """Removes the volumes that the ledger no longer has, from their folder and from the job."""
    with_retries(partial(folder.withdraw_released, spec))

    def forget(job: JobTransaction) -> None:
        _note_volumes([v for v in BOOK.volumes(job.lock()) if Path(v.folder).exists()], job)

    with suppress(JobStopped):
        producer.change(forget)


def _note_volumes(volumes: list[Volume], job: JobTransaction) -> None:
    job.record_progress()
    job.save_checkpoint(BookCheckpoint(volumes))
    job.change(done=len(volumes))


BOOK = BuildBook()
