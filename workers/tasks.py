"""Each stage has a task, on the queue of its name. The batch itself is in SQL."""

import logging
import time

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import PressError
from pipeline.jobs.broker import publish, task_name
from pipeline.jobs.work import work_on
from pipeline.store.batches import Message
from pipeline.store.job_transaction import JobState
from workers.application import app, shared, store

_PASS_ON_SECONDS = 1

log = logging.getLogger(__name__)


@app.task(name=task_name("generate"))
def generate(job_id: int, number: int) -> None:
    """Digs puzzles to a level."""
    _run(Message("generate", job_id, number))


@app.task(name=task_name("check"))
def check(job_id: int, number: int) -> None:
    """Proves them unique with the second solver, and drops duplicates."""
    _run(Message("check", job_id, number))


@app.task(name=task_name("rate"))
def rate(job_id: int, number: int) -> None:
    """Rates and stores them."""
    _run(Message("rate", job_id, number))


@app.task(name=task_name("solve"))
def solve(job_id: int, number: int) -> None:
    """Solves part of an input."""
    _run(Message("solve", job_id, number))


@app.task(name=task_name("book"))
def book(job_id: int, number: int) -> None:
    """Reserves a series' puzzles, or typesets and proofs one volume."""
    _run(Message("book", job_id, number))


def _run(message: Message) -> None:
    try:
        publish(app, work_on(store(), shared(), message, threads=None) or _passed_on(message))
    except PressError as error:
        log.error("Refused: %s", error, extra={"job": message.job_id, "batch": message.number})


def _passed_on(message: Message) -> list[Message]:
    """A message for another engine version goes back on its queue, if some worker runs that."""
    running = store().jobs.find(id=message.job_id, state=JobState.RUNNING, on_workers=True)
    if not running or (wanted := running[0].engine_version) == ENGINE_VERSION:
        return []
    able = [worker for worker in store().workers.alive() if worker.engine_version == wanted]
    time.sleep(_PASS_ON_SECONDS)
    return [message] if any(message.stage in worker.queues for worker in able) else []
