import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import event, insert, select, text

from pipeline import Press, PressError
from pipeline.store import Store, new_store
from pipeline.store.schema import NEW_SQLITE_STORE, migrations_folder
from pipeline.store.tables import SCHEMA, metadata, puzzles
from tests.support.schemas import IN_EARNEST
from tests.support.servers import postgres_programs, wait_for
from tests.support.sql import is_postgres, sql

pytestmark = pytest.mark.usefixtures("real_migrations")


def test_the_migrations_build_what_the_models_say(db):
    assert ScriptDirectory(migrations_folder()).get_current_head() == SCHEMA
    with closing(Store.open(db, create=True).database) as database, database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_script_for_a_new_sqlite_file_is_what_the_migrations_make():
    assert NEW_SQLITE_STORE.read_text() == new_store.script()


def test_the_shortcut_of_other_tests_builds_what_the_migrations_do(db, request, monkeypatch):
    def built(location):
        Store.open(location, create=True).close()
        if not is_postgres(location):
            with closing(sqlite3.connect(location)) as connection:
                return list(connection.iterdump())
        dump = subprocess.check_output([postgres_programs() / "pg_dump", location], text=True)
        return [line for line in dump.splitlines() if "restrict " not in line]  # These are random.

    def another(name):
        return request.getfixturevalue("postgres").new_database() if is_postgres(db) else name

    migrated = built(db)
    monkeypatch.delenv(IN_EARNEST)
    assert built(another("first.db")) == built(another("second.db")) == migrated


def test_programs_that_start_together_share_one_schema(db, run):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: run("generate", "--level", "easy:5", "--db", db), range(3)))
    assert len(run("query", "--db", db).stdout.split()) == 15


def test_the_switch_to_wal_waits_for_another_writer():
    with (
        closing(sqlite3.connect("a.db", isolation_level=None)) as rival,
        ThreadPoolExecutor() as pool,
    ):
        rival.execute("BEGIN IMMEDIATE")
        # The rival's lock makes a bare switch fail at once, however long it may wait.
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            sql("a.db", "PRAGMA journal_mode = WAL")
        store, attempts = Store("a.db"), []
        event.listen(store.database.engine, "handle_error", attempts.append)
        upgrading = pool.submit(store.upgrade)
        wait_for(lambda: attempts or upgrading.done(), "the first attempt")
        rival.execute("COMMIT")
        upgrading.result()
        store.close()
    assert "locked" in str(attempts[0].original_exception)
    assert sql("a.db", "PRAGMA journal_mode") == [("wal",)]


def test_the_database_itself_refuses_a_duplicate(press, db):
    press.generate({"easy": 1})
    with closing(Store.open(db, create=False).database) as database:
        with database.read() as connection:
            row = connection.execute(select(puzzles)).one()._asdict() | {"number": 99}
        with pytest.raises(PressError, match=r"(?i)unique"), database.write() as connection:
            connection.execute(insert(puzzles), row)


def test_a_newer_schema_is_refused(db):
    with closing(Store.open(db, create=True).database) as database, database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with Press(db) as press:
        for use in (press.stats, press.upgrade):
            with pytest.raises(PressError, match="newer Sudoku Press"):
                use()


def test_reading_creates_no_database(tmp_path):
    with pytest.raises(PressError, match="no database"):
        Press().stats()
    assert not list(tmp_path.iterdir())


def test_another_file_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("words " * 100)
    with pytest.raises(PressError, match="not a database"):
        Press(notes).generate({"easy": 1})
    assert notes.read_text() == "words " * 100


def test_solutions_stay_text_in_sqlite():
    with Press("a.db") as press:
        press.generate({"easy": 1})
    with closing(sqlite3.connect("a.db")) as connection:
        assert connection.execute("SELECT typeof(solution) FROM puzzles").fetchone() == ("text",)


def test_stats_follow_changes_made_with_plain_sql(press, db):
    press.generate({"easy": 10})
    with closing(Store.open(db, create=False).database) as database, database.write() as connection:
        connection.execute(text("UPDATE puzzles SET level = 'hard' WHERE number <= 4"))
        connection.execute(text("DELETE FROM puzzles WHERE number = 1"))
    assert {row.level: row.total for row in press.stats() if row.total} == {"easy": 6, "hard": 3}
