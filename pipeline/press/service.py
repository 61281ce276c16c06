"""The calls that only our own front ends need. They are not part of the public API."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pipeline.formats.tabular import Format
from pipeline.jobs import lifecycle
from pipeline.jobs.actions.answer import RATE, SOLVE, AnswerSettings
from pipeline.jobs.producer import Producer
from pipeline.model.filters import Filter
from pipeline.model.records import Job
from pipeline.press.library import Press
from pipeline.stages.order import DEFAULT_BUDGET, implied_level, shortfall

if TYPE_CHECKING:
    from pipeline.press.background import BackgroundJobs

__all__ = ["DEFAULT_BUDGET", "Service", "Worker", "implied_level", "shortfall"]

_ANSWERING = {action.name: action for action in (SOLVE, RATE)}


@dataclass(frozen=True)
class Worker:
    name: str
    queues: list[str]
    slots: int


class Service(Press):
    @property
    def has_broker(self) -> bool:
        return bool(self._backend.broker)

    @property
    def threads(self) -> int:
        return self._backend.threads

    def answer(
        self,
        action: str,
        inputs: Sequence[str],
        kind: str | None,
        engine: str,
        output: BinaryIO,
        form: Format,
    ) -> Job:
        """Solves or rates the puzzles in some files as a job, and writes the answers in order."""
        answering = _ANSWERING[action]
        batch = answering.batch_size(engine)
        settings = AnswerSettings.of(inputs, kind, batch, engine=engine, format=form)
        job = lifecycle.start(self._backend, answering, settings)
        return Producer(self._backend, job, output=output).run()

    def writes_answers(self, job_id: int) -> bool:
        """Tells whether a job's result is its output, as for solving and rating."""
        return self._backend.store().jobs.get(job_id).action in _ANSWERING

    def all_were_proper(self, job_id: int) -> bool:
        """Tells whether every record that a solve or rate job has answered was a proper puzzle."""
        job = self._backend.store().jobs.get(job_id)
        return _ANSWERING[job.action].checkpoint(job).all_proper

    def background_jobs(self, books: Path) -> "BackgroundJobs":
        """Makes the database if need be. Each book that is built gets a folder within `books`."""
        from pipeline.press.background import BackgroundJobs

        return BackgroundJobs(self._backend, books)

    def has_more_than(self, number: int, where: Filter) -> bool:
        """Tells whether more than so many puzzles match, without counting them all."""
        return self._backend.store().stock.exceeds(where, number)

    def workers(self) -> list[Worker]:
        """Lists the workers that are alive."""
        alive = self._backend.store().workers.alive()
        return [Worker(row.name, row.queues.split(","), row.slots) for row in alive]

    def count_jobs_by_state(self) -> dict[str, int]:
        return self._backend.store().jobs.count_by_state()

    def require_healthy(self) -> None:
        """Raises an error unless the database answers and has this program's schema."""
        self._backend.store().require_current()
