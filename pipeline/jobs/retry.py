"""Waits out a server's outage."""

import logging
from collections.abc import Callable
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_incrementing

from pipeline.errors import Outage

Result = TypeVar("Result")

_SLOW_SECONDS = 3

log = logging.getLogger(__name__)


def with_retries(attempt: Callable[[], Result]) -> Result:
    """Tries until the server answers, and says every ten tries what it is waiting for."""
    return Retrying(
        retry=retry_if_exception_type(Outage),
        wait=wait_incrementing(start=0, increment=0.1, max=1),
        before_sleep=_warn,
    )(attempt)


def _warn(state: RetryCallState) -> None:
    # A first failure that comes at once is often just a pooled connection that has gone stale.
    was_slow = state.attempt_number == 1 and (state.seconds_since_start or 0) > _SLOW_SECONDS
    if state.outcome and (was_slow or state.attempt_number % 10 == 2):
        log.warning("%s. Waiting for it.", str(state.outcome.exception()).rstrip("."))
