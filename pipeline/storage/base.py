"""What a folder and a bucket have in common."""

import copy
import io
import posixpath
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple, Self, TypeVar

from pipeline.errors import PressError

Result = TypeVar("Result")


class FileInfo(NamedTuple):
    size: int
    version: str  # It changes whenever the file does.


class Storage:
    """Every call stays beneath the root, and raises `StorageOutage` if that cannot be reached."""

    name: str  # This is the root, as a path or a URL.
    _files: Any  # This is an fsspec file system.
    _read_size: int

    def retrying(self, retry: Callable[[Callable[[], Any]], Any]) -> Self:
        """Gives the same storage, with each request made through `retry`."""
        patient = copy.copy(self)
        patient._retry = retry  # type: ignore[method-assign, assignment]
        return patient

    def place_of(self, name: str) -> str | None:
        """Finds the place of a user's path or URL, or None if it is not beneath the root."""
        raise NotImplementedError

    def name_of(self, place: str) -> str:
        """Gives the path or URL by which a user of this machine knows a place."""
        return posixpath.join(self.name, place)

    def require_reachable(self) -> None:
        raise NotImplementedError

    def info(self, place: str) -> FileInfo | None:
        """Describes a regular file, or returns None if there is none."""
        with suppress(FileNotFoundError, NotADirectoryError):
            found = self._request(place, self._files.info)
            if found["type"] == "file":
                return FileInfo(found["size"], self._version(found))
        return None

    def names_in(self, folder: str) -> list[str]:
        """Lists what a folder holds, in order. A missing folder holds nothing."""
        with suppress(FileNotFoundError):
            paths = self._request(folder, lambda path: self._files.ls(path, detail=False))
            return sorted(filter(None, map(posixpath.basename, paths)))
        return []

    def reading(
        self, place: str, start: int = 0, end: int | None = None
    ) -> "io.BufferedReader[Any]":
        """Opens a file, or a range of its bytes as if that were a file."""
        if end is None:
            end = self._request(place, self._files.size)

        def fetch(first: int, last: int) -> bytes:
            span = {"start": start + first, "end": start + last}
            data: bytes = self._request(place, lambda path: self._files.cat_file(path, **span))
            return data

        return io.BufferedReader(_Range(fetch, end - start), min(self._read_size, end - start + 1))

    def read(self, place: str, start: int = 0, end: int | None = None) -> bytes:
        with self.reading(place, start, end) as file:
            return file.read()

    def writing(self, place: str) -> AbstractContextManager[BinaryIO]:
        """Opens a file that appears whole when the block ends, or not at all."""
        raise NotImplementedError

    def write(self, place: str, data: bytes) -> None:
        def attempt() -> None:
            with self.writing(place) as file:
                file.write(data)

        self._retry(attempt)

    def move(self, source: str, target: str) -> None:
        raise NotImplementedError

    def remove(self, place: str) -> None:
        """Removes a file, if it is there."""
        with suppress(FileNotFoundError):
            self._request(place, self._files.rm_file)

    def remove_folder(self, folder: str, *, only_if_empty: bool = False) -> None:
        """Removes a folder with all that it holds, if it is there."""
        raise NotImplementedError

    def _path(self, place: str) -> str:
        if place.startswith("/") or "\0" in place or ".." in place.split("/"):
            raise self._outside(place)
        return posixpath.join(self.name, place)

    def _outside(self, place: str) -> PressError:
        return PressError(f"{place[:200]!r} is outside the shared storage {self.name}.")

    def _request(self, place: str, call: Callable[[str], Result]) -> Result:
        def attempt() -> Result:
            with self._plain_errors(place):
                return call(self._path(place))

        return self._retry(attempt)

    def _retry(self, attempt: Callable[[], Result]) -> Result:
        return attempt()

    @contextmanager
    def _plain_errors(self, place: str) -> Iterator[None]:
        """Tells an outage from a fault of one file."""
        raise NotImplementedError

    def _version(self, info: dict[str, Any]) -> str:
        raise NotImplementedError


class _Range(io.RawIOBase):
    """A seekable file of a known size, whose bytes are fetched as they are read."""

    def __init__(self, fetch: Callable[[int, int], bytes], size: int) -> None:
        self._fetch, self._size, self._position = fetch, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._take(self._size)

    def _take(self, count: int) -> bytes:
        end = min(self._position + count, self._size)
        data = self._fetch(self._position, end) if end > self._position else b""
        self._position += len(data)
        return data
