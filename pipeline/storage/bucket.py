"""Storage in an S3 bucket. Its endpoint and credentials come from the usual AWS variables."""

import asyncio
import errno
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import Any, BinaryIO, cast

from aiobotocore.session import AioSession
from botocore.handlers import add_expect_header
from fsspec.asyn import sync_wrapper
from s3fs import S3FileSystem

from pipeline.errors import PressError, StorageOutage
from pipeline.storage import is_url
from pipeline.storage.base import Storage

_SECRET_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_UPLOAD_SIZE = 32 << 20  # S3 takes 10,000 of these for a file.
_SLOWEST_UPLOAD = 100_000  # This is in bytes a second.


class Bucket(Storage):
    _read_size = 8 << 20

    def __init__(self, url: str) -> None:
        # The URL is not shown in this message, since it may hold a secret.
        if not re.fullmatch(r"[\w.-]+(/[^?@]*)?", url[5:]):
            raise PressError(
                "An S3 URL must be like s3://bucket/prefix. Give the credentials in "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and any endpoint in AWS_ENDPOINT_URL."
            )
        self.name = f"s3://{url[5:].rstrip('/')}"
        settings = sorted(item for item in os.environ.items() if item[0].startswith("AWS_"))
        self._files = _client(os.getpid(), tuple(settings))

    def place_of(self, name: str) -> str | None:
        url, root = f"s3://{name[5:].rstrip('/')}/", f"{self.name}/"
        return url.removeprefix(root).rstrip("/") if is_url(name) and url.startswith(root) else None

    def require_reachable(self) -> None:
        bucket, _, prefix = self.name[5:].partition("/")
        query = {"Bucket": bucket, "Prefix": prefix and f"{prefix}/", "MaxKeys": 1}
        try:
            self._request("", lambda _: self._files.call_s3("list_objects_v2", **query))
        except FileNotFoundError:
            raise self._outage("there is no such bucket") from None

    @contextmanager
    def writing(self, place: str) -> Iterator[BinaryIO]:
        with self._plain_errors(place):
            upload = self._files.open(self._path(place), "wb", _UPLOAD_SIZE)
        try:
            yield cast(BinaryIO, _Upload(upload, lambda: self._plain_errors(place)))
            with self._plain_errors(place):
                upload.close()
        except BaseException:
            with suppress(Exception):
                upload.discard()
            upload.closed = True  # Otherwise it would try to send the rest when it is collected.
            raise

    def move(self, source: str, target: str) -> None:
        self._request(source, lambda path: self._files.cp_file(path, self._path(target)))
        self.remove(source)

    def remove_folder(self, folder: str, *, only_if_empty: bool = False) -> None:
        """S3 has no empty folders to remove."""
        if not only_if_empty:
            for key in self._request(folder, self._files.find):
                self.remove(self.place_of(f"s3://{key}") or folder)

    @contextmanager
    def _plain_errors(self, place: str) -> Iterator[None]:
        try:
            yield
        except PressError:
            raise
        except FileNotFoundError:
            raise FileNotFoundError(errno.ENOENT, "No such file", self.name_of(place)) from None
        except Exception as error:  # s3fs, botocore and aiohttp have no error type in common.
            raise self._outage(str(error) or type(error).__name__) from None

    def _version(self, info: dict[str, Any]) -> str:
        return str(info["ETag"])

    def _outage(self, cause: str) -> StorageOutage:
        for secret in filter(None, map(os.environ.get, _SECRET_VARIABLES)):
            cause = cause.replace(secret, "***")
        cause = re.sub(r"(?<=://)[^/\s]*@", "", cause).partition("\n")[0].rstrip(".")
        return StorageOutage(f"Cannot reach the storage {self.name}: {cause[:300]}.")


class _TimedUploads(S3FileSystem):  # type: ignore[misc]
    """The client limits each wait for an answer, but not the time that sending takes."""

    async def _call_s3(self, method: str, *defaults: Any, **arguments: Any) -> Any:
        body = arguments.get("Body")
        limit = 3 * self.read_timeout + len(body) / _SLOWEST_UPLOAD if body else None
        async with asyncio.timeout(limit):
            return await super()._call_s3(method, *defaults, **arguments)

    call_s3 = sync_wrapper(_call_s3)


@cache
def _client(pid: int, aws_settings: object) -> S3FileSystem:
    """A forked process needs its own client. It gives up soon, since the caller will try again."""
    session = AioSession()
    # With this header an upload would wait for leave to begin, and that wait has no time limit.
    session.unregister("before-call.s3", add_expect_header)
    client = _TimedUploads(
        session=session,
        skip_instance_cache=True,
        use_listings_cache=False,
        config_kwargs={"retries": {"max_attempts": 1}, "max_pool_connections": 32},
    )
    client.retries = 2
    return client


class _Upload(io.RawIOBase):
    """Passes writes on to an upload, so that its errors can be told from those of the caller."""

    def __init__(self, file: Any, guard: Callable[[], AbstractContextManager[None]]) -> None:
        self._file, self._guard = file, guard

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return int(self._file.tell())

    def write(self, data: Any) -> int:
        with self._guard():
            return int(self._file.write(data))
