"""Adds puzzles. The unique index on `id` is what refuses a duplicate."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter

from sqlalchemy import Connection, text

from pipeline.model.rows import COLUMNS, Row
from pipeline.stages.rate import RATER_VERSION
from pipeline.store.tables import puzzles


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
    alike = {"rater_version": RATER_VERSION, "job_id": job_id, "tag": tag}
    columns |= {name: (value,) * len(rows) for name, value in alike.items()}
    if sources:
        columns["source"] = tuple(sources[key] for key in columns["id"])
    # A null is the slowest value to send, so a column that has nothing else is left out.
    columns = {name: values for name, values in columns.items() if values.count(None) < len(rows)}
    names = ", ".join(columns)
    if connection.dialect.name == "sqlite":
        last = connection.scalar(text("SELECT coalesce(max(number), 0) FROM puzzles"))
        values = ", ".join("?" * len(columns))
        # OR FAIL spares SQLite a journal for each row. An error rolls the whole batch back anyway.
        connection.exec_driver_sql(
            f"INSERT OR FAIL INTO puzzles ({names}) VALUES ({values}) ON CONFLICT (id) DO NOTHING",
            list(zip(*columns.values(), strict=True)),
        )
        added = connection.exec_driver_sql("SELECT id FROM puzzles WHERE number > ?", (last,))
        return {key for (key,) in added.cursor.fetchall()}
    types = (puzzles.c[name].type.compile(connection.dialect) for name in columns)
    arrays = ", ".join(f"%b::{name.partition(' COLLATE')[0]}[]" for name in types)
    inserted = connection.exec_driver_sql(
        f"INSERT INTO puzzles ({names}) SELECT * FROM unnest({arrays}) "
        "ON CONFLICT (id) DO NOTHING RETURNING id",
        tuple(map(list, columns.values())),
    )
    return set(inserted.scalars())
