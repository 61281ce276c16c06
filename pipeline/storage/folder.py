"""Storage in a folder, which may be on a network file system."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from fsspec.implementations.local import LocalFileSystem

from pipeline.errors import StorageOutage
from pipeline.storage import is_url
from pipeline.storage.base import Storage
from pipeline.storage.files import written_whole

# A network file system gives these while its server is away.
_PASSING = (errno.ESTALE, errno.ENOTCONN, errno.ETIMEDOUT, errno.EHOSTDOWN)


class Folder(Storage):
    _read_size = 1 << 19

    def __init__(self, root: str) -> None:
        self.name, self._files = str(Path(root).expanduser().absolute()), LocalFileSystem()

    def place_of(self, name: str) -> str | None:
        """Links are followed, so one that leads out of the root is not beneath it."""
        path, root = Path(os.path.realpath(name)), os.path.realpath(self.name)
        if is_url(name) or not path.is_relative_to(root):
            return None
        return "/".join(path.relative_to(root).parts)

    def require_reachable(self) -> None:
        if not os.access(f"{self.name}/.", os.X_OK):
            raise self._outage("it is not a folder that can be opened")

    @contextmanager
    def writing(self, place: str) -> Iterator[BinaryIO]:
        self.require_reachable()  # Folders are made as needed, but never the root.
        with self._plain_errors(place), written_whole(Path(self._path(place))) as file:
            yield file

    def move(self, source: str, target: str) -> None:
        def rename(path: str) -> None:
            Path(path).stat()  # A late call must not make the target's folder again.
            (new := Path(self._path(target))).parent.mkdir(parents=True, exist_ok=True)
            if new.is_dir():  # The file would be moved into it.
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(new))
            shutil.move(path, new)

        self._request(source, rename)

    def remove_folder(self, folder: str, *, only_if_empty: bool = False) -> None:
        with suppress(OSError):
            self._request(
                folder, os.rmdir if only_if_empty else lambda path: shutil.rmtree(path, True)
            )

    def _path(self, place: str) -> str:
        if self.place_of(path := super()._path(place)) is None:
            raise self._outside(place)
        return path

    @contextmanager
    def _plain_errors(self, place: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno in _PASSING:
                raise self._outage(error.strerror) from None
            self.require_reachable()
            error.filename = error.filename or self.name_of(place)
            raise

    def _version(self, info: dict[str, Any]) -> str:
        # fsspec calls the inode's time of change `created`. Unlike `mtime`, no tool can set it.
        return f"{info['mtime']}/{info['created']}"

    def _outage(self, cause: str | None) -> StorageOutage:
        return StorageOutage(f"Cannot reach the shared storage {self.name}: {cause}.")
