"""The Celery application, and each process's own way into the database."""

import os
from functools import cache

from pipeline.jobs.broker import make_app
from pipeline.settings import BROKER_VARIABLE, DB_VARIABLE, DEFAULT_DB
from pipeline.store.connection import Database

BROKER = os.environ.get(BROKER_VARIABLE, "")
DB = os.environ.get(DB_VARIABLE) or DEFAULT_DB

app = make_app(BROKER)


def database() -> Database:
    return _database_of(os.getpid())


@cache
def _database_of(pid: int) -> Database:
    """A pool child must not touch the connections that it inherits, so each pid opens its own."""
    return Database(DB)
