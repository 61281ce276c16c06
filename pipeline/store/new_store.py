"""Writes `new_store.sql` again from the migrations: python -m pipeline.store.new_store"""

import tempfile
from contextlib import closing

from pipeline.store.database import Database
from pipeline.store.schema import NEW_SQLITE_STORE, migrate
from pipeline.store.tables import SCHEMA

_HEADING = "-- `python -m pipeline.store.new_store` writes this file from the migrations.\n"


def script() -> str:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(f"{folder}/new.db")) as database,
        database.write() as connection,
    ):
        migrate(connection)
        made = connection.exec_driver_sql(
            "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid"
        )
        statements = [*made.scalars(), f"INSERT INTO alembic_version VALUES ('{SCHEMA}')"]
    lines = ";\n\n".join(statements).splitlines()
    return _HEADING + "".join(f"{line.rstrip()}\n" for line in lines)


if __name__ == "__main__":
    NEW_SQLITE_STORE.write_text(script())
