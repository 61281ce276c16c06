"""Creates, checks and migrates the schema."""

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from pipeline.errors import Outage, PressError
from pipeline.store.bitmaps import upkeep
from pipeline.store.database import Database
from pipeline.store.sqlite import WAIT_SECONDS
from pipeline.store.tables import SCHEMA, metadata

# This is what the migrations make, which saves a new file the third of a second that Alembic takes.
NEW_SQLITE_STORE = Path(__file__).with_name("new_store.sql")

_MIGRATION_LOCK = 0x5D0C_0001
_REVISIONS = [f"{number:04}" for number in range(1, int(SCHEMA) + 1)]
# Other programs use Alembic too. Only ours has these tables, in every revision.
_TELLTALES = {"alembic_version", "puzzles", "publications", "quotas", "batches"}


def prepare(database: Database, *, create: bool) -> None:
    """Brings our database up to date. Only if `create` is a file made, or another one added to."""
    if not create and not database.exists:
        raise PressError(
            f"There is no database at {database.name}. "
            "Run `sudoku-press generate` to start one, or name another with --db."
        )
    if revision_of(database, may_add=create) != SCHEMA:
        upgrade(database)


def revision_of(database: Database, *, may_add: bool) -> str | None:
    """Refuses a database that is not for this program. Unless `may_add`, it changes nothing."""
    if not database.exists:
        return None
    if may_add or not database.is_sqlite:
        with database.read() as connection:
            return _revision(connection, database.name, may_add=may_add)
    with closing(Database(database.name, read_only=True)) as file, file.read() as connection:
        return _revision(connection, database.name, may_add=may_add)


def require_current(connection: Connection) -> None:
    found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    _refuse_unknown(found)
    if found != SCHEMA:
        raise PressError(
            f"The database has schema {found} and this program needs {SCHEMA}. "
            "Run `sudoku-press db upgrade`."
        )


def upgrade(database: Database) -> None:
    """Migrates in one transaction, one process at a time, and then makes any missing bitmaps."""
    revision_of(database, may_add=True)
    if database.is_sqlite and not database.is_read_only:
        _switch_to_wal(database)
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        # Another program, even a newer one, may have come first.
        revision = _revision(connection, database.name, may_add=True)
        if revision is None and database.is_sqlite:
            for statement in NEW_SQLITE_STORE.read_text().split(";\n\n"):
                connection.exec_driver_sql(statement)
        elif revision != SCHEMA:
            if revision:
                upkeep.report(0, connection.scalar(text("SELECT max(number) FROM puzzles")) or 0)
            migrate(connection)
    upkeep.catch_up(database, beyond=0)


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    command.upgrade(config, "head")


@retry(
    retry=retry_if_exception_type(Outage),
    wait=wait_random(0, 0.05),
    stop=stop_after_delay(WAIT_SECONDS),
    reraise=True,
)
def _switch_to_wal(database: Database) -> None:
    """SQLite does not wait for another writer here, because the switch already holds a read lock.

    It comes before the migration, so a file that has a schema is always in WAL mode.
    """
    with database.read() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def migrations_folder() -> Path:
    """Finds `migrations/`, which the build installs inside the package."""
    spec = find_spec("pipeline.migrations.env")
    if spec is None or spec.origin is None:
        raise PressError("This installation lacks its migrations. Install it again.")
    return Path(spec.origin).parent


def _revision(connection: Connection, name: str, *, may_add: bool) -> str | None:
    tables = set(inspect(connection).get_table_names())
    if tables >= _TELLTALES:
        revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        _refuse_unknown(revision)
        return revision
    if clashing := sorted(tables & {*metadata.tables, *_TELLTALES}):
        raise PressError(
            f"{name} is not a Sudoku Press database, and its table {clashing[0]} is in the way. "
            "Name another with --db."
        )
    if tables and not may_add:
        raise PressError(f"{name} is not a Sudoku Press database. Name another with --db.")
    return None


def _refuse_unknown(revision: str | None) -> None:
    if revision not in _REVISIONS:
        raise PressError(
            f"The database has schema {revision}, but this program knows only 0001 to {SCHEMA}. "
            "Install a newer Sudoku Press, or restore a backup if the database is damaged."
        )
