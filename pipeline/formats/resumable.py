"""Lets a resumed job continue its output at the very byte where it stopped."""

import os
import stat
from io import UnsupportedOperation
from typing import BinaryIO, TypedDict

from pipeline.errors import PressError


class OutputPosition(TypedDict):
    file: list[int] | None  # These are the device and the inode, unless the output is no file.
    size: int


class ResumableOutput:
    """An output file that tracks its position, which a job saves after each batch.

    If the job dies between writing and saving, the file is ahead of the saved position. Given the
    same file to append to, this skips what is already there.
    """

    def __init__(self, file: BinaryIO, saved: OutputPosition | None = None) -> None:
        self._file, self._ahead = file, 0
        self.position = position_of(file)
        if saved and saved["file"] and saved["file"] == self.position["file"]:
            self._ahead, self.position = self.position["size"] - saved["size"], saved
        if self._ahead < 0:
            raise PressError(
                "The output file has lost what the job wrote: resuming needs >> and not >. "
                "Run the command again."
            )

    def write(self, data: bytes) -> None:
        self._file.write(data[self._ahead :])
        self._file.flush()
        self._ahead = max(0, self._ahead - len(data))
        self.position = {"file": self.position["file"], "size": self.position["size"] + len(data)}


def position_of(file: BinaryIO) -> OutputPosition:
    """Finds where the next byte that is appended to a file will go."""
    try:
        status = os.fstat(file.fileno())
    except UnsupportedOperation:
        return {"file": None, "size": 0}
    identity = [status.st_dev, status.st_ino] if stat.S_ISREG(status.st_mode) else None
    return {"file": identity, "size": status.st_size}
