"""One task for each stage, each on the queue of its name. The batch itself is in SQL."""

from pipeline.jobs.broker import publish, task_name
from pipeline.jobs.work import work_on
from pipeline.store.batches import Message
from workers.application import app, database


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
    """Grades and stores them."""
    _run(Message("rate", job_id, number))


def _run(message: Message) -> None:
    publish(app, work_on(database(), message, threads=None))
