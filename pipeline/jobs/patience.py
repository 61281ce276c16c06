"""Outlives a server's outage."""

import logging
import time
from collections.abc import Callable
from itertools import count
from typing import TypeVar

from pipeline.errors import Outage

Result = TypeVar("Result")

log = logging.getLogger(__name__)


def patiently(attempt: Callable[[], Result]) -> Result:
    """Tries until the server answers, and says what it waits for every ten tries."""
    tries = count()
    while True:
        try:
            return attempt()
        except Outage as outage:
            failures = next(tries)
            # The first failure is often just a pooled connection that has gone stale.
            if failures % 10 == 1:
                log.warning("%s. Waiting for it.", str(outage).rstrip("."))
            time.sleep(min(0.1 * failures, 1))
