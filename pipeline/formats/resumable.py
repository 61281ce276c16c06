"""Lets a resumed job continue its output at the very byte where it stopped.

The producer that wrote the file before may still be alive. So each write holds a lock on the file,
and a writer that finds the file changed makes sure that the job is still its own.
"""

import fcntl
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import UnsupportedOperation
from typing import BinaryIO, NotRequired, TypedDict

from pipeline.errors import PressError
from pipeline.formats.streams import WholeWrites

# This raises an error if the job has been stopped, or resumed by another producer.
RequireOwner = Callable[[], object]


class OutputPosition(TypedDict):
    file: list[int] | None  # These are the device and the inode, unless the output is no file.
    size: int
    stream: NotRequired["OutputPosition"]  # A spool that is bound for a stream will begin here.


class ResumableOutput:
    """An output that tracks its position, which a job saves after each batch.

    If the job stops between writing and saving, the file is ahead of the saved position. Given the
    same file to append to, this skips what is already there.
    """

    def __init__(
        self, file: BinaryIO, saved: OutputPosition | None, require_owner: RequireOwner
    ) -> None:
        self._file, self._require_owner = file, require_owner
        self.position, self._may_be_behind = position_of(file), False
        if saved and saved["file"] and saved["file"] == self.position["file"]:
            self._bytes_ahead(saved["size"])
            self.position, self._may_be_behind = saved, True

    def write(self, data: bytes) -> None:
        identity, size, skipped = self.position["file"], self.position["size"], 0
        with _locked(self._file, identity):
            if identity and (found := position_of(self._file)["size"]) != size:
                self._require_owner()
                if self._may_be_behind:
                    skipped = self._bytes_ahead(size)
                else:
                    size = found  # Something else writes to the same file.
            WholeWrites(self._file).write(data[skipped:])
            self._file.flush()
        self._may_be_behind &= skipped >= len(data)
        self.position = {"file": identity, "size": size + len(data)}

    def _bytes_ahead(self, size: int) -> int:
        if (ahead := position_of(self._file)["size"] - size) < 0:
            raise PressError(
                "The output file has lost what the job wrote: resuming needs >> and not >. "
                "Run the command again."
            )
        return ahead


class Spool:
    """A file of the job's own, in which anything beyond the saved size is written again."""

    def __init__(self, file: BinaryIO, size: int, require_owner: RequireOwner) -> None:
        self._file, self._require_owner = file, require_owner
        self.position: OutputPosition = {"file": position_of(file)["file"], "size": size}

    def write(self, data: bytes) -> None:
        identity, size = self.position["file"], self.position["size"]
        with _locked(self._file, identity):
            if position_of(self._file)["size"] != size:
                self._require_owner()
                self._file.truncate(size)
            WholeWrites(self._file).write(data)
        self.position = {"file": identity, "size": size + len(data)}


def position_of(file: BinaryIO) -> OutputPosition:
    """Finds where the next byte that is appended to a file will go.

    A file that also takes our messages is like a pipe: its size says nothing about the answers.
    """
    try:
        status = os.fstat(file.fileno())
    except (UnsupportedOperation, AttributeError):
        return {"file": None, "size": 0}
    is_plain = stat.S_ISREG(status.st_mode)
    with suppress(OSError):
        is_plain &= not os.path.samestat(status, os.fstat(2))
    return {"file": [status.st_dev, status.st_ino] if is_plain else None, "size": status.st_size}


_THREADS_TURN = threading.Lock()  # A lock on a file keeps only other processes out.


@contextmanager
def _locked(file: BinaryIO, identity: list[int] | None) -> Iterator[None]:
    if not identity:
        yield
        return
    with _THREADS_TURN:
        _set_lock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            _set_lock(file, fcntl.LOCK_UN)


def _set_lock(file: BinaryIO, state: int) -> None:
    with suppress(OSError):  # Some network file systems have no locks.
        fcntl.lockf(file, state)
