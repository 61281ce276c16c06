"""Ways to hold a job half done for as long as a test likes, so that no fault has to race it."""

import os
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from pipeline import Press
from tests.support.servers import wait_for
from tests.support.sql import connect, sql


class Batch(NamedTuple):
    job: int
    number: int
    stage: str
    ticket: int


def in_hand(db):
    """The batches that a worker or a thread has claimed."""
    query = "SELECT job_id, number, stage, ticket FROM batches WHERE state = 'running'"
    return [Batch(*row) for row in sql(db, f"{query} ORDER BY job_id, number")]


def half_done(db=None, state="running", job=1):
    """Insists that a job is in that state with work both done and left, and returns it."""
    with Press(db) as press:
        found = press.job(job)
    assert found.state == state
    assert found.done > 0
    assert found.total is None or found.done < found.total
    return found


class PostgresGate:
    """A lock on `puzzles`, at which a worker waits with its batch in hand.

    At `check` it waits to read, and holds no lock. At `rate` it waits to store, in the midst of
    the transaction that would finish the batch.
    """

    _CLOSE = "BEGIN; LOCK TABLE puzzles"

    def __init__(self, db):
        self.db, self._connection = db, connect(db)
        self._connection.execute(self._CLOSE)

    def hold(self, stage):
        """Lets work through a step at a time, until some is stored and a batch waits at the stage.

        Returns that batch.
        """

        def step():
            # Whoever waits stays waiting, so if as many batches are in hand, they are theirs.
            waiting, batches = self._waiting(), in_hand(self.db)
            if not waiting or waiting < len(batches):
                return None
            if waiting == len(batches) and sql(self.db, "SELECT 1 FROM jobs WHERE done > 0"):
                for batch in batches:
                    if batch.stage == stage:
                        return batch
            # Those who wait get the lock first, and then it is ours again.
            self._connection.execute(f"COMMIT; {self._CLOSE}")
            return None

        batch = wait_for(step, f"a batch to wait at {stage}")
        half_done(self.db)
        return batch

    def open(self):
        self._connection.close()

    def _waiting(self):
        query = "SELECT count(*) FROM pg_locks WHERE relation = 'puzzles'::regclass AND NOT granted"
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        return sql(self.db, f"{query} AND {here}")[0][0]


class SqliteGate:
    """Once a job has stored so many puzzles, its batches can be claimed but not finished.

    A lock would stop every writer, even one that pauses or cancels. So a trigger ignores the
    renewal of a lease, without which no result is committed.
    """

    def __init__(self, db, stored):
        self.db = db
        with Press(db) as press:
            press.upgrade()
        self.move(stored)

    def move(self, stored):
        """Do this only while nothing works on the job."""
        self.open()
        self._stored = stored
        sql(
            self.db,
            f"""CREATE TRIGGER gate BEFORE UPDATE ON batches
            WHEN old.state = 'running' AND new.state = 'running'
                AND (SELECT done FROM jobs WHERE id = old.job_id) >= {stored}
            BEGIN SELECT RAISE(IGNORE); END""",
        )

    def hold(self):
        """Waits until a job has come to the gate with a batch in hand."""
        reached = f"SELECT 1 FROM jobs WHERE action = 'generate' AND done >= {self._stored}"
        wait_for(lambda: sql(self.db, reached) and in_hand(self.db), "a batch at the gate")

    def open(self):
        sql(self.db, "DROP TRIGGER IF EXISTS gate")


@contextmanager
def piped(name):
    """Puts a named pipe in a file's place, so that its reader waits. Gives the file's text."""
    path, text = Path(name), Path(name).read_text()
    path.unlink()
    os.mkfifo(path)
    yield text
    path.unlink()
    path.write_text(text)


@contextmanager
def reader_waiting(name):
    """Waits until a named pipe has a reader, and gives it nothing."""

    def connected():
        with suppress(OSError):
            return os.open(name, os.O_WRONLY | os.O_NONBLOCK)

    with os.fdopen(wait_for(connected, f"a reader of {name}"), "w"):
        yield
