"""What solving, rating and importing share on shared storage. A job goes through these steps:

`answer`   Reads a range of an input, or a block, and writes its result under a name of its own.
`collect`  Takes the oldest results in order: numbers their lines, and makes them numbered *parts*.
`read`     Cuts into blocks the rest of an input whose ranges turned out not to be safe.
`finish`   Makes an output in shared storage whole. The producer copies any other out, part by part.

Only one batch at a time can collect, because it takes the place of the oldest.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeVar

from pipeline.errors import BadInput, Outage, PressError
from pipeline.formats.delivery import Delivery
from pipeline.formats.entries import Chunk
from pipeline.formats.resumable import OutputPosition
from pipeline.formats.sources import source_name
from pipeline.jobs.actions.action import Commit
from pipeline.jobs.actions.shared.action import Copy, SharedAction, Task
from pipeline.jobs.actions.shared.blocks import ending_at_error, read_block
from pipeline.jobs.actions.shared.copying import Copier
from pipeline.jobs.actions.shared.inputs import InputFile, MustReadInOrder, SharedInput
from pipeline.jobs.actions.shared.parts import KeptParts
from pipeline.jobs.actions.shared.plan import (
    BulkCheckpoint,
    BulkSettings,
    Position,
    Progress,
    Result,
    end_of_range,
)
from pipeline.jobs.actions.shared.scratch import Scratch
from pipeline.jobs.heartbeat import heartbeat
from pipeline.store.batches import Answered, BatchState, Notes
from pipeline.store.job_transaction import STALE_SECONDS, JobRow, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer

Settings = TypeVar("Settings", bound=BulkSettings)

_FEWEST_COLLECTED, _MOST_COLLECTED = 8, 256
_FEWEST_BYTES_A_RECORD = 8  # A range that holds more records than this allows is compressed.


class BulkAction(SharedAction[Settings, BulkCheckpoint]):
    checkpoint_type = BulkCheckpoint
    most_records_collected: int | None = None

    # An action supplies these.

    def answer(self, task: Task[Settings], name: str, chunks: Iterator[Chunk]) -> dict[str, Any]:
        """Writes the result's file, and gives any further fields of its `Result`."""
        raise NotImplementedError

    def collect(self, task: Task[Settings], before: Progress, results: list[Result]) -> Commit:
        """Its commit must call `note_collected`."""
        raise NotImplementedError

    def kept_parts(self, scratch: Scratch, settings: Settings) -> KeptParts:
        """Says where parts wait for the end of the job, or for the producer."""
        return KeptParts(scratch.storage, scratch.kept)

    def delivery(
        self, producer: "Producer", saved: OutputPosition | None
    ) -> AbstractContextManager[Delivery | None]:
        raise NotImplementedError

    # The rest is the same for all.

    def checkpoint(self, job: JobRow) -> BulkCheckpoint:
        return BulkCheckpoint.from_json(job.checkpoint)

    def begin(self, job: JobTransaction, settings: Settings) -> None:
        start = Progress.at(Position() if settings.files else Position(block=0))
        job.save_checkpoint(
            BulkCheckpoint(planned=start.position, collected=start, delivered=start)
        )

    def plan(self, job: JobTransaction, room: int) -> int:
        counts = job.batches.count_by_state()
        if answered := counts.get(BatchState.ANSWERED, 0):
            self._take_answers(job, is_idle=answered == sum(counts.values()))
            counts = job.batches.count_by_state()
        settings, saved = self.settings(job.lock()), self.checkpoint(job.lock())
        # Results that wait to be collected or copied out take up storage, so they are limited too.
        slots, waiting = max(job.count_worker_slots(), room // 2, 1), sum(counts.values())
        waiting += (
            saved.collected.parts - saved.delivered.parts if settings.out_place is None else 0
        )
        steps = self._next_answers(job, min(room, 6 * slots + _FEWEST_COLLECTED - waiting), slots)
        return self.add_batches(job, steps or ([] if counts else self._when_idle(job)))

    def step(self, name: str, task: Task[Settings]) -> Commit:
        if name == "collect":
            return self._collect(task)
        return self._read(task) if name == "read" else self._answer(task)

    def note_collected(self, job: JobTransaction, task: Task[Settings], after: Progress) -> None:
        job.batches.delete(task.batch.number)
        job.record_progress()
        self.save(job, collected=after)

    def rewound(self, job: JobTransaction) -> dict[str, Any]:
        return self.rewound_to(job, self.checkpoint(job.lock()).collected)

    def rewound_to(self, job: JobTransaction, progress: Progress) -> dict[str, Any]:
        job.change(done=progress.records, total=None)
        blocks = {"blocks": progress.position.block or 0, "has_all_blocks": False}
        return {"planned": progress.position, "collected": progress} | blocks

    @contextmanager
    def copying(self, producer: "Producer", scratch: Scratch) -> Iterator[Copy]:
        with self.delivery(producer, self.checkpoint(producer.job).output) as delivery:
            yield Copier(self, producer, scratch, delivery).copy

    def can_detach(self, job: JobRow) -> bool:
        return super().can_detach(job) and bool(self.settings(job).files)

    def can_run_unattended(self, job: JobRow) -> bool:
        return super().can_run_unattended(job) and "-" not in self.settings(job).inputs

    def details(self, job: JobRow) -> dict[str, Any]:
        settings, saved = self.settings(job), self.checkpoint(job)
        return super().details(job) | {
            "kind": settings.kind,
            "outcomes": dict(sorted(saved.collected.outcomes.items())),
            "report": saved.report and f"{settings.shared_root.rstrip('/')}/{saved.report}",
        }

    def _when_idle(self, job: JobTransaction) -> list[Notes]:
        """Gives the step that comes when every batch has been collected, if there is one."""
        settings, saved = self.settings(job.lock()), self.checkpoint(job.lock())
        if saved.planned.input < len(settings.files):
            lines = saved.collected.lines if saved.planned.offset else 0
            is_unread = saved.planned.block is not None and not saved.has_all_blocks
            return [{"step": "read", "start": saved.planned, "lines": lines}] if is_unread else []
        if saved.planned.input == 0 or saved.is_finished:
            return []  # The producer has more to copy in, or all is done.
        if job.lock().total is None:
            job.change(total=saved.collected.records)
        return [] if settings.out_place is None else [{"step": "finish"}]

    def _next_answers(self, job: JobTransaction, room: int, slots: int) -> list[Notes]:
        settings, saved = self.settings(job.lock()), self.checkpoint(job.lock())
        at, steps, changes = saved.planned, list[Notes](), dict[str, Any]()
        while len(steps) < room and at.input < max(1, len(settings.files)):
            if at.block is None:
                end = end_of_range(settings, at, slots)
            elif at.block < saved.blocks:
                end = at._replace(block=at.block + 1)
            elif saved.has_all_blocks:
                at, changes = Position(at.input + 1), {"blocks": 0, "has_all_blocks": False}
                continue
            else:
                break
            steps.append({"step": "answer", "start": at, "end": end})
            at = end
        if at != saved.planned:
            self.save(job, planned=at, **changes)
        return steps

    def _take_answers(self, job: JobTransaction, is_idle: bool) -> None:
        """Has the oldest results collected, once there are enough, or acts on one that stopped."""
        answered = job.batches.answered_in_order(_MOST_COLLECTED)
        results, saved = list(map(_result_of, answered)), self.checkpoint(job.lock())
        good = list(takewhile(lambda result: result.name, results))
        while (most := self.most_records_collected) and sum(r.records for r in good[:-1]) > most:
            good.pop()
        if results and not good:
            self._stop_at(job, results[0])
        elif good and (
            is_idle
            or len(good) >= _FEWEST_COLLECTED
            or good != results
            or not saved.collected.parts
        ):
            notes = {"step": "collect", "round": saved.round, "before": saved.collected}
            job.batches.merge([a.number for a in answered[: len(good)]], notes | {"results": good})

    def _stop_at(self, job: JobTransaction, result: Result) -> None:
        saved = self.checkpoint(job.lock())
        if not result.error:
            job.batches.discard()
            changes = self.rewound_to(job, saved.collected)
            changes |= {"planned": result.start._replace(block=0), "blocks": 0}
            self.save(job, first_batch=job.lock().batch_count, **changes)
        elif (
            self.settings(job.lock()).out_place is not None
            or saved.delivered.parts == saved.collected.parts
        ):
            self.fail(job, BadInput(result.error))

    def _answer(self, task: Task[Settings]) -> Commit:
        batch, name = task.batch, f"result-{secrets.token_hex(8)}"
        result = Result(Position(*batch.notes["start"]), Position(*batch.notes["end"]))
        records, start = 0, result.start
        most = task.settings.batch_bytes[1] // _FEWEST_BYTES_A_RECORD

        def counted(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
            nonlocal records
            for chunk in chunks:
                if (records := records + len(chunk)) > most and start.block is None:
                    raise MustReadInOrder
                yield chunk

        if start.block is None:
            (source := self._input(task, start)).require_unchanged()
            end = result.end.offset or task.settings.files[start.input][1]
            # A fault is met again when the input is read in order, and then has its line number.
            with _unless_unreadable():
                chunks = source.chunks(start.offset, end, task.settings.batch)
                more = self.answer(task, name, counted(chunks))
                result = result._replace(name=name, records=records, lines=source.lines, **more)
            source.require_unchanged()
        else:
            block = task.scratch.storage.read(task.scratch.place(start.block_name))
            try:
                chunks = read_block(block, task.settings.given, task.settings.batch)
                more = self.answer(task, name, counted(chunks))
                result = result._replace(name=name, records=records, **more)
            except BadInput as error:
                result = result._replace(error=str(error))

        def commit(job: JobTransaction) -> None:
            job.batches.answer(batch, json.dumps(result).encode())
            job.record_progress(result.records)

        return commit

    def _collect(self, task: Task[Settings]) -> Commit:
        results = list(map(Result.from_json, task.batch.notes["results"]))
        for result in results:
            if result.start.block is not None:
                task.scratch.storage.remove(task.scratch.place(result.start.block_name))
        return self.collect(task, Progress.from_json(task.batch.notes["before"]), results)

    def _read(self, task: Task[Settings]) -> Commit:
        start, count = Position(*task.batch.notes["start"]), 0
        source = self._input(task, start)
        blocks = source.blocks(task.settings.cutter(), start.offset, task.batch.notes["lines"] + 1)

        def show_life() -> None:
            with task.store.jobs.changing(task.batch.job_id) as job:
                job.record_progress()

        with heartbeat(STALE_SECONDS / 3, show_life):
            for count, block in enumerate(ending_at_error(blocks), 1):
                source.require_unchanged()
                if count > (start.block or 0):
                    task.scratch.require_present()
                    place = task.scratch.place(start._replace(block=count - 1).block_name)
                    task.scratch.storage.write(place, block)

        def commit(job: JobTransaction) -> None:
            job.batches.delete(task.batch.number)
            self.save(job, blocks=count, has_all_blocks=True)

        return commit

    def _input(self, task: Task[Settings], at: Position) -> SharedInput:
        settings = task.settings
        file, source = InputFile(*settings.files[at.input]), source_name(settings.names[at.input])
        return SharedInput(
            task.scratch.storage, file, source, settings.given, settings.batch_bytes[1]
        )


@contextmanager
def _unless_unreadable() -> Iterator[None]:
    try:
        yield
    except Outage:
        raise
    except (MustReadInOrder, PressError):
        pass


def _result_of(batch: Answered) -> Result:
    return Result.from_json(json.loads(batch.payload))
