"""Lets files be written in full before it is decided whether they take their names."""

import errno
import os
import posixpath
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Self

from pipeline.errors import PressError
from pipeline.storage import storage_of


class Staging:
    """A hidden folder beside a file. Write to `name`, or to other names in the same folder."""

    def __init__(self, file: str) -> None:
        if Path(file).is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), file)
        folder, base = posixpath.split(file)
        self._storage, self._target = storage_of(folder or ".")
        self._folder = posixpath.join(self._target, f".{secrets.token_hex(8)}.partial")
        self.name = self._storage.name_of(f"{self._folder}/{base}")
        self._names: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError, PressError):
            self._storage.remove_folder(self._folder)

    def move_in(self) -> None:
        self._names = self._storage.names_in(self._folder)
        for name in self._names:
            self._storage.move(f"{self._folder}/{name}", posixpath.join(self._target, name))

    def take_back(self) -> bool:
        """Removes the files that have been moved in, and tells whether that worked."""
        with suppress(OSError, PressError):
            for name in set(self._names) - set(self._storage.names_in(self._folder)):
                self._storage.remove(posixpath.join(self._target, name))
            return True
        return False
