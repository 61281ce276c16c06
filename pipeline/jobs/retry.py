"""Waits out a server's outage."""

import logging
from collections.abc import Callable
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_incrementing

from pipeline.errors import Outage

Result = TypeVar("Result")

log = logging.getLogger(__name__)


def with_retries(attempt: Callable[[], Result]) -> Result:
    """Tries until the server answers, and says every ten tries what it is waiting for."""
    return Retrying(
        retry=retry_if_exception_type(Outage),
        wait=wait_incrementing(start=0, increment=0.1, max=1),
        before_sleep=_warn,
    )(attempt)


def _warn(state: RetryCallState) -> None:
    # The first failure is often just a pooled connection that has gone stale.
    if state.outcome and state.attempt_number % 10 == 2:
        log.warning("%s. Waiting for it.", str(state.outcome.exception()).rstrip("."))
