"""Makes volumes, or the days of a feed, in processes of their own, each of which runs this module.

They are new programs. A forked process could inherit a lock that another thread holds, and one
that `multiprocessing` spawns would run the caller's script again.
"""

import gc
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from logging.handlers import BufferingHandler
from typing import Any, TypeVar

from pipeline.errors import PressError
from pipeline.parallel import in_order

Made = TypeVar("Made")
Request = Callable[[], Made]  # It is sent to a process, so it must be a partial function.

# A process takes about half this many seconds to load the libraries and the fonts.
_SECONDS_WORTH_SHARING = 3

log = logging.getLogger(__name__)


def processes_for(threads: int, requests: int, seconds: float) -> int:
    """Gives the number of processes for some work, whose `seconds` are a rough guess."""
    return max(1, min(threads, requests)) if seconds > _SECONDS_WORTH_SHARING else 1


def make_in_order(requests: Iterable[Request[Made]], processes: int) -> Generator[Made, None, None]:
    """Yields the results in order. With one process, that is this one."""
    if processes == 1:
        for index, request in enumerate(requests):
            if index:
                _free_last_result()
            yield request()
        return
    started, idle = list[_Typesetter](), queue.SimpleQueue[_Typesetter]()

    def make(request: Request[Made]) -> Made:
        typesetter = idle.get()
        try:
            return typesetter.make(request)
        finally:
            idle.put(typesetter)

    try:
        for _ in range(processes):
            started.append(_Typesetter())
            idle.put(started[-1])
        yield from (made for _, made in in_order(make, requests, processes))
    finally:
        for typesetter in started:
            typesetter.stop()


def _free_last_result() -> None:
    """A PDF's objects refer to one another, so memory would otherwise grow with each volume."""
    gc.collect(0)


class _Typesetter:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent.
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._results = self._process.stdin, self._process.stdout

    def make(self, request: Request[Made]) -> Made:
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            result, warnings = pickle.load(self._results)
        except (OSError, EOFError, pickle.UnpicklingError):
            code = self._process.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"exited with {code}"
            raise PressError(
                f"A process that was typesetting {how}. "
                "Run the command again, with fewer --threads if memory ran out."
            ) from None
        for warning in warnings:
            log.warning("%s", warning)
        if isinstance(result, Exception):
            raise result
        made: Made = result
        return made

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._requests, self._results):
            with suppress(OSError):
                pipe.close()


def _serve() -> None:
    """Answers requests, and ends at once when the parent does."""
    gc.set_threshold(1_000_000)  # Looking for garbage among the libraries would slow their loading.
    requests = queue.SimpleQueue[Request[Any]]()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(1)

    logging.basicConfig(handlers=[logging.NullHandler()])
    logging.getLogger("pipeline").addHandler(logged := BufferingHandler(sys.maxsize))
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    threading.Thread(target=listen, daemon=True).start()
    while True:
        result: Any
        try:
            result = requests.get()()
        except Exception as error:
            error.add_note(traceback.format_exc())
            result = error
        try:
            pickle.dump((result, [record.getMessage() for record in logged.buffer]), results)
            results.flush()
            logged.flush()
        except OSError:
            os._exit(1)
        _free_last_result()


if __name__ == "__main__":
    _serve()
