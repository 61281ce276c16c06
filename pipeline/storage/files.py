"""Reads and writes whole files that a user has named by a path or an S3 URL."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

from pipeline.errors import PressError
from pipeline.storage import is_url, storage_of


def output_name(given: str | os.PathLike[str]) -> str:
    """Refuses a URL of another kind, which would be taken for the path of a new folder."""
    name = os.fspath(given)
    if not is_url(name) and (scheme := re.match(r"\w+://", name)):
        raise PressError(f"Cannot write to {scheme[0]} URLs. Give a path, or an s3:// URL.")
    return name


def read_file(name: str) -> bytes:
    if not is_url(name):
        return Path(name).read_bytes()
    storage, place = storage_of(name)
    return storage.read(place)


def writing_file(name: str) -> AbstractContextManager[BinaryIO]:
    """Opens a file that appears whole when the block ends, or not at all."""
    if not is_url(name):
        return written_whole(Path(name))
    storage, place = storage_of(name)
    return storage.writing(place)


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Opens a temporary file, and renames it to `path` once all of it is on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
