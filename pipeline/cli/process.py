"""Sets the process up, so that a command has sound standard streams and can tidy up at its end."""

import io
import os
import signal
import sys
from typing import NoReturn

from pipeline.errors import Terminated


def mend_streams() -> None:
    """A closed stream is opened the wrong way round, so that using it is an ordinary error.

    Its number can then not go to a database or an output. Standard output always gets a buffer,
    since Python does not notice a short write without one.
    """
    for number, name, flags in (
        (0, "stdin", os.O_WRONLY),
        (1, "stdout", os.O_RDONLY),
        (2, "stderr", os.O_WRONLY),
    ):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, flags), number)
            os.set_inheritable(number, True)
            setattr(sys, name, os.fdopen(number, "w" if number else "r", closefd=False))
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        buffer, encoding, errors = sys.stdout.buffer, sys.stdout.encoding, sys.stdout.errors
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(buffer), encoding, errors, line_buffering=True
        )


def unwind_at_signals() -> None:
    """Makes SIGTERM and SIGHUP raise `Terminated`, once. A second one ends the process at once."""

    def raise_terminated(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        raise Terminated(number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:  # nohup has SIGHUP ignored.
            signal.signal(number, raise_terminated)


def die_of(number: int) -> NoReturn:
    """Ends the process as the signal would have, so that its parent sees the same status."""
    signal.raise_signal(number)
    os._exit(128 + number)
