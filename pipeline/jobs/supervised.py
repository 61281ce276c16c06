"""The process that runs one job for a supervisor. It ends when the supervisor's pipe closes."""

import atexit
import gc
import os
import sys
import threading
from contextlib import suppress

from pipeline.errors import PressError, file_errors
from pipeline.jobs import lifecycle
from pipeline.jobs.actions import action_of
from pipeline.jobs.backend import Backend
from pipeline.jobs.notes import keep_notes
from pipeline.jobs.producer import Producer

_NICENESS = 10  # The desk's pages come first.


def _end_with_supervisor() -> None:
    os.read(0, 1)
    os._exit(1)


def main(job_id: int, threads: int) -> None:
    os.nice(_NICENESS)
    gc.set_threshold(100_000)  # A batch is many small objects, with no cycles among them.
    atexit.register(gc.freeze)  # Nor is it worth looking for any on the way out.
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    backend = Backend(None, None, threads)
    before = backend.store().jobs.get(job_id)
    if folder := action_of(before).desk_folder(before):
        keep_notes(folder)
    try:
        job = lifecycle.take_over(backend, job_id)
    except PressError as error:
        lifecycle.fail(backend.store(), before, str(error))
        return
    if job:
        # The job's row already says how it ended.
        with suppress(PressError), file_errors():
            Producer(backend, job).run()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
