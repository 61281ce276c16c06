"""Writes to a stream that a caller has opened, which may be unbuffered."""

import errno
import io
import os
from typing import IO, Any


class WholeWrites(io.RawIOBase):
    """An unbuffered stream may take only part of what it is given, and say so only by its result.

    This writes the rest, which raises the error that cut the first write short.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if not isinstance(self._stream, io.RawIOBase):
            self._stream.write(data)
            return len(data)
        rest = memoryview(data)
        while rest:
            if (taken := self._stream.write(rest)) is None:
                raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
            rest = rest[taken:]
        return len(data)
