"""The solve and rate actions answer each puzzle of an input, and store nothing.

The grids travel in a batch's row and the answer comes back in it, so workers need no shared files.
"""

import logging
import time
from collections import Counter
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from pipeline.formats.answers import (
    RATINGS,
    SOLUTIONS,
    Answer,
    rated_answer,
    solved_answer,
    warn_of,
)
from pipeline.formats.delivery import Delivery
from pipeline.formats.entries import Chunk
from pipeline.formats.outputs import Output
from pipeline.formats.resumable import OutputPosition
from pipeline.formats.tabular import Format, View
from pipeline.jobs.actions.action import Commit
from pipeline.jobs.actions.streaming import (
    RATE_BATCH,
    InputAction,
    InputCheckpoint,
    InputSettings,
    InputStream,
)
from pipeline.jobs.payloads import decode, encode, grids_from
from pipeline.model.grid import Status
from pipeline.model.levels import Level
from pipeline.model.records import Rating, all_sound, field_names
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import solve
from pipeline.store import Store
from pipeline.store.batches import Batch
from pipeline.store.job_transaction import JobRow

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer

_RATING_FIELDS = field_names(Rating)
_SAMPLE = 200
_SENDING_SECONDS = 4e-6  # It takes about so long to pass a grid through SQL and back.

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class AnswerSettings(InputSettings):
    format: str
    engine: str = "native"  # Only solving has a choice.
    out: str | None = None  # The answers go to this file or folder, or else to a stream.

    @property
    def output(self) -> Output:
        return Output(self.out, Format(self.format))


@dataclass(frozen=True, kw_only=True)
class AnswerCheckpoint(InputCheckpoint):
    all_proper: bool = True  # It says whether every record so far was a proper puzzle.


def run_solve(store: Store, batch: Batch) -> Commit:
    lines = solve(grids_from(batch.notes, batch.payload), AnswerSettings(**batch.settings).engine)
    return lambda job: job.batches.answer(batch, lines)


def run_rate(store: Store, batch: Batch) -> Commit:
    ratings = rate_grids(grids_from(batch.notes, batch.payload))
    payload = encode([[getattr(rating, name) for name in _RATING_FIELDS] for rating in ratings])
    return lambda job: job.batches.answer(batch, payload)


def _rating_from(values: list[Any]) -> Rating:
    named = dict(zip(_RATING_FIELDS, values, strict=True))
    named.update(status=Status(named["status"]), techniques=tuple(named["techniques"]))
    named.update(level=named["level"] and Level(named["level"]))
    return Rating(**named)


class AnswerAction(InputAction[AnswerSettings, AnswerCheckpoint]):
    settings_type, checkpoint_type = AnswerSettings, AnswerCheckpoint
    view: View[Any]

    def batch_size(self, engine: str) -> int:
        """A batch is a few tenths of a second of work or two megabytes, whichever is less."""
        raise NotImplementedError

    def answer(self, form: Format, chunk: Chunk, payload: bytes) -> Answer:
        """Turns what a worker left in a batch into the text that the user gets."""
        raise NotImplementedError

    def needs_output(self, job: JobRow) -> bool:
        return self.settings(job).out is None

    def run(self, producer: "Producer") -> None:
        settings, saved = self.settings(producer.job), self.checkpoint(producer.job)
        outcomes = Counter(saved.outcomes)

        def deliver(chunk: Chunk, payload: bytes) -> dict[str, Any]:
            answer = self.answer(settings.output.form, chunk, payload)
            warn_of(chunk.problems())
            delivery.write(answer.text)
            outcomes.update(answer.outcomes)
            all_proper = saved.all_proper and all_sound(outcomes)
            return {
                "output": delivery.position,
                "outcomes": dict(outcomes),
                "all_proper": all_proper,
            }

        done, is_new = producer.job.done, not saved.delivered
        with self.delivery(producer, settings, saved.output, done, needs_header=is_new) as delivery:
            if saved.output is None:
                # If the job dies while it writes its first answer, it must know where that began.
                start = replace(saved, output=delivery.position)
                producer.change(lambda job: job.save_checkpoint(start))
            InputStream(self, producer).run(deliver, delivery)

    def delivery(
        self,
        producer: "Producer",
        settings: AnswerSettings,
        saved: OutputPosition | None,
        done: int,
        *,
        needs_header: bool,
    ) -> Delivery:
        """Opens the output of a job that has delivered so many records."""
        if done:
            log.warning("Job %s goes on after record %s.", producer.job.id, f"{done:,}")
        where = settings.output, self.view, producer.output, settings.spool
        return Delivery(*where, saved, producer.look, needs_header=needs_header)


class Solve(AnswerAction):
    name, view = "solve", SOLUTIONS
    stages = MappingProxyType({"solve": run_solve})

    def batch_size(self, engine: str) -> int:
        return 25_000 if engine == "native" else 50

    def answer(self, form: Format, chunk: Chunk, payload: bytes) -> Answer:
        return solved_answer(form, chunk, payload)

    def advise(self, producer: "Producer", first: Chunk) -> None:
        """Times a few grids here, to see if they are solved sooner than they could be sent."""
        grids = first.grids
        sample = grids.part(0, _SAMPLE)
        if self.settings(producer.job).engine != "native" or grids.layout.size > 9 or not sample:
            return
        solve(sample.part(0, 1))  # The first call sets the solver up.
        started = time.thread_time()
        solve(sample)
        each = (time.thread_time() - started) / len(sample)
        if each / producer.backend.threads < _SENDING_SECONDS:
            log.warning(
                "These puzzles take longer to send than to solve, so it is quicker to run this "
                "locally, with --broker ''. Workers are quicker only with --shared storage."
            )


class Rate(AnswerAction):
    name, view = "rate", RATINGS
    stages = MappingProxyType({"rate": run_rate})

    def batch_size(self, engine: str) -> int:
        return RATE_BATCH

    def answer(self, form: Format, chunk: Chunk, payload: bytes) -> Answer:
        return rated_answer(form, chunk, list(map(_rating_from, decode(payload))))


SOLVE, RATE = Solve(), Rate()
