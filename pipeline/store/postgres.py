"""Connects to PostgreSQL, directly or through a pooler, and tells an outage from a lasting error.

A proxy that stops forwarding still acknowledges every packet, so TCP notices nothing. A time limit
would also end honest long statements. So when a statement has had no answer for a while, a second
connection asks the server whether it is still working on it.
"""

import logging
import re
import time
from typing import Any, Self, TypeVar

import psycopg
from psycopg.abc import PQGen
from sqlalchemy import URL, Connection, Engine, create_engine, event

# A transaction left open this long belongs to a frozen process, and must not keep its locks.
IDLE_TRANSACTION_SECONDS = 10
# The server is asked about a statement after each silence of this length.
QUIET_SECONDS = 4.0

_IDLE_SETTING = "idle_in_transaction_session_timeout"
_DEFAULTS = {
    "application_name": "sudoku-press",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
}

# These SQLSTATEs, or classes of them, say that the same statement may succeed in a moment.
_PASSING = (
    "08",  # The connection was lost.
    "25P03",  # The transaction lay idle for too long.
    "40",  # The transaction lost to another, as in a deadlock.
    "53300",  # There are too many connections.
    "55P03",  # A lock was not to be had in time.
    "57P01",  # The server is shutting down, or ended the session.
    "57P02",  # The server crashed.
    "57P03",  # The server is starting.
    "57P05",  # The session lay idle for too long.
)
_TOO_LARGE = "54000"
# libpq gives no SQLSTATE for a failure to connect, so only its words tell the cause.
_REFUSED = re.compile(r'authentication failed|pg_hba\.conf|" does not exist|no such database')
_CROWDED = re.compile(r"too many|slots are reserved|no more connections")

# The idle timeout does not see a session of ours that froze in mid-statement.
EVICT_FROZEN = (
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
    "WHERE application_name = 'sudoku-press' AND datname = current_database() "
    "AND usename = current_user AND state = 'active' AND wait_event_type = 'Client' "
    "AND backend_xid IS NOT NULL "
    f"AND query_start < clock_timestamp() - interval '{IDLE_TRANSACTION_SECONDS} s'"
)
_IS_WORKING = (
    "SELECT count(*) > 0 FROM pg_stat_activity WHERE pid = %s AND pid <> pg_backend_pid() "
    "AND state NOT LIKE 'idle%%' AND wait_event_type IS DISTINCT FROM 'Client'"
)

Result = TypeVar("Result")

log = logging.getLogger(__name__)


def postgres_engine(url: URL) -> Engine:
    settings = {key: value for key, value in _DEFAULTS.items() if key not in url.query}
    settings["client_encoding"] = "utf8"  # Otherwise a SQL_ASCII database gives bytes for text.
    engine = create_engine(
        url, connect_args=settings, pool_size=2, max_overflow=-1, pool_use_lifo=True
    )
    # A pooler refuses settings in `options`, so this is set by a statement, unless the URL sets it.
    idle = f"set_config('{_IDLE_SETTING}', '{IDLE_TRANSACTION_SECONDS}s', %s)"
    idle = "%s" if _IDLE_SETTING in url.query.get("options", "") else idle

    @event.listens_for(engine, "do_connect")
    def connect(_: object, __: object, ___: object, parameters: dict[str, Any]) -> _Session:
        return _Session.start(parameters, idle)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        """A pooler may give each transaction to another process, which forgets it afterwards."""
        session: Any = connection.connection.driver_connection
        if session.is_pooled:
            session.pid = None
            first = connection.exec_driver_sql(f"SELECT pg_backend_pid(), {idle}", (True,))
            session.pid = first.scalar()

    return engine


def will_pass(error: BaseException | None) -> bool:
    """Tells whether an error is worth waiting out."""
    if state := getattr(error, "sqlstate", None):
        return bool(state.startswith(_PASSING))
    is_lost = isinstance(
        error, psycopg.OperationalError | psycopg.InterfaceError | psycopg.InternalError
    )
    return is_lost and not _REFUSED.search(str(error))


def advice(error: BaseException | None) -> str:
    is_too_large = getattr(error, "sqlstate", None) == _TOO_LARGE
    return ". A tag, a title or a file's name is too long." if is_too_large else ""


class _Silent(psycopg.OperationalError):
    pass


class _Session(psycopg.Connection[Any]):
    """A connection that gives up a statement which the server is no longer working on."""

    pid: int | None = None  # This is the server's process, where that is known.
    is_pooled = False
    _parameters: dict[str, Any] | None = None  # A session that only asks about another has none.

    @classmethod
    def start(cls, parameters: dict[str, Any], set_idle_timeout: str) -> Self:
        session = cls.connect(**parameters, autocommit=True)
        session._parameters = parameters
        try:
            # A pooler makes up the process id that it announces.
            ((session.pid,),) = session.execute("SELECT pg_backend_pid()")
            session.is_pooled = session.pid != session.info.backend_pid
            if session.is_pooled:
                session.prepare_threshold = None
            else:
                session.execute(f"SELECT {set_idle_timeout}", (False,))
            session.autocommit = False
        except BaseException:
            session.close()
            raise
        return session

    def wait(self, gen: PQGen[Result], *arguments: Any, **options: Any) -> Result:
        """psycopg waits for the network only here."""
        try:
            return super().wait(self._watched(gen), *arguments, **options)
        except _Silent:
            self.pgconn.finish()
            raise

    def _watched(self, steps: PQGen[Result]) -> PQGen[Result]:
        """psycopg reports ten times a second, with nothing ready if the socket has been quiet.

        The server must disown the statement twice, since its answer may be on the way at first.
        """
        heard, denials = time.monotonic(), 0
        try:
            wanted = next(steps)
            while True:
                if ready := (yield wanted):
                    heard, denials = time.monotonic(), 0
                elif time.monotonic() - heard > QUIET_SECONDS:
                    denials = 0 if self._may_be_working() else denials + 1
                    if denials == 2 or self._parameters is None:
                        raise _Silent("the connection has gone silent")
                    heard = time.monotonic()
                wanted = steps.send(ready)
        except StopIteration as end:
            result: Result = end.value
            return result

    def _may_be_working(self) -> bool:
        """Asks the server. It also ends any frozen session, for whose lock this one may wait."""
        if self._parameters is None:
            return False
        here: dict[str, Any] = {
            key: getattr(self.info, key) for key in ("host", "hostaddr", "port")
        }
        try:
            with _Session.connect(**self._parameters | here, autocommit=True) as other:
                other.execute(EVICT_FROZEN)
                ((is_working,),) = other.execute(_IS_WORKING, (self.pid,))
                return bool(is_working)
        except psycopg.Error as error:
            # A server or a pooler that has no connection to spare cannot say either way.
            is_crowded = _CROWDED.search(str(error)) or (self.is_pooled and type(error) is _Silent)
            if is_crowded:
                log.warning("The database has no connection to spare. Waiting for it.")
            return bool(is_crowded)
