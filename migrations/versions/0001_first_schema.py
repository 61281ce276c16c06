"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("on_workers", sa.Boolean(), nullable=False),
        sa.Column("engine_version", sa.SmallInteger(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("bookmark", sa.JSON(), nullable=False),
        sa.Column("batch_count", sa.Integer(), nullable=False),
        sa.Column("done", sa.BigInteger(), nullable=False),
        sa.Column("total", sa.BigInteger()),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("touched_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("jobs_by_state", "jobs", ["state"])
    op.create_table(
        "publications",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("title_key", KEY, nullable=False),
        sa.Column("volume", sa.Integer(), nullable=False),
        sa.Column("contents", sa.Text(), nullable=False),
        sa.Column("numbered", sa.Boolean(), nullable=False),
        sa.Column("published", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("publications_by_title", "publications", ["title_key", "volume"], unique=True)
    op.create_table(
        "puzzles",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("id", KEY, nullable=False),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("puzzle", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("clues", sa.SmallInteger(), nullable=False),
        sa.Column("symmetry", sa.Text(), nullable=False),
        sa.Column("level", KEY, nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("lower_bound", sa.Boolean(), nullable=False),
        sa.Column("technique", sa.Text()),
        sa.Column("techniques", sa.Text(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.Column("rater_version", sa.SmallInteger(), nullable=False),
        sa.Column("job_id", sa.Integer()),
        sa.Column("source", sa.Text()),
        sa.Column("tag", sa.Text()),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("puzzles_by_id", "puzzles", ["id"], unique=True)
    op.create_index("puzzles_by_level", "puzzles", ["kind", "level", "id"])
    op.create_index("puzzles_by_minutes", "puzzles", ["minutes", "number"])
    op.create_index("puzzles_by_rating", "puzzles", ["rating", "number"])
    op.create_table(
        "stock_changes",
        sa.Column("kind", KEY, nullable=False),
        sa.Column("level", KEY, nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "workers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("queues", sa.Text(), nullable=False),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("engine_version", sa.SmallInteger(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "batches",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("ticket", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.SmallInteger(), nullable=False),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("job_id", "number"),
    )
    op.create_table(
        "entries",
        sa.Column("puzzle_id", KEY, nullable=False),
        sa.Column("publication_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("page", sa.Integer()),
        sa.Column("answer_page", sa.Integer()),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("level", KEY, nullable=False),
        sa.ForeignKeyConstraint(["publication_id"], ["publications.id"]),
        sa.PrimaryKeyConstraint("puzzle_id"),
    )
    op.create_index("entries_by_publication", "entries", ["publication_id", "number"], unique=True)
    op.create_table(
        "quotas",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("wanted", sa.BigInteger(), nullable=False),
        sa.Column("planned", sa.BigInteger(), nullable=False),
        sa.Column("stored", sa.BigInteger(), nullable=False),
        sa.Column("tried", sa.BigInteger(), nullable=False),
        sa.Column("tried_in_vain", sa.BigInteger(), nullable=False),
        sa.Column("gave_up", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("job_id", "level"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # A payload lives for seconds, so compressing it would only cost time.
        op.execute("ALTER TABLE batches ALTER COLUMN payload SET STORAGE EXTERNAL")
        _count_stock_changes()


def _count_stock_changes() -> None:
    op.execute(
        """
        CREATE FUNCTION count_stock_changes() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_OP IN ('INSERT', 'UPDATE') THEN
                INSERT INTO stock_changes SELECT kind, level, count(*) FROM added GROUP BY 1, 2;
            END IF;
            IF TG_OP IN ('DELETE', 'UPDATE') THEN
                INSERT INTO stock_changes SELECT kind, level, -count(*) FROM gone GROUP BY 1, 2;
            END IF;
            IF TG_OP = 'TRUNCATE' THEN
                DELETE FROM stock_changes;
            END IF;
            RETURN NULL;
        END $$
        """
    )
    for event, tables in {
        "insert": "REFERENCING NEW TABLE AS added",
        "update": "REFERENCING NEW TABLE AS added OLD TABLE AS gone",
        "delete": "REFERENCING OLD TABLE AS gone",
        "truncate": "",
    }.items():
        op.execute(
            f"CREATE TRIGGER count_on_{event} AFTER {event} ON puzzles {tables} "
            "FOR EACH STATEMENT EXECUTE FUNCTION count_stock_changes()"
        )
