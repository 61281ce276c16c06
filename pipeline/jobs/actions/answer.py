"""The solve and rate actions answer each puzzle of an input, and store nothing.

The grids travel in a batch's row and the answer comes back in it, so workers need no shared files.
"""

import logging
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from pipeline.formats.answers import (
    RATINGS,
    SOLUTIONS,
    Answer,
    AnswerWriter,
    rated_answer,
    solved_answer,
)
from pipeline.formats.entries import Chunk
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
from pipeline.model.records import Rating, field_names
from pipeline.stages.rate import rate_grids
from pipeline.stages.solve import solve
from pipeline.store import Store
from pipeline.store.batches import Batch

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer

_RATING_FIELDS = field_names(Rating)

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class AnswerSettings(InputSettings):
    format: str
    engine: str = "native"  # Only solving has a choice.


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
    needs_output = True
    view: View[Any]

    def batch_size(self, engine: str) -> int:
        """A batch is a few tenths of a second of work or two megabytes, whichever is less."""
        raise NotImplementedError

    def answer(self, form: Format, chunk: Chunk, payload: bytes) -> Answer:
        """Turns what a worker left in a batch into the text that the user gets."""
        raise NotImplementedError

    def run(self, producer: "Producer") -> None:
        assert producer.output
        form, saved = Format(self.settings(producer.job).format), self.checkpoint(producer.job)
        header = b"" if saved.delivered else self.view.header(form)
        writer = AnswerWriter(producer.output, header, saved.output)
        writer.all_proper = saved.all_proper
        if producer.job.done:
            log.warning(
                "Job %s goes on after record %s.", producer.job.id, f"{producer.job.done:,}"
            )
        if saved.output is None:
            # If the job dies while it writes its first answer, it must know where that began.
            start = replace(saved, output=writer.output.position)
            producer.change(lambda job: job.save_checkpoint(start))

        def deliver(chunk: Chunk, payload: bytes) -> dict[str, Any]:
            writer.write(self.answer(form, chunk, payload))
            return {"output": writer.output.position, "all_proper": writer.all_proper}

        InputStream(self, producer).run(deliver)


class Solve(AnswerAction):
    name, view = "solve", SOLUTIONS
    stages = MappingProxyType({"solve": run_solve})

    def batch_size(self, engine: str) -> int:
        return 25_000 if engine == "native" else 50

    def answer(self, form: Format, chunk: Chunk, payload: bytes) -> Answer:
        return solved_answer(form, chunk, payload)


class Rate(AnswerAction):
    name, view = "rate", RATINGS
    stages = MappingProxyType({"rate": run_rate})

    def batch_size(self, engine: str) -> int:
        return RATE_BATCH

    def answer(self, form: Format, chunk: Chunk, payload: bytes) -> Answer:
        return rated_answer(form, chunk, list(map(_rating_from, decode(payload))))


SOLVE, RATE = Solve(), Rate()
