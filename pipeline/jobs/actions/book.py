"""The book action reserves the puzzles of a series, and then typesets and proofs its volumes.

Without shared storage it has no batches, because the ledger and the volumes' own files already make
a build safe to run again.
"""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pipeline.errors import JobStopped, PressError, Released
from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.reserving import ReservingSettings, at_work, free_reserved, reserve
from pipeline.jobs.retry import with_retries
from pipeline.model.records import Volume
from pipeline.storage import storage_of
from pipeline.store import Store
from pipeline.store.batches import Batch
from pipeline.store.job_transaction import JobRow, JobState, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.publishing.series import SeriesFolder
    from pipeline.publishing.spec import BookSpec
    from pipeline.storage.base import Storage

_SECONDS_A_VOLUME, _SECONDS_A_PUZZLE = 0.15, 0.004  # Typesetting and proof take about so long.


@dataclass(frozen=True)
class BookSettings(ReservingSettings):
    downloadable: bool = True  # Only a desk made the stored jobs that lack this.
    may_rise: bool = True  # It is false in a stored job that lacks it, which picks at random.
    supersedes: list[str] = field(default_factory=list)  # It names the editions that it corrects.

    @classmethod
    def stored_in(cls, job: JobRow | Batch) -> Self:
        return cls(**{"may_rise": False, **job.settings})

    def for_picking(self, spec: "BookSpec") -> "BookSpec":
        return spec if self.may_rise else spec.model_copy(update={"rising": False})

    def folder(
        self, store: Store, at: "tuple[Storage, str] | None" = None, spec: "BookSpec | None" = None
    ) -> "SeriesFolder":
        """A worker reaches the folder and the spec's files by its own ways."""
        # Workers load the actions too, and only a book needs the PDF libraries.
        from pipeline.publishing.series import SeriesFolder
        from pipeline.publishing.spec_files import load_spec

        where, spec = at or storage_of(self.out), spec or load_spec(None, self.spec)
        return SeriesFolder(
            store, *where, spec, self.out, self.spec, self.replace, self.overwrite, self.supersedes
        )

    def discard_drafts(self, store: Store, at: "tuple[Storage, str] | None" = None) -> None:
        from pipeline.publishing.series import discard_freed_drafts

        if self.replace and self.claim:
            with suppress(PressError, OSError):
                where = at or storage_of(self.out)
                discard_freed_drafts(store, *where, self.claim[0], self.claim[1])


@dataclass(frozen=True)
class BookCheckpoint:
    volumes: list[Volume] = field(default_factory=list)  # These are written and proofed.
    reservation: dict[str, Any] | None = None  # It is set while the last child's order is open.


class BuildBook(Action[BookSettings, BookCheckpoint]):
    name = "book"
    settings_type, checkpoint_type = BookSettings, BookCheckpoint

    def settings(self, job: JobRow | Batch) -> BookSettings:
        return BookSettings.stored_in(job)

    def checkpoint(self, job: JobRow) -> BookCheckpoint:
        volumes = [Volume(**volume) for volume in job.checkpoint.get("volumes", [])]
        return BookCheckpoint(volumes, job.checkpoint.get("reservation"))

    def volumes(self, job: JobRow) -> list[Volume]:
        """The volumes of a replacement take their places only at the end."""
        is_waiting = self.settings(job).replace and job.state != JobState.DONE
        return [] if is_waiting else self.checkpoint(job).volumes

    def begin(self, job: JobTransaction, settings: BookSettings) -> None:
        job.change(total=settings.spec.get("volumes", 1))

    def run(self, producer: "Producer") -> None:
        settings = self.settings(producer.job)
        folder = settings.folder(producer.store)
        with at_work(producer, settings.out):
            try:
                spec = settings.for_picking(folder.spec)
                reserve(producer, spec, settings.replace, self.checkpoint(producer.job))
                producer.require_ownership()
                _build(producer, folder)
            except PressError as error:
                # A job that is resumed may find that its title has gone to another book.
                if isinstance(error, Released) or producer.job.seconds:
                    _withdraw(producer, folder)
                raise

    def abandon(self, store: Store, shared: "Storage | None", job_id: int) -> None:
        if free_reserved(store, job_id):
            self.settings(store.jobs.get(job_id)).discard_drafts(store)

    def desk_folder(self, job: JobRow) -> Path | None:
        return self.settings(job).desk_folder

    def details(self, job: JobRow) -> dict[str, Any]:
        return {"title": self.settings(job).title}


def _build(producer: "Producer", folder: "SeriesFolder") -> None:
    from pipeline.publishing.series import folder_name, manuscript_of, volume_record
    from pipeline.publishing.typesetters import make_in_order, processes_for
    from pipeline.publishing.volume import make_volume

    store, spec, out, done = producer.store, folder.spec, folder.out, list[Volume]()
    announce = producer.on_volume or (lambda volume: None)
    requests = (
        partial(
            make_volume,
            with_retries(partial(manuscript_of, store, spec, n)),
            Path(out, folder_name(n)),
        )
        for n in range(1, spec.volumes + 1)
    )
    puzzles = sum(section.count for section in spec.sections)
    seconds = spec.volumes * (_SECONDS_A_VOLUME + _SECONDS_A_PUZZLE * puzzles)
    processes = processes_for(producer.backend.threads, spec.volumes, seconds)
    with closing(make_in_order(requests, processes)) as volumes:
        for made in volumes:
            with_retries(partial(folder.put, made))
            done.append(volume_record(made.manifest, out))
            producer.change(partial(_note_volumes, done))
            if not folder.replacing:
                announce(done[-1])
    with_retries(folder.finish)
    producer.change(lambda job: job.change(state=JobState.DONE))
    for volume in done if folder.replacing else []:
        announce(volume)


def _withdraw(producer: "Producer", folder: "SeriesFolder") -> None:
    """Removes the volumes that the ledger no longer has, from their folder and from the job."""
    with_retries(folder.withdraw_released)

    def forget(job: JobTransaction) -> None:
        volumes = BOOK.checkpoint(job.lock()).volumes
        _note_volumes([volume for volume in volumes if Path(volume.folder).exists()], job)

    with suppress(JobStopped):
        producer.change(forget)


def _note_volumes(volumes: list[Volume], job: JobTransaction) -> None:
    job.record_progress()
    job.save_checkpoint(BookCheckpoint(volumes))
    job.change(done=len(volumes))


BOOK = BuildBook()
