"""The calls that only our own front ends need. They are not part of the public API."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.jobs.producer import Watcher
from pipeline.model.filters import Filter
from pipeline.model.records import Audit, all_sound
from pipeline.press.files import Request
from pipeline.press.library import Press
from pipeline.stages.order import DEFAULT_BUDGET, implied_level, shortfall
from pipeline.store.queries import SORTS, default_sort

if TYPE_CHECKING:
    from pipeline.press.workbench import Workbench

__all__ = [
    "DEFAULT_BUDGET",
    "SORTS",
    "Service",
    "Worker",
    "default_sort",
    "implied_level",
    "shortfall",
]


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

    def answer(self, request: Request, *, detach: bool, watch: Watcher | None) -> Audit:
        return self._answer(request, detach, watch)

    def all_were_proper(self, job_id: int) -> bool:
        """Tells whether every record that a solve or rate job has answered was a proper puzzle."""
        # A job that began before outcomes were counted has only this flag.
        was_proper = self._backend.store().jobs.get(job_id).checkpoint.get("all_proper", True)
        return bool(was_proper) and all_sound(self.job(job_id).outcomes)

    def workbench(self, folder: Path) -> "Workbench":
        """Makes the database if need be. A desk keeps all its files within the folder."""
        from pipeline.press.workbench import Workbench

        return Workbench(self._backend, folder.absolute())

    def count_places(self, where: Filter, *, volume: int | None, edition: str | None) -> int:
        """Counts a puzzle that a book shows several times once for each."""
        selection = self._selection(where, volume, edition, sort="number")
        return self._backend.store().stock.count(selection)

    def workers(self) -> list[Worker]:
        """Lists the workers that are alive."""
        alive = self._backend.store().workers.alive()
        return [Worker(row.name, row.queues.split(","), row.slots) for row in alive]

    def count_jobs_by_state(self) -> dict[str, int]:
        return self._backend.store().jobs.count_by_state()

    def require_healthy(self) -> None:
        """Raises an error unless the database answers and has this program's schema."""
        self._backend.store().require_current()
