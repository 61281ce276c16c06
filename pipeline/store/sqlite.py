"""Connects to a SQLite file, which may lie where nothing can be written."""

import json
import os
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, NullPool, create_engine, event

from pipeline.errors import Damaged, PressError

WAIT_SECONDS = 30
OLDEST = (3, 35)  # This brought RETURNING.


def sqlite_engine(url: URL, *, read_only: bool) -> Engine:
    """A read-only engine changes no file, even one that its last writer left in mid-work."""
    if sqlite3.sqlite_version_info < OLDEST:
        raise PressError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Sudoku Press needs "
            f"{'.'.join(map(str, OLDEST))} or later. Install a newer Python, or use PostgreSQL."
        )
    # With no isolation level the driver begins no transactions of its own.
    settings = {"isolation_level": None, "timeout": WAIT_SECONDS}
    pooling: dict[str, Any] = {"poolclass": NullPool} if read_only else {"max_overflow": -1}
    engine = create_engine(url, connect_args=settings, json_deserializer=_from_json, **pooling)

    @event.listens_for(engine, "do_connect")
    def open_for_reading(_: object, __: object, names: list[str], options: dict[str, Any]) -> Any:
        if not read_only:
            return None
        options["uri"] = True
        return sqlite3.connect(_reading_uri(Path(names[0]).resolve()), **options)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 10000")  # Batches rewrite the same pages.
        connection.execute("PRAGMA secure_delete = OFF")  # Some builds would blank each payload.
        connection.execute("PRAGMA cache_size = -65536")

    return engine


def is_read_only(path: Path) -> bool:
    """A writer must be able to make its log beside the file, unless that is there already."""
    has_room = os.access(path.resolve().parent, os.W_OK) or beside(path, "wal").exists()
    return path.is_file() and not (has_room and os.access(path, os.W_OK))


def beside(path: Path, ending: str) -> Path:
    """Names one of the files that SQLite keeps beside a database that is in use."""
    return Path(f"{path.resolve()}-{ending}")


def will_pass(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def advice(error: BaseException | None) -> str:
    is_damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT
    return ". Restore a backup, or try the .recover command of sqlite3." if is_damaged else ""


def _reading_uri(path: Path) -> str:
    """With no log, all the data is in the file, and a plain reader would have to make a log."""
    if beside(path, "wal").exists() or beside(path, "journal").exists():
        return f"{path.as_uri()}?mode=ro"
    return f"{path.as_uri()}?{'immutable=1' if is_read_only(path) else 'mode=rw'}"


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise Damaged("a job") from None
