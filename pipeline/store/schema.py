"""Creates, checks and migrates the schema."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from pipeline.errors import Outage, PressError
from pipeline.store.database import SQLITE_WAIT_SECONDS, Database
from pipeline.store.tables import SCHEMA

_MIGRATION_LOCK = 0x5D0C_0001


def prepare(database: Database, *, create: bool) -> None:
    """Brings an empty or older database up to date. A missing file is made only if `create`."""
    if not create and not database.exists:
        raise PressError(
            f"There is no database at {database.name}. "
            "Run `sudoku-press generate` to start one, or name another with --db."
        )
    with database.read() as connection:
        found = _revision(connection)
    if found != SCHEMA:
        upgrade(database)


def require_current(connection: Connection) -> None:
    found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    _refuse_unknown(found)
    if found != SCHEMA:
        raise PressError(
            f"The database has schema {found} and this program needs {SCHEMA}. "
            "Run `sudoku-press db upgrade`."
        )


def upgrade(database: Database) -> None:
    """Migrates in one transaction, one process at a time."""
    from alembic import command
    from alembic.config import Config

    with database.read() as connection:
        _refuse_unknown(_revision(connection))
    if database.is_sqlite:
        _switch_to_wal(database)
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        _refuse_unknown(_revision(connection))  # A newer program may have come first.
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
        command.upgrade(config, "head")


@retry(
    retry=retry_if_exception_type(Outage),
    wait=wait_random(0, 0.05),
    stop=stop_after_delay(SQLITE_WAIT_SECONDS),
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


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _refuse_unknown(revision: str | None) -> None:
    if revision and (len(revision) != len(SCHEMA) or revision > SCHEMA):
        raise PressError(
            f"The database has schema {revision}, but this program knows only up to {SCHEMA}. "
            "Install a newer Sudoku Press."
        )
