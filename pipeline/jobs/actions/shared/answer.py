"""Solving and rating on shared storage. A worker writes its answers in their final format."""

import json
import posixpath
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from pipeline.formats.answers import Answer, rated_answer, solved_answer
from pipeline.formats.delivery import Delivery
from pipeline.formats.entries import Chunk
from pipeline.formats.outputs import PROBLEMS, Parts, bodies_in, encoding, write_file
from pipeline.formats.resumable import OutputPosition
from pipeline.formats.splitting import with_lines_shifted
from pipeline.jobs.actions.action import Commit
from pipeline.jobs.actions.answer import RATE, SOLVE, AnswerAction, AnswerSettings
from pipeline.jobs.actions.shared.action import Task
from pipeline.jobs.actions.shared.bulk import BulkAction
from pipeline.jobs.actions.shared.parts import KeptParts
from pipeline.jobs.actions.shared.plan import RATE_BYTES, BulkSettings, Progress, Result
from pipeline.jobs.actions.shared.scratch import Scratch
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import solve
from pipeline.store import Store
from pipeline.store.job_transaction import JobRow, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer
    from pipeline.storage.base import Storage

_MOVES_AT_ONCE = 16  # In S3, a move is a slow copy.


@dataclass(frozen=True, kw_only=True)
class SharedAnswerSettings(AnswerSettings, BulkSettings):
    def parts(self, storage: "Storage") -> Parts | None:
        """Gives the output, if it is a folder that the workers can put their parts in."""
        if self.out_place is None or not self.output.is_folder:
            return None
        return Parts(storage, self.out_place, self.output.form, self.token)

    @property
    def has_shared_folder(self) -> bool:
        return self.out_place is not None and self.output.is_folder


_Task = Task[SharedAnswerSettings]


class SharedAnswerAction(BulkAction[SharedAnswerSettings]):
    settings_type = SharedAnswerSettings
    plain: AnswerAction  # This is the same action without shared storage.

    def batch_bytes(self, engine: str) -> tuple[int, int]:
        """Gives the fewest and the most bytes of input in a batch."""
        raise NotImplementedError

    def answer_chunk(self, settings: SharedAnswerSettings, chunk: Chunk) -> Answer:
        raise NotImplementedError

    def needs_output(self, job: JobRow) -> bool:
        return self.settings(job).out is None

    def before_start(
        self, store: Store, shared: "Storage | None", settings: SharedAnswerSettings
    ) -> None:
        super().before_start(store, shared, settings)
        if shared and (parts := settings.parts(shared)):
            parts.begin()

    def kept_parts(self, scratch: Scratch, settings: SharedAnswerSettings) -> KeptParts:
        """Parts that are not in their final place go with their round, so cancelling frees them."""
        folder = scratch.kept if settings.has_shared_folder else scratch.this_round
        return KeptParts(scratch.storage, folder)

    def rewound(self, job: JobTransaction) -> dict[str, Any]:
        saved, are_kept = self.checkpoint(job.lock()), self.settings(job.lock()).has_shared_folder
        return self.rewound_to(job, saved.collected if are_kept else saved.delivered)

    def delivery(
        self, producer: "Producer", saved: OutputPosition | None
    ) -> AbstractContextManager[Delivery | None]:
        settings, checkpoint = self.settings(producer.job), self.checkpoint(producer.job)
        if settings.out_place is not None:
            return nullcontext()
        done, is_new = checkpoint.delivered.records, not checkpoint.delivered.parts
        return self.plain.delivery(producer, settings, saved, done, needs_header=is_new)

    def answer(self, task: _Task, name: str, chunks: Iterator[Chunk]) -> dict[str, Any]:
        """A part of a folder is a whole file. Any other has only bodies, to be joined to others."""
        settings, storage, outcomes = task.settings, task.scratch.storage, Counter[str]()
        with tempfile.SpooledTemporaryFile(1 << 20) as problems:
            with storage.writing(task.scratch.place(name)) as file:
                whole = encoding(file, self.plain.view, settings.output.form)
                with whole if settings.has_shared_folder else nullcontext(file.write) as write:
                    for chunk in chunks:
                        write((answer := self.answer_chunk(settings, chunk)).text)
                        outcomes.update(answer.outcomes)
                        for line, text in chunk.problems_by_line():
                            problems.write(f"{json.dumps([chunk.source, line, text])}\n".encode())
            if has_problems := problems.tell() > 0:
                problems.seek(0)
                with storage.writing(task.scratch.place(f"{name}-problems")) as file:
                    shutil.copyfileobj(problems, file)
        return {"outcomes": outcomes, "has_problems": has_problems}

    def collect(self, task: _Task, before: Progress, results: list[Result]) -> Commit:
        if parts := task.settings.parts(task.scratch.storage):
            parts.require_ours()
        progress, moves = before, []
        with ThreadPoolExecutor(_MOVES_AT_ONCE) as pool:
            for result in results:
                shift, progress = result.shift(progress), result.added_to(progress)
                if result.records or result.has_problems:
                    progress = progress.with_part()
                    moves.append(pool.submit(self._make_part, task, result, shift, progress))
        for move in moves:
            move.result()
        return lambda job: self.note_collected(job, task, progress)

    def write_output(self, task: _Task) -> dict[str, Any]:
        """Files are written in the round's folder first, so a killed worker leaves none about."""
        settings, scratch, place = task.settings, task.scratch, str(task.settings.out_place)
        storage, kept = scratch.storage, self.kept_parts(scratch, settings)
        count = self.checkpoint(task.store.jobs.get(task.batch.job_id)).collected.parts
        if parts := settings.parts(storage):
            parts.require_ours()
            parts.remove_from(count)  # A cancelled round may have made more.
        else:
            files = (storage.reading(kept.part(number)) for number in range(count))
            bodies = chain.from_iterable(bodies_in(file, settings.output.form) for file in files)
            whole = scratch.place(f"whole-{posixpath.basename(place)[-100:]}")
            write_file(storage, whole, self.plain.view, settings.output.form, bodies)
            storage.move(whole, place)
        report, problems = (
            parts.place(PROBLEMS) if parts else f"{place}.problems.txt",
            kept.problems(count),
        )
        if (first := next(problems, None)) is None:
            storage.remove(report)
            return {}
        with storage.writing(scratch.place(PROBLEMS)) as file:
            for problem in chain([first], problems):
                file.write(f"{problem}\n".encode())
        storage.move(scratch.place(PROBLEMS), report)
        return {"report": report}

    def seal_output(self, task: _Task) -> None:
        if parts := task.settings.parts(task.scratch.storage):
            parts.finish()

    def _make_part(self, task: _Task, result: Result, shift: int, after: Progress) -> None:
        scratch, kept = task.scratch, self.kept_parts(task.scratch, task.settings)
        if result.has_problems:
            with scratch.storage.reading(scratch.place(f"{result.name}-problems")) as file:
                found = map(json.loads, file)
                problems = (f"{s}:{n + shift}: {with_lines_shifted(t, shift)}" for s, n, t in found)
                kept.write_notes(after, problems)
        elif task.settings.out_place is None:
            kept.write_notes(after, [])
        target = task.settings.parts(scratch.storage) or kept
        scratch.move(scratch.place(str(result.name)), target.part(after.parts - 1))


class SharedSolve(SharedAnswerAction):
    name = queue = "solve"
    plain = SOLVE

    def batch_bytes(self, engine: str) -> tuple[int, int]:
        return (256 << 10, 32 << 20) if engine == "native" else (4 << 10, 16 << 10)

    def answer_chunk(self, settings: SharedAnswerSettings, chunk: Chunk) -> Answer:
        return solved_answer(settings.output.form, chunk, solve(chunk.grids, settings.engine))


class SharedRate(SharedAnswerAction):
    name = queue = "rate"
    plain = RATE

    def batch_bytes(self, engine: str) -> tuple[int, int]:
        return RATE_BYTES

    def answer_chunk(self, settings: SharedAnswerSettings, chunk: Chunk) -> Answer:
        return rated_answer(settings.output.form, chunk, rate_grids(chunk.grids))


SHARED_SOLVE, SHARED_RATE = SharedSolve(), SharedRate()
