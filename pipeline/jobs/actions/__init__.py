"""The actions. To add one, subclass `Action` in a module of this folder and list it below."""

from typing import Any

from pipeline.jobs.actions.action import Action
from pipeline.jobs.actions.answer import RATE, SOLVE
from pipeline.jobs.actions.book import BOOK
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.actions.import_ import IMPORT
from pipeline.jobs.actions.rerate import RERATE

ACTIONS: dict[str, Action[Any, Any]] = {
    action.name: action for action in (GENERATE, RERATE, IMPORT, SOLVE, RATE, BOOK)
}
