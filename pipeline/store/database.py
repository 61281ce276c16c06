"""Opens SQLite or PostgreSQL, and hands out transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import ModuleType

from sqlalchemy import URL, ColumnElement, Connection, Double, literal_column, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, NoResultFound

from pipeline.errors import Damaged, Outage, PressError
from pipeline.store import sqlite


class Database:
    def __init__(self, location: str, *, read_only: bool = False) -> None:
        """A SQLite file is opened for reading alone if `read_only`, or if it cannot be written."""
        self.url = _parse(location)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.is_read_only = self.is_sqlite and (read_only or sqlite.is_read_only(Path(self.name)))
        self._errors: ModuleType = sqlite
        if self.is_sqlite:
            self.engine = sqlite.sqlite_engine(self.url, read_only=self.is_read_only)
        else:
            from pipeline.store import postgres  # Its driver takes long to load.

            self.engine, self._errors = postgres.postgres_engine(self.url), postgres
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
        """An empty file counts as missing."""
        path = Path(self.name)
        return not self.is_sqlite or (path.exists() and path.stat().st_size > 0)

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
        if self.is_read_only:
            raise PressError(f"Cannot change the database {self.name}: it is read-only.")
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
        except UnicodeEncodeError as error:
            raise PressError(f"{error.object[:80]!r} is not text in UTF-8.") from None
        except UnicodeDecodeError:  # SQLite quotes a damaged schema in its error message.
            raise Damaged("the schema") from None
        except NoResultFound:
            raise Damaged("a row that was just written") from None
        except DBAPIError as error:
            raise self._plain_error(error.orig) from None
        except self.engine.dialect.loaded_dbapi.Error as error:  # Rows may come from the driver.
            raise self._plain_error(error) from None

    def _plain_error(self, error: BaseException | None) -> PressError:
        cause = str(error).strip().partition("\n")[0] + self._errors.advice(error)
        error_type = Outage if self._errors.will_pass(error) else PressError
        return error_type(f"Cannot use the database {self.name}: {cause}")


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
