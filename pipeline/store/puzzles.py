"""Adds puzzles. The unique index on `id` is what refuses a duplicate."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, text

from pipeline.model.rows import COLUMNS, Row
from pipeline.stages.rate import RATER_VERSION
from pipeline.store.tables import puzzles

_ROWS_A_STATEMENT = 50


def known_ids(connection: Connection, ids: Iterable[str]) -> set[str]:
    """Returns those of the ids that are stored."""
    if connection.dialect.name == "sqlite":
        query = "SELECT id FROM puzzles WHERE id IN (SELECT value FROM json_each(:ids))"
        listed = '["' + '","'.join(ids) + '"]'
    else:
        # Otherwise a table that is small, or was when it was analysed, is read whole each time.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        query = "SELECT id FROM puzzles WHERE id = ANY((SELECT string_to_array(:ids, ','))::text[])"
        listed = ",".join(sorted(ids))
    return set(connection.scalars(text(query), {"ids": listed}))


def add(
    connection: Connection,
    found: Sequence[Row],
    job_id: int,
    sources: Mapping[str, str] | None = None,
    tag: str | None = None,
) -> set[str]:
    """Stores the rows whose ids are new, and returns those ids.

    Rows go in by id: two writers with overlapping ids in different orders would deadlock.
    """
    if not found:
        return set()
    rows = sorted(found, key=itemgetter(0))
    columns = dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))
    if sources:
        columns["source"] = tuple(sources[key] for key in columns["id"])
    alike: dict[str, Any] = {"rater_version": RATER_VERSION, "job_id": job_id, "tag": tag}
    for name in [name for name in columns if name != "id" and _are_alike(columns[name])]:
        alike[name] = columns.pop(name)[0]
    if connection.dialect.name == "sqlite":
        return _insert_in_groups(connection, columns, alike)
    # A null is the slowest value to send, so a column that has nothing else is left out.
    columns |= {name: (value,) * len(rows) for name, value in alike.items() if value is not None}
    types = [
        puzzles.c[name].type.compile(connection.dialect).split(" COLLATE")[0] for name in columns
    ]
    if _copy(connection, columns, types):
        return set(columns["id"])
    arrays = ", ".join(f"%b::{name}[]" for name in types)
    inserted = connection.exec_driver_sql(
        f"INSERT INTO puzzles ({', '.join(columns)}) SELECT * FROM unnest({arrays}) "
        "ON CONFLICT (id) DO NOTHING RETURNING id",
        tuple(map(list, columns.values())),
    )
    return set(inserted.scalars())


def _are_alike(values: Sequence[object]) -> bool:
    return values[0] == values[-1] and values.count(values[0]) == len(values)


def _insert_in_groups(
    connection: Connection, columns: Mapping[str, Sequence[Any]], alike: Mapping[str, Any]
) -> set[str]:
    """SQLite opens the table and each index for every statement, so a statement takes many rows.

    The values that are `alike` in all the rows are sent once for each statement.
    """
    last = connection.scalar(text("SELECT coalesce(max(number), 0) FROM puzzles"))
    values, common = tuple(chain.from_iterable(zip(*columns.values(), strict=True))), alike.values()
    row, size = f"({', '.join('?' * len(columns))})", _ROWS_A_STATEMENT * len(columns)
    groups = ((*common, *values[start : start + size]) for start in range(0, len(values), size))
    stored = 0
    for length, same in groupby(groups, len):
        rows = ", ".join([row] * ((length - len(alike)) // len(columns)))
        # OR FAIL spares SQLite a journal for each statement. An error rolls the batch back anyway.
        stored += connection.exec_driver_sql(
            f"INSERT OR FAIL INTO puzzles ({', '.join([*alike, *columns])}) "
            f"SELECT {'?, ' * len(alike)}* FROM (VALUES {rows}) WHERE true "
            "ON CONFLICT (id) DO NOTHING",
            list(same),
        ).rowcount
    if stored == len(columns["id"]):
        return set(columns["id"])
    added = connection.exec_driver_sql("SELECT id FROM puzzles WHERE number > ?", (last,))
    return {key for (key,) in added.cursor.fetchall()}


def _copy(connection: Connection, columns: Mapping[str, Sequence[Any]], types: list[str]) -> bool:
    """COPY costs PostgreSQL much less than INSERT, but stores nothing if any id is taken.

    That is rare, since the stage before drops the stored puzzles that it finds.
    """
    driver: Any = connection.connection.driver_connection
    statement = f"COPY puzzles ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
    connection.exec_driver_sql("SAVEPOINT copying")
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            copy.set_types([name.lower() for name in types])
            for row in zip(*columns.values(), strict=True):
                copy.write_row(row)
    except driver.IntegrityError:
        connection.exec_driver_sql("ROLLBACK TO copying")
        return False
    return True


def sum_up_changes(connection: Connection) -> None:
    """Leaves one row of `stock_changes` for each kind and level.

    On PostgreSQL each statement adds its own rows, so that writers never wait for one another.
    """
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            "WITH gone AS (DELETE FROM stock_changes WHERE ctid = ANY(ARRAY("
            "SELECT ctid FROM stock_changes FOR UPDATE SKIP LOCKED)) RETURNING *) "
            "INSERT INTO stock_changes SELECT kind, level, sum(change) FROM gone GROUP BY 1, 2"
        )
