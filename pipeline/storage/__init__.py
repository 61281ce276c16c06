"""Reaches files in a folder or an S3 bucket through one interface.

A *place* is the name of a file beneath a storage's root, with `/` between its folders. It means the
same on every machine, wherever that has the root. The libraries are loaded on first use.
"""

import os
import re
from typing import TYPE_CHECKING

from pipeline.errors import PressError, require_extra

if TYPE_CHECKING:
    from pipeline.storage.base import Storage


def is_url(name: str) -> bool:
    return name[:5].lower() == "s3://"


def open_storage(root: str) -> "Storage":
    """Takes a folder or `s3://bucket/prefix`. Nothing is connected to until it is used."""
    if is_url(root):
        require_extra("s3", "s3fs", "S3 storage")
        from pipeline.storage.bucket import Bucket

        return Bucket(root)
    if re.match(r"\w+://", root := root.removeprefix("file://")):
        raise PressError("Shared storage must be a folder, or a URL such as s3://bucket/prefix.")
    from pipeline.storage.folder import Folder

    return Folder(root)


def storage_of(name: str) -> "tuple[Storage, str]":
    """Gives a storage and a place for any path or URL that a user has named."""
    if is_url(name):
        bucket, _, key = name[5:].partition("/")
        return open_storage(f"s3://{bucket}"), key.strip("/")
    return open_storage("/"), os.path.realpath(name).lstrip("/")
