"""Adds puzzles. The unique index on `id` is what refuses a duplicate."""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from sqlalchemy import Connection, text

from pipeline.model.rows import COLUMNS, Row
from pipeline.stages.rate import RATER_VERSION
from pipeline.store.tables import puzzles

_STORED = [*COLUMNS, "rater_version", "job_id", "source", "tag"]
_COLUMNS = ", ".join(_STORED)


def known_ids(connection: Connection, ids: Iterable[str]) -> set[str]:
    """Returns those of the ids that are stored."""
    if connection.dialect.name == "sqlite":
        query = "SELECT id FROM puzzles WHERE id IN (SELECT value FROM json_each(:ids))"
        listed = '["' + '","'.join(ids) + '"]'
    else:
        query = "SELECT id FROM puzzles WHERE id = ANY(string_to_array(:ids, ','))"
        listed = ",".join(ids)
    return set(connection.scalars(text(query), {"ids": listed}))


def add(
    connection: Connection,
    found: Sequence[Row],
    job_id: int,
    source: str | None = None,
    tag: str | None = None,
) -> set[str]:
    """Stores the rows whose ids are new, and returns those ids.

    Rows go in by id: two writers with overlapping ids in different orders would deadlock.
    """
    rows = sorted(((*row, RATER_VERSION, job_id, source, tag) for row in found), key=itemgetter(0))
    if not rows:
        return set()
    if connection.dialect.name == "sqlite":
        last = connection.scalar(text("SELECT coalesce(max(number), 0) FROM puzzles"))
        values = ", ".join("?" * len(_STORED))
        # OR FAIL spares SQLite a journal for each row. An error rolls the whole batch back anyway.
        connection.exec_driver_sql(
            f"INSERT OR FAIL INTO puzzles ({_COLUMNS}) VALUES ({values}) "
            "ON CONFLICT (id) DO NOTHING",
            list(rows),
        )
        added = connection.exec_driver_sql("SELECT id FROM puzzles WHERE number > ?", (last,))
        return {key for (key,) in added.cursor.fetchall()}
    types = (puzzles.c[name].type.compile(connection.dialect) for name in _STORED)
    arrays = ", ".join(f"%b::{name.partition(' COLLATE')[0]}[]" for name in types)
    inserted = connection.exec_driver_sql(
        f"INSERT INTO puzzles ({_COLUMNS}) SELECT * FROM unnest({arrays}) "
        "ON CONFLICT (id) DO NOTHING RETURNING id",
        tuple(list(column) for column in zip(*rows, strict=True)),
    )
    return set(inserted.scalars())
