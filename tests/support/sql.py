"""Plain SQL on either sort of database, through its own driver and none of the product's code."""

import sqlite3
from contextlib import closing

import psycopg


def is_postgres(location):
    return location.startswith("postgresql://")


def connect(location):
    """A connection on which each statement commits unless a transaction has been begun."""
    if is_postgres(location):
        return psycopg.connect(location, autocommit=True)
    return sqlite3.connect(f"file:{location}?mode=rw", uri=True, isolation_level=None, timeout=30)


def sql(location, statement, *values):
    """Runs one statement, with `?` for each value, and returns its rows."""
    with closing(connect(location)) as connection:
        marked = statement.replace("?", "%s") if is_postgres(location) else statement
        cursor = connection.execute(marked, values or ())
        return cursor.fetchall() if cursor.description else []


def drop_bitmaps(db):
    """Takes away all that revision 0007 adds."""
    if is_postgres(db):
        sql(db, "DROP FUNCTION note_puzzles, note_entries CASCADE")
    else:
        for (name,) in sql(db, "SELECT name FROM sqlite_master WHERE name GLOB 'note_*'"):
            sql(db, f"DROP TRIGGER {name}")
    for table in ("bitmaps", "bitmap_changes"):
        sql(db, f"DROP TABLE {table}")
