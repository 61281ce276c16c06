"""Errors that are fit to show a user. A caller of the library need catch only `PressError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec


class PressError(Exception):
    """The request cannot be carried out. The message says why, in words fit to show a user."""


class Outage(PressError):
    """A server cannot be reached just now. Work that is under way waits and tries again."""


class StorageOutage(Outage):
    """A shared folder or an S3 bucket cannot be reached just now."""


class BadInput(PressError):
    """An input cannot be read any further, so resuming its job would be of no use."""


class NotFound(PressError):
    """Nothing has that id."""


class Busy(PressError):
    """The desk already has as much work under way as it allows."""


class ImpossibleOrder(PressError):
    """An order is well formed, but its puzzles cannot be had."""


class FailedProof(PressError):
    """A book was typeset, but what was read back from it is wrong."""


class JobStopped(PressError):
    """The job behind a call was paused, cancelled or resumed by someone else before it ended."""


class Released(PressError):
    """Puzzles were released from the ledger while their files were being made."""


class Damaged(PressError):
    """A stored value is not one that this program writes. SQLite does not notice such damage."""

    def __str__(self) -> str:
        return f"The database is damaged: {self.args[0]} cannot be read. Restore a backup."


class Terminated(KeyboardInterrupt):
    """A command got the signal whose number this holds, and tidies up as it does at Ctrl-C."""


class FileError(PressError, OSError):
    """A file cannot be read or written. It is also the `OSError` that the system raised."""

    def __str__(self) -> str:
        return f"{self.filename or 'output'}: {self.strerror}."


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Raises an error that says how to install an optional dependency, if that is missing."""
    if not find_spec(module):
        raise PressError(f"{purpose} needs an extra: pip install 'sudoku-press[{extra}]'")


@contextmanager
def file_errors(name: object = None) -> Iterator[None]:
    """Turns an `OSError` into a `FileError`. If the error names no file, `name` is blamed."""
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        original: type = type(error)
        file = error.filename2 or error.filename or (name and str(name))
        raise _file_error_type(original)(error.errno, error.strerror or str(error), file) from None


@cache
def _file_error_type(original: type) -> type[FileError]:
    """A program that catches `PermissionError` or the like must go on catching it."""
    return FileError if original is OSError else type("FileError", (FileError, original), {})
