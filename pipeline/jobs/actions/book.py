"""The book action reserves the puzzles of a series, and then typesets and proofs its volumes.

Without shared storage it has no batches, because the ledger and the volumes' own files already make
a build safe to run again. What the stock lacks is ordered as generation jobs, which are the book's
children.
"""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.errors import file_errors
from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.heartbeat import heartbeat
from pipeline.model.records import Volume
from pipeline.store.job_transaction import STALE_SECONDS, JobRow, JobState, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer


@dataclass(frozen=True)
class BookSettings:
    spec: dict[str, Any]  # These are the keys of the spec, with absolute paths.
    out: str
    replace: bool
    downloadable: bool = True  # It is false if `out` is a user's own folder, and not a desk's.


@dataclass(frozen=True)
class BookCheckpoint:
    volumes: list[Volume] = field(default_factory=list)  # These are written and proofed.


class BuildBook(Action[BookSettings, BookCheckpoint]):
    name = "book"
    settings_type, checkpoint_type = BookSettings, BookCheckpoint

    def checkpoint(self, job: JobRow) -> BookCheckpoint:
        return BookCheckpoint([Volume(**volume) for volume in job.checkpoint.get("volumes", [])])

    def volumes(self, job: JobRow) -> list[Volume]:
        return self.checkpoint(job).volumes

    def begin(self, job: JobTransaction, settings: BookSettings) -> None:
        job.change(total=settings.spec.get("volumes", 1))

    def run(self, producer: "Producer") -> None:
        # Workers load the actions too, and have no use for the PDF libraries.
        from pipeline.publishing import selection, series
        from pipeline.publishing.spec import load_spec

        settings, store = self.settings(producer.job), producer.store
        spec, out = load_spec(None, settings.spec), Path(settings.out)
        made: list[Volume] = []

        def show_life() -> None:
            with store.jobs.changing(producer.job.id) as job:
                job.record_progress()

        def note_volumes(job: JobTransaction) -> None:
            job.record_progress()
            job.save_checkpoint(BookCheckpoint(made))
            job.change(done=len(made))
            if len(made) == spec.volumes:
                job.change(state=JobState.DONE)

        with heartbeat(STALE_SECONDS / 3, show_life), file_errors(out):
            earlier_orders = producer.finish_children()
            order = partial(producer.run_child, GENERATE)
            selection.reserve(store, spec, order, settings.replace, earlier_orders)
            producer.require_ownership()
            for volume in series.build(store, spec, out, producer.backend.threads):
                made.append(volume)
                producer.change(note_volumes)
                if producer.on_volume:
                    producer.on_volume(volume)

    def details(self, job: JobRow) -> dict[str, Any]:
        return {"title": self.settings(job).spec.get("title", "Sudoku")}


BOOK = BuildBook()
