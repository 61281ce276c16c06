"""Asks PostgreSQL at intervals what its sessions are waiting for."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

_SESSIONS = """
    SELECT CASE WHEN wait_event = 'advisory' THEN 'waiting for the job'
                WHEN wait_event_type = 'Lock' THEN 'waiting for a row' ELSE state END
    FROM pg_stat_activity WHERE application_name = 'sudoku-press'
    UNION ALL SELECT 'locked' FROM pg_locks WHERE locktype = 'advisory' AND granted
"""


@contextmanager
def sampled_waits(every: float = 0.1) -> Iterator[Counter[str]]:
    """Counts the `looks`, those that found a job `locked`, and the sessions in each state."""
    waits, stop = Counter[str](), threading.Event()

    def sample() -> None:
        with psycopg.connect(os.environ["SUDOKU_PRESS_DB"], autocommit=True) as connection:
            while not stop.wait(every):
                waits.update(["looks", *(row[0] for row in connection.execute(_SESSIONS))])

    (sampler := threading.Thread(target=sample)).start()
    try:
        yield waits
    finally:
        stop.set()
        sampler.join()
