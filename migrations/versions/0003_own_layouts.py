"""Gives a puzzle's row room for regions and cages."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

jobs = sa.table("jobs", sa.column("id"), sa.column("action"))
batches = sa.table(
    "batches",
    *map(sa.column, ("job_id", "number", "stage", "state", "attempts")),
    sa.column("payload", sa.LargeBinary),
)


def upgrade() -> None:
    op.add_column("puzzles", sa.Column("regions", sa.Text()))
    op.add_column("puzzles", sa.Column("cages", sa.Text()))
    _rate_imported_batches_again()


def _rate_imported_batches_again() -> None:
    """An answered batch of an import holds rows of the old shape, so it goes back one stage."""
    connection = op.get_bind()
    imports = sa.select(jobs.c.id).where(jobs.c.action == "import")
    answered = sa.select(batches.c.job_id, batches.c.number, batches.c.payload).where(
        batches.c.job_id.in_(imports), batches.c.state == "answered"
    )
    for job_id, number, payload in connection.execute(answered).all():
        checked = [item if isinstance(item, str) else item[0] for item in json.loads(payload)]
        connection.execute(
            batches.update()
            .where(batches.c.job_id == job_id, batches.c.number == number)
            .values(stage="rate", state="ready", attempts=0, payload=json.dumps(checked).encode())
        )
