import os
import sys
from typing import Annotated

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.errors import PressError
from pipeline.model.filters import several
from pipeline.parallel import thread_count
from pipeline.settings import BROKER_VARIABLE, DB_VARIABLE, QUEUES, SHARED_VARIABLE


def worker(
    queues: Annotated[
        list[str] | None,
        text_option("--queues", "A,B", f"Some of {', '.join(QUEUES)}. Default: all."),
    ] = None,
    concurrency: Annotated[
        int | None, text_option("--concurrency", "N", "Processes. Default: one for each core.")
    ] = None,
    db: options.Db = None,
    broker: options.Broker = None,
    shared: options.Shared = None,
) -> None:
    """Start a Celery worker.

    Example: sudoku-press worker --broker redis://localhost --db postgresql://press@localhost/press
    """
    names = [name.strip() for name in several(queues or QUEUES)]
    if unknown := set(names) - set(QUEUES):
        raise PressError(f"Unknown queue {min(unknown)!r}. Choose from: {', '.join(QUEUES)}.")
    # The URLs go by the environment, which other users cannot read as they can a command line.
    given = {DB_VARIABLE: db, BROKER_VARIABLE: broker, SHARED_VARIABLE: shared}
    environment = os.environ | {name: value for name, value in given.items() if value}
    if shared == "":
        environment.pop(SHARED_VARIABLE, None)
    if not environment.get(BROKER_VARIABLE):
        raise PressError(f"A worker needs a Redis URL: give --broker or set {BROKER_VARIABLE}.")
    arguments = [f"--queues={','.join(names)}", f"--concurrency={thread_count(concurrency)}"]
    # -P keeps a folder named `workers` in the current one from standing in for ours.
    os.execve(sys.executable, [sys.executable, "-P", "-m", "workers", *arguments], environment)
