"""Shows the database that slow work is still alive."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pipeline.errors import PressError


@contextmanager
def heartbeat(seconds: float, beat: Callable[[], object]) -> Iterator[None]:
    """Calls `beat` every so often while the block runs. A frozen process stops beating too."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.wait(seconds):
            with suppress(PressError):
                beat()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
