"""The actions. To add one, subclass `Action` in a module of this folder and list it below."""

from typing import Any

from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.answer import RATE, SOLVE
from pipeline.jobs.actions.book import BOOK
from pipeline.jobs.actions.feed import FEED
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.actions.import_ import IMPORT
from pipeline.jobs.actions.rerate import RERATE
from pipeline.jobs.actions.shared.answer import SHARED_RATE, SHARED_SOLVE
from pipeline.jobs.actions.shared.book import SHARED_BOOK
from pipeline.jobs.actions.shared.import_ import SHARED_IMPORT
from pipeline.store.batches import Batch
from pipeline.store.job_transaction import JobRow

_ACTIONS: dict[str, Action[Any, Any]] = {
    action.name: action for action in (GENERATE, RERATE, IMPORT, SOLVE, RATE, BOOK, FEED)
}
_ON_SHARED_STORAGE: dict[str, Action[Any, Any]] = {
    action.name: action for action in (SHARED_IMPORT, SHARED_SOLVE, SHARED_RATE, SHARED_BOOK)
}


def action_of(job: JobRow | Batch) -> Action[Any, Any]:
    """Some actions are done in another way on shared storage, under the same name."""
    return (_ON_SHARED_STORAGE if "shared_root" in job.settings else _ACTIONS)[job.action]
