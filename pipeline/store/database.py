"""Opens SQLite or PostgreSQL, and hands out transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Double,
    Engine,
    create_engine,
    event,
    literal_column,
    make_url,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from pipeline.errors import Outage, PressError

# A transaction left open this long belongs to a frozen process, and must not keep its locks.
IDLE_TRANSACTION_SECONDS = 10
SQLITE_WAIT_SECONDS = 30


class Database:
    def __init__(self, location: str) -> None:
        self.url = _parse(location)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgres_engine(self.url)
        # SQLite's own waiting is by sleeping; threads take turns sooner on a lock.
        self._turn: AbstractContextManager[object] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @property
    def name(self) -> str:
        """The name for messages, which holds no password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    @property
    def exists(self) -> bool:
        return not self.is_sqlite or Path(self.name).exists()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._plain_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def read_routinely(self) -> Iterator[Connection]:
        """This is for the few statements that a job repeats, and not for a user's queries.

        It ends with a commit, since psycopg forgets its prepared statements at a rollback.
        """
        with self._plain_errors(), self.engine.begin() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._turn, self._plain_errors(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._plain_error(error.orig, error.connection_invalidated) from None
        except self.engine.dialect.loaded_dbapi.Error as error:  # Rows may come from the driver.
            raise self._plain_error(error, is_disconnected=False) from None

    def _plain_error(self, error: BaseException | None, is_disconnected: bool) -> PressError:
        driver, cause = self.engine.dialect.loaded_dbapi, str(error).strip().partition("\n")[0]
        if self.is_sqlite:
            will_pass = "locked" in cause
        else:
            will_pass = is_disconnected or isinstance(
                error, driver.OperationalError | driver.InterfaceError
            )
        return (Outage if will_pass else PressError)(
            f"Cannot use the database {self.name}: {cause}"
        )


def evict_frozen(connection: Connection) -> None:
    """Ends our own sessions that froze in mid-statement, which the idle timeout does not see."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE application_name = 'sudoku-press' AND datname = current_database() "
            "AND usename = current_user AND state = 'active' AND wait_event_type = 'Client' "
            "AND backend_xid IS NOT NULL "
            f"AND query_start < clock_timestamp() - interval '{IDLE_TRANSACTION_SECONDS} s'"
        )


def now(connection: Connection) -> ColumnElement[float]:
    """Gives the seconds since 1970 by the database's clock, the only one that leases trust."""
    if connection.dialect.name == "sqlite":
        return literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
    return literal_column("date_part('epoch', clock_timestamp())", Double)


def _parse(location: str) -> URL:
    if "://" not in location:
        url = URL.create("sqlite", database=str(Path(location).expanduser()))
    else:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise PressError("The database URL cannot be read.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "@" in (url.host or ""):
            raise PressError("The database URL cannot be read: write @ in a password as %40.")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise PressError(f"The database must be SQLite or PostgreSQL, not {url.drivername}.")
    if url.database in (None, "", ":memory:"):
        raise PressError("A SQLite database must be a file.")
    return url


def _sqlite_engine(url: URL) -> Engine:
    # With no isolation level the driver begins no transactions of its own.
    engine = create_engine(
        url,
        connect_args={"isolation_level": None, "timeout": SQLITE_WAIT_SECONDS},
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 10000")  # Batches rewrite the same pages.
        connection.execute("PRAGMA cache_size = -65536")

    return engine


def _postgres_engine(url: URL) -> Engine:
    idle = f"-c idle_in_transaction_session_timeout={IDLE_TRANSACTION_SECONDS}s"
    defaults = {
        "application_name": "sudoku-press",
        "connect_timeout": "5",
        "keepalives_idle": "10",
        "keepalives_interval": "3",
        "keepalives_count": "3",
        "options": f"{idle} {url.query.get('options', '')}",
    }
    settings = {
        key: value for key, value in defaults.items() if key == "options" or key not in url.query
    }
    return create_engine(
        url, connect_args=settings, pool_size=2, max_overflow=-1, pool_use_lifo=True
    )
