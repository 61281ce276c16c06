"""Generation jobs: how quotas become batches, and what each stage does with one.

A batch owns part of a level's quota and a random stream, and stores the first puzzles of that
stream that fit and are new. It goes round generate, check and rate until it has them all. So what
a job stores does not depend on who runs its batches, in what order, or how often.
"""

import math
import time
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection

from pipeline.jobs.actions import Action, Commit
from pipeline.jobs.order import Order
from pipeline.jobs.payloads import decode, encode
from pipeline.kinds import CLASSIC
from pipeline.kinds.criteria import Criteria
from pipeline.kinds.kind import Find
from pipeline.model.levels import Level
from pipeline.model.rows import Row, as_row
from pipeline.stages.check import Proper, check
from pipeline.stages.generate import generate
from pipeline.stages.rate import rate
from pipeline.store import batches, jobs, puzzles, quotas
from pipeline.store.batches import Batch, Message
from pipeline.store.connection import Database
from pipeline.store.jobs import JobRow

ROUND_SECONDS = 0.7

# About half a second of work each, on a classic grid.
_LARGEST_BATCH = {
    Level.BEGINNER: 4000,
    Level.EASY: 4000,
    Level.MEDIUM: 2000,
    Level.HARD: 1000,
    Level.EXPERT: 1000,
    Level.DIABOLICAL: 800,
    Level.EXTREME: 30,
}


@dataclass(frozen=True)
class Share:
    """A batch's notes."""

    level: str
    start: int  # within the level's quota
    missing: int
    next_draw: int = 0
    counted_draws: int = 0
    duplicates: int = 0


def plan(connection: Connection, job: JobRow, room: int) -> int:
    """Adds up to `room` batches, keeping the levels abreast. Returns how many."""
    order, rows, added = Order(**job.settings), quotas.of_job(connection, job.id), 0
    while added < room:
        unplanned = [row for row in rows if row.planned < row.wanted and not row.gave_up]
        if not unplanned:
            break
        quota = min(unplanned, key=lambda row: row.planned / row.wanted)
        size = min(_batch_size(order, quota), quota.wanted - quota.planned)
        share = Share(quota.level, quota.planned, size)
        batches.create(
            connection, Message("generate", job.id, job.batch_count + added), asdict(share)
        )
        quota.planned += size
        quotas.save(connection, job.id, quota)
        added += 1
    return added


def _batch_size(order: Order, quota: quotas.QuotaRow) -> int:
    """Depends on the order alone: batches decide the streams, and so the puzzles."""
    criteria = order.criteria(quota.level)
    largest = _largest_batch(criteria)
    if criteria.is_narrowed:
        return min(largest, math.ceil(quota.wanted / 64))
    return min(largest, max(largest // 8, math.ceil(quota.wanted / 8)))


def _largest_batch(criteria: Criteria) -> int:
    """Large grids take longer by about the square of their cells."""
    cost = max(1, criteria.kind.layout.cell_count / CLASSIC.layout.cell_count) ** 2
    return math.ceil(_LARGEST_BATCH[criteria.level] / cost)


def run_generate(database: Database, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    criteria, stream = order.criteria(share.level), order.stream(share.level, share.start)
    # A stream that was used before yields duplicates; look further ahead the more there are.
    sought = share.missing + min(share.duplicates, _largest_batch(criteria))
    finds: list[Find] = []
    draw, last_draw = share.next_draw, share.next_draw + order.budget
    fewest, most = criteria.kind.draws_per_call(criteria.level)
    deadline = time.monotonic() + ROUND_SECONDS
    while len(finds) < sought and draw < last_draw and time.monotonic() < deadline:
        count = min(max(sought - len(finds), fewest), most)
        draws = range(draw, min(draw + count, last_draw))
        finds += generate(criteria, stream, draws)
        draw = draws.stop
    share = replace(share, next_draw=draw)
    return _hand_on(batch, "check", share, finds) if finds else _end_round(batch, share, [])


def run_check(database: Database, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    finds = [Find(*find) for find in decode(batch.payload)]
    grids = order.criteria(share.level).kind.grids(finds)
    passed = [
        (find.draw, result)
        for find, result in zip(finds, check(grids), strict=True)
        if isinstance(result, Proper)
    ]
    with database.read() as connection:
        seen = puzzles.known_ids(connection, (proper.id for _, proper in passed))
    kept: list[Proper] = []
    duplicates, next_draw = share.duplicates, share.next_draw
    for draw, proper in passed:
        if proper.id in seen:
            duplicates += 1
            continue
        seen.add(proper.id)
        kept.append(proper)
        if len(kept) == share.missing:
            next_draw = draw + 1
            break
    share = replace(share, duplicates=duplicates, next_draw=next_draw)
    return _hand_on(batch, "rate", share, kept) if kept else _end_round(batch, share, [])


def run_rate(database: Database, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    criteria = order.criteria(share.level)
    checked = [Proper(*proper) for proper in decode(batch.payload)]
    rated = rate(criteria.kind, checked, order.symmetry, criteria.ratings.high)
    rows: list[Row] = [as_row(puzzle) for puzzle in rated if criteria.admits(puzzle, puzzle.clues)]
    return _end_round(batch, share, rows)


def _hand_on(batch: Batch, stage: str, share: Share, items: list[Find] | list[Proper]) -> Commit:
    payload = encode(items)
    return lambda connection: batches.hand_on(connection, batch, stage, asdict(share), payload)


def _end_round(batch: Batch, share: Share, rows: list[Row]) -> Commit:
    """Stores the rows and counts them, and finishes the batch or sends it round again."""

    def commit(connection: Connection) -> None:
        stored = len(
            puzzles.add(connection, rows, batch.job_id)
        )  # before the job's lock, so in parallel
        jobs.get(connection, batch.job_id, lock=True)
        jobs.record_progress(connection, batch.job_id, stored)
        (quota,) = (q for q in quotas.of_job(connection, batch.job_id) if q.level == share.level)
        tried = share.next_draw - share.counted_draws
        quota.stored += stored
        quota.tried += tried
        quota.tried_in_vain = 0 if stored else quota.tried_in_vain + tried
        quota.gave_up |= quota.tried_in_vain >= batch.settings["budget"]
        quotas.save(connection, batch.job_id, quota)
        if quota.gave_up:
            batches.discard(connection, batch.job_id, quota.level)
        elif stored == share.missing:
            batches.finish(connection, batch)
        else:
            rest = replace(share, missing=share.missing - stored, counted_draws=share.next_draw)
            batches.hand_on(connection, batch, "generate", asdict(rest))

    return commit


GENERATE = Action(
    plan=plan, stages={"generate": run_generate, "check": run_check, "rate": run_rate}
)
