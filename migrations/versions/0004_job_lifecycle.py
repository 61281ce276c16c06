"""Splits each job's bookmark into columns that all jobs share and a checkpoint for its action."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

jobs = sa.table(
    "jobs",
    *map(sa.column, ("id", "action", "state", "error", "parent_id")),
    sa.column("supervised", sa.Boolean),
    sa.column("settings", sa.JSON),
    sa.column("checkpoint", sa.JSON),
)
quotas = sa.table("quotas", *map(sa.column, ("job_id", "level", "wanted", "planned", "stored")))
batches = sa.table("batches", sa.column("job_id"), sa.column("number"), sa.column("notes", sa.JSON))


def upgrade() -> None:
    op.alter_column("jobs", "bookmark", new_column_name="checkpoint")
    op.add_column("jobs", sa.Column("error", sa.Text()))
    op.add_column("jobs", sa.Column("owner", sa.Text()))
    op.add_column("jobs", sa.Column("parent_id", sa.Integer()))
    op.add_column(
        "jobs", sa.Column("supervised", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index("jobs_by_parent", "jobs", ["parent_id"])
    connection = op.get_bind()
    for job in connection.execute(sa.select(jobs)).all():
        _convert(connection, job)
    _reopen_cancelled_quotas(connection)


def _convert(connection: sa.Connection, job: sa.Row[Any]) -> None:
    bookmark, settings = job.checkpoint, job.settings
    if job.action == "generate":
        wanted = sa.select(quotas.c.level, quotas.c.wanted).where(quotas.c.job_id == job.id)
        settings = settings | {"levels": dict(connection.execute(wanted).all())}
    connection.execute(
        jobs.update()
        .where(jobs.c.id == job.id)
        .values(
            settings=settings,
            checkpoint=_checkpoint(connection, job),
            error=bookmark.get("error"),
            supervised=bool(bookmark.get("desk")),
        )
    )
    if child := bookmark.get("child"):
        connection.execute(jobs.update().where(jobs.c.id == child).values(parent_id=job.id))


def _checkpoint(connection: sa.Connection, job: sa.Row[Any]) -> dict[str, Any]:
    bookmark = job.checkpoint
    if job.action == "generate":
        return {}
    if job.action == "book":
        return {"volumes": bookmark.get("volumes", [])}
    if job.action == "rerate":
        return {"after": 0 if job.state == "cancelled" else bookmark.get("after", 0)}
    output, delivered = bookmark["output"], bookmark.get("delivered", 0)
    shared = {
        "digest": bookmark.get("digest", ""),
        "delivered": delivered,
        "output": output["mark"],
    }
    if job.action != "import":
        return shared | {"all_proper": output["all_proper"]}
    notes = connection.scalar(
        sa.select(batches.c.notes).where(batches.c.job_id == job.id, batches.c.number == delivered)
    )
    return shared | {"outcomes": output["outcomes"], "new_ids": (notes or {}).get("new", [])}


def _reopen_cancelled_quotas(connection: sa.Connection) -> None:
    """These jobs kept no record of their dropped batches, so all that they lack is planned anew."""
    cancelled = sa.select(jobs.c.id).where(jobs.c.state == "cancelled")
    connection.execute(batches.delete().where(batches.c.job_id.in_(cancelled)))
    connection.execute(
        quotas.update().where(quotas.c.job_id.in_(cancelled)).values(planned=quotas.c.stored)
    )
