"""Chooses the status and the words for each way in which a request can be refused."""

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from pipeline.errors import Busy, FileError, NotFound, Outage
from pipeline.formats.tabular import printable
from pipeline.web.schemas import first_error

_STATUSES: dict[type, int] = {NotFound: 404, Busy: 429, Outage: 503}


def refusal_of(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError | ValidationError):
        return 422, printable(first_error(error.errors()))
    if isinstance(error, FileError):  # Its message would name a path on the server.
        return 500, f"The server cannot use a file: {error.strerror}."
    return _STATUSES.get(type(error), 400), printable(str(error))
