"""How many puzzles of each level a generation job wants, has planned and has stored."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from sqlalchemy import Connection, insert, select, update

from pipeline.model.levels import Level
from pipeline.store.models import quotas


@dataclass
class QuotaRow:
    level: str
    wanted: int
    planned: int = 0
    stored: int = 0
    tried: int = 0
    tried_in_vain: int = 0  # since the last new puzzle
    gave_up: bool = False


def create(connection: Connection, job_id: int, counts: Mapping[Level, int]) -> None:
    rows = [vars(QuotaRow(str(level), n)) | {"job_id": job_id} for level, n in counts.items()]
    connection.execute(insert(quotas), rows)


def of_job(connection: Connection, job_id: int) -> list[QuotaRow]:
    """Easiest level first."""
    query = select(*(quotas.c[field.name] for field in fields(QuotaRow))).filter_by(job_id=job_id)
    rows = [QuotaRow(*row) for row in connection.execute(query)]
    return sorted(rows, key=lambda row: list(Level).index(Level(row.level)))


def save(connection: Connection, job_id: int, quota: QuotaRow) -> None:
    change = update(quotas).filter_by(job_id=job_id, level=quota.level)
    connection.execute(change.values(vars(quota)))
