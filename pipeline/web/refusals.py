"""Chooses the status and the words for each way in which a request can be refused."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from pipeline.errors import Busy, FileError, NotFound, Outage
from pipeline.formats.tabular import printable

_STATUSES: dict[type, int] = {NotFound: 404, Busy: 429, Outage: 503}


def refusal_of(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError | ValidationError):
        return 422, printable(_first_of(error.errors()))
    if isinstance(error, FileError):  # Its message would name a path on the server.
        return 500, f"The server cannot use a file: {error.strerror}."
    return _STATUSES.get(type(error), 400), printable(str(error))


def cause_of(error: Mapping[str, Any]) -> str:
    """Words one of pydantic's errors, without saying where it lies."""
    if error["type"] == "extra_forbidden":
        return "not a known field"
    return str(error["msg"]).removeprefix("Value error, ").rstrip(".")


def _first_of(errors: Iterable[Mapping[str, Any]]) -> str:
    first = next(iter(errors))
    parts = [part for part in first["loc"] if part not in ("body", "query", "path")][:3]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in parts)
    return ": ".join(filter(None, [key.removeprefix("."), cause_of(first)])) + "."
