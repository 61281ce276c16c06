"""Makes the Celery application, and gives each process its own store."""

import os
from functools import cache
from typing import TYPE_CHECKING

from billiard import pool

from pipeline.jobs.broker import make_app
from pipeline.settings import BROKER_VARIABLE, DB_VARIABLE, DEFAULT_DB, shared_from
from pipeline.storage import open_storage
from pipeline.store import Store

if TYPE_CHECKING:
    from pipeline.storage.base import Storage

BROKER = os.environ.get(BROKER_VARIABLE, "")
DB = os.environ.get(DB_VARIABLE) or DEFAULT_DB
SHARED = shared_from(None)

app = make_app(BROKER)
app.conf.worker_consumer = "workers.consumer:Consumer"

# On SIGTERM, Celery may forget a task that it has just handed to a pool child. The child then waits
# in vain, in tenths of a second, for its result to be read. Our results are in SQL already.
pool.GUARANTEE_MESSAGE_CONSUMPTION_RETRY_LIMIT = 10


def store() -> Store:
    return _store_of(os.getpid())


def shared() -> "Storage | None":
    """Gives the only storage that this worker will touch, whatever a job says."""
    return open_storage(SHARED) if SHARED else None


@cache
def _store_of(pid: int) -> Store:
    """A pool child must not touch the connections that it inherits, so each pid opens its own."""
    return Store(DB)
