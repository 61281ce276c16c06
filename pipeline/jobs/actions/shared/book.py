"""Building a series on shared storage. A job goes through these steps:

`reserve`  Enters the volumes in the ledger. If the stock falls short, it orders a generation job
           as the book's child, and is run again when that has ended.
`volume`   Typesets and proofs one volume.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.errors import Outage, PressError, Released, file_errors
from pipeline.jobs.actions.action import Commit
from pipeline.jobs.actions.book import BookSettings
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.actions.reserving import free_reserved
from pipeline.jobs.actions.shared.action import (
    Copy,
    SharedAction,
    SharedCheckpoint,
    SharedSettings,
    Task,
)
from pipeline.jobs.actions.shared.scratch import Scratch
from pipeline.jobs.retry import with_retries
from pipeline.model.records import Volume
from pipeline.store import Store
from pipeline.store.batches import Batch, Notes
from pipeline.store.job_transaction import JobRow, JobState, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.publishing.series import SeriesFolder
    from pipeline.publishing.spec import BookSpec
    from pipeline.storage.base import Storage

_ENDED = (JobState.DONE, JobState.SHORT, JobState.FAILED)


@dataclass(frozen=True, kw_only=True)
class SharedBookSettings(BookSettings, SharedSettings):
    pass


@dataclass(frozen=True, kw_only=True)
class SharedBookCheckpoint(SharedCheckpoint):
    reservation: dict[str, Any] = field(default_factory=dict)
    child: int | None = None  # The reservation waits for this job.
    is_reserved: bool = False
    planned: int = 0  # Batches have been made for the volumes up to this one.
    made: list[Volume] = field(default_factory=list)  # These are proofed, in any order.
    copied: int = 0  # The producer has copied out the volumes up to this one.


_Task = Task[SharedBookSettings]


class SharedBook(SharedAction[SharedBookSettings, SharedBookCheckpoint]):
    name = queue = "book"
    settings_type, checkpoint_type = SharedBookSettings, SharedBookCheckpoint

    def settings(self, job: JobRow | Batch) -> SharedBookSettings:
        return SharedBookSettings.stored_in(job)

    def checkpoint(self, job: JobRow) -> SharedBookCheckpoint:
        made = [Volume(**volume) for volume in job.checkpoint.get("made", [])]
        return replace(SharedBookCheckpoint(**job.checkpoint), made=made)

    def volumes(self, job: JobRow) -> list[Volume]:
        """Lists the volumes that are in their final place, as far as they follow one another."""
        saved, found = self.checkpoint(job), list[Volume]()
        if self.settings(job).replace and not saved.is_written:
            return []
        for volume in sorted(saved.made, key=lambda volume: volume.volume):
            if volume.volume == len(found) + 1:
                found.append(volume)
        return found if self.can_detach(job) else found[: saved.copied]

    def begin(self, job: JobTransaction, settings: SharedBookSettings) -> None:
        job.change(total=settings.spec.get("volumes", 1))

    def set_up(self, scratch: Scratch, settings: SharedBookSettings) -> None:
        """A worker may read nothing outside shared storage, so fonts and art are copied in."""
        for key, path in _own_files(settings).items():
            with file_errors(path):
                scratch.storage.write(scratch.place(key), path.read_bytes())

    def prepare(self, producer: "Producer") -> None:
        """A job that was given up has freed its puzzles, so it starts again from the ledger."""
        producer.resume_children()
        if self._has_lost_puzzles(producer):
            producer.change(lambda job: self.save(job, made=[], copied=0))
            self.start_new_round(producer)
        else:
            super().prepare(producer)

    def abandon(self, store: Store, shared: "Storage | None", job_id: int) -> None:
        if free_reserved(store, job_id):
            settings = self.settings(store.jobs.get(job_id))
            if settings.out_place is None:
                settings.discard_drafts(store)
            elif shared:
                settings.discard_drafts(store, (shared, settings.out_place))

    def plan(self, job: JobTransaction, room: int) -> int:
        row, saved = job.lock(), self.checkpoint(job.lock())
        is_idle, made = not job.batches.count_by_state(), {volume.volume for volume in saved.made}
        steps: list[Notes] = []
        if not saved.is_reserved:
            if any(child.lock().state not in _ENDED for child in job.children()):
                job.record_progress()
            elif is_idle:
                steps = [{"step": "reserve"}]
        elif left := [n for n in range(saved.planned + 1, (row.total or 0) + 1) if n not in made]:
            steps = [{"step": "volume", "volume": number} for number in left[:room]]
            self.save(job, planned=steps[-1]["volume"])
        elif is_idle and self.can_detach(row) and not saved.is_finished:
            steps = [{"step": "finish"}]
        return self.add_batches(job, steps)

    def step(self, name: str, task: _Task) -> Commit:
        with tempfile.TemporaryDirectory() as folder:
            spec = _spec_on_worker(task, Path(folder))
            try:
                if name == "reserve":
                    return self._reserve(task, task.settings.for_picking(spec))
                return self._make_volume(task, spec, Path(folder, "volume"))
            except Outage:
                raise
            except PressError as error:
                # A job that is resumed may find that its title has gone to another book.
                has_files = isinstance(error, Released) or task.batch.notes["round"]
                if has_files and task.settings.out_place is not None:
                    _folder_on_worker(task, spec).withdraw_released()
                raise

    def write_output(self, task: _Task) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            _folder_on_worker(task, _spec_on_worker(task, Path(folder))).finish()
        return {}

    def rewound(self, job: JobTransaction) -> dict[str, Any]:
        saved, are_kept = self.checkpoint(job.lock()), self.can_detach(job.lock())
        made = [volume for volume in saved.made if are_kept or volume.volume <= saved.copied]
        job.change(done=len(made))
        return {"made": made, "planned": 0, "is_reserved": False}

    def fail(self, job: JobTransaction, error: PressError) -> None:
        """If the job is resumed, it places anew an order that fell short, or reserves anew."""
        super().fail(job, error)
        if isinstance(error, Released):
            self.save(job, made=[], copied=0)
            self.note_dropped(job, job.batches.discard())
        if all(child.lock().state != JobState.FAILED for child in job.children()):
            self.save(job, child=None)

    @contextmanager
    def copying(self, producer: "Producer", scratch: Scratch) -> Iterator[Copy]:
        shown, waited_for = 0, set[int | None]([None])

        def copy(row: JobRow) -> bool:
            nonlocal shown
            saved, is_running = self.checkpoint(row), row.state == JobState.RUNNING
            for volume in self.volumes(row)[shown:]:
                shown += 1
                if producer.on_volume:
                    producer.on_volume(volume)
            if is_running and saved.child and saved.child not in waited_for:
                waited_for.add(saved.child)
                producer.wait_for_child(producer.store.jobs.get(saved.child))
                return True
            if not is_running or self.can_detach(row):
                return False
            if saved.copied == row.total:
                with_retries(self._own_folder(producer).finish)
                self.finish_as_producer(producer, scratch)
            elif ready := [volume for volume in saved.made if volume.volume == saved.copied + 1]:
                self._copy_out(producer, scratch, ready[0])
            else:
                return False
            return True

        try:
            yield copy
        except PressError as error:
            is_released = isinstance(error, Released)
            if not self.can_detach(producer.job) and (is_released or producer.job.seconds):
                with_retries(self._own_folder(producer).withdraw_released)
            if is_released and not self.can_detach(producer.job):
                producer.change(partial(self.fail, error=error))
                self.tidy(producer.store, scratch.storage, producer.job.id)
            raise

    def desk_folder(self, job: JobRow) -> Path | None:
        return self.settings(job).desk_folder

    def details(self, job: JobRow) -> dict[str, Any]:
        return super().details(job) | {"title": self.settings(job).title}

    def _has_lost_puzzles(self, producer: "Producer") -> bool:
        saved, claim = self.checkpoint(producer.job), self.settings(producer.job).claim
        if not claim or saved.is_written or not (saved.is_reserved or saved.made):
            return False
        with producer.store.catalogue.reading() as ledger:
            held = {book.volume for book in ledger.issues_of(claim[0]) if book.contents == claim[1]}
        return not held.issuperset(range(1, (producer.job.total or 0) + 1))

    def _reserve(self, task: _Task, spec: "BookSpec") -> Commit:
        from pipeline.publishing import ordering
        from pipeline.publishing.shares import Reservation

        store, saved = task.store, self.checkpoint(task.store.jobs.get(task.batch.job_id))
        state, replacing = Reservation(**saved.reservation), task.settings.replace
        if saved.child:
            ended = store.jobs.get(saved.child)
            asked = GENERATE.settings(ended)
            state, order = ordering.reserve_after(store, spec, state, replacing, asked, ended)
        else:
            state, order = ordering.reserve_from_stock(store, spec, state, replacing)

        def commit(job: JobTransaction) -> None:
            row, child_id = job.lock(), None
            if order:
                alike = {"on_workers": row.on_workers, "engine_version": row.engine_version}
                child = job.add_child(action=GENERATE.name, settings=asdict(order), **alike)
                GENERATE.begin(child, order)
                child_id = child.id
            job.batches.delete(task.batch.number)
            job.record_progress()
            self.save(job, reservation=asdict(state), child=child_id, is_reserved=not order)

        return commit

    def _make_volume(self, task: _Task, spec: "BookSpec", here: Path) -> Commit:
        """The volume is made in a local folder, beside a copy of any that it may turn out to be."""
        from pipeline.publishing import series
        from pipeline.publishing.volume import FILES, make_volume

        scratch, folder, number = (
            task.scratch,
            _folder_on_worker(task, spec),
            task.batch.notes["volume"],
        )
        here.mkdir()
        with suppress(FileNotFoundError):
            for file in reversed(FILES):
                (here / file).write_bytes(
                    scratch.storage.read(f"{folder.folder_of(number)}/{file}")
                )
        made = make_volume(series.manuscript_of(task.store, spec, number), here)
        scratch.require_present()
        if task.settings.out_place is None:
            for file, data in made.files.items():
                scratch.storage.write(f"{folder.folder_of(number)}/{file}", data)
        else:
            folder.put(made, staging=scratch.this_round)
        volume = series.volume_record(made.manifest, task.settings.out)

        def commit(job: JobTransaction) -> None:
            job.batches.delete(task.batch.number)
            job.record_progress(1)
            self.save(job, made=[*self.checkpoint(job.lock()).made, volume])

        return commit

    def _copy_out(self, producer: "Producer", scratch: Scratch, volume: Volume) -> None:
        from pipeline.publishing.manifest import FILE, Manifest
        from pipeline.publishing.volume import FILES, Made

        target = Path(volume.folder)
        source = scratch.place(target.name)
        manifest = Manifest.model_validate_json(scratch.storage.read(f"{source}/{FILE}"))
        names = [file for file in FILES if file in (*manifest.files, FILE)]
        files = {file: scratch.storage.read(f"{source}/{file}") for file in names}
        with file_errors(target):
            there = {
                file: (target / file).read_bytes() for file in FILES if (target / file).exists()
            }
            made = Made(manifest, {} if files == there else files)
            with_retries(partial(self._own_folder(producer).put, made))
        producer.change(lambda job: self.save(job, copied=volume.volume))
        scratch.storage.remove_folder(source)

    def _own_folder(self, producer: "Producer") -> "SeriesFolder":
        """Gives an output that only the producer can reach."""
        return self.settings(producer.job).folder(producer.store)


def _folder_on_worker(task: _Task, spec: "BookSpec") -> "SeriesFolder":
    """Gives the output if that is in shared storage, or else where volumes wait to be copied."""
    place = task.scratch.this_round if task.settings.out_place is None else task.settings.out_place
    return task.settings.folder(task.store, (task.scratch.storage, place), spec)


def _own_files(settings: SharedBookSettings) -> dict[str, Path]:
    # Workers load the actions too, and only a book needs the PDF libraries.
    from pipeline.publishing.own_files import files_in

    return files_in(settings.spec)


def _spec_on_worker(task: _Task, folder: Path) -> "BookSpec":
    """Reads the spec with local copies of its files, in the place of the producer's paths."""
    from pipeline.publishing.own_files import with_files
    from pipeline.publishing.spec_files import load_spec

    def copy_of(name: str, path: Path) -> Path:
        copy = (folder / name).with_suffix(path.suffix)
        copy.write_bytes(task.scratch.storage.read(task.scratch.place(name)))
        return copy

    return load_spec(None, with_files(task.settings.spec, copy_of))


SHARED_BOOK = SharedBook()
