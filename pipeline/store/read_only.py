"""Reads a SQLite file that cannot be written, and that would have to be before it is read."""

import shutil
import tempfile
import weakref
from contextlib import closing
from pathlib import Path

from pipeline.errors import file_errors
from pipeline.store import schema
from pipeline.store.database import Database
from pipeline.store.sqlite import beside, sqlite_engine
from pipeline.store.tables import SCHEMA


def needs_copy(database: Database) -> bool:
    """An older schema must be migrated, and a log that has no index must be recovered."""
    if not database.is_read_only:
        return False
    path = Path(database.name)
    if beside(path, "wal").exists() and not beside(path, "shm").exists():
        return True
    return schema.revision_of(database, may_add=False) not in (None, SCHEMA)


def switch_to_copy(database: Database) -> None:
    """Makes the database read an up-to-date copy, which is removed when it is no longer used."""
    path, copy = Path(database.name), Path(tempfile.mkdtemp(prefix="sudoku-press-"), "copy.db")
    weakref.finalize(database, shutil.rmtree, copy.parent, ignore_errors=True)
    with file_errors(copy):
        shutil.copyfile(path, copy)
        if beside(path, "wal").exists():
            shutil.copyfile(beside(path, "wal"), beside(copy, "wal"))
    with closing(Database(str(copy))) as writable:
        schema.prepare(writable, create=False)
    database.engine = sqlite_engine(writable.url, read_only=True)
