"""Gives a new database its schema without running Alembic each time, which is slow.

SQLite has a script for that. The first new PostgreSQL database is migrated in earnest, and its
statements are noted. Later ones get the same statements, in the program's own transaction. One that
has a schema is always migrated.
"""

import os
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import event, inspect

IN_EARNEST = "PRESS_TESTS_MIGRATE"  # While this variable is set, Alembic does all the work.

_migrate = command.upgrade
_statements: dict[str, list[tuple[str, Any]]] = {}


def shorten_migrations() -> None:
    command.upgrade = _upgrade


def _upgrade(config: Config, revision: str) -> None:
    connection = config.attributes["connection"]
    if IN_EARNEST in os.environ or inspect(connection).has_table("alembic_version"):
        _migrate(config, revision)
    elif known := _statements.get(connection.dialect.name):
        for statement, parameters in known:
            connection.exec_driver_sql(statement, parameters)
    else:
        _statements[connection.dialect.name] = _noted(config, revision)


def _noted(config: Config, revision: str) -> list[tuple[str, Any]]:
    connection, noted = config.attributes["connection"], []

    @event.listens_for(connection, "before_cursor_execute", named=True)
    def note(statement: str, parameters: Any, **_: object) -> None:
        if not statement.lstrip().startswith("SELECT"):
            noted.append((statement, parameters))

    _migrate(config, revision)
    return noted
