"""Output that a resumed job continues at the very byte where it stopped."""

import os
import stat
from typing import Any, BinaryIO

from pipeline.errors import PressError


class ResumableOutput:
    """A job notes `mark()` after each batch. If it dies between writing and noting, the file is
    ahead of the mark; given the same file to append to, this skips what is already there."""

    def __init__(self, file: BinaryIO, mark: dict[str, Any] | None = None) -> None:
        self._file = file
        status = os.fstat(file.fileno())
        self._identity = [status.st_dev, status.st_ino] if stat.S_ISREG(status.st_mode) else None
        self._size, self._ahead = status.st_size, 0
        if mark and self._identity and mark["file"] == self._identity:
            self._size, self._ahead = mark["size"], status.st_size - mark["size"]
        if self._ahead < 0:
            raise PressError(
                "The output file has lost what the job wrote: resuming needs >> and not >. "
                "Run the command again."
            )

    def write(self, data: bytes) -> None:
        self._file.write(data[self._ahead :])
        self._file.flush()
        self._size, self._ahead = self._size + len(data), max(0, self._ahead - len(data))

    def mark(self) -> dict[str, Any]:
        return {"file": self._identity, "size": self._size}
