"""Generation jobs: how quotas become batches, and what each stage does with one.

A batch owns part of a level's quota and a random stream, and stores the first puzzles of that
stream that fit and are new. It goes round generate, check and rate until it has them all. So what
a job stores does not depend on who runs its batches, in what order, or how often.
"""

import json
import math
import time
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection

from pipeline.jobs.actions import Action, Commit
from pipeline.jobs.order import Order
from pipeline.model.geometry import CLASSIC
from pipeline.model.grid import Grids
from pipeline.model.levels import RATINGS, Level
from pipeline.stages.check import Proper, check
from pipeline.stages.generate import Find, generate
from pipeline.stages.rate import rate
from pipeline.stages.recipe import Recipe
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
    recipe = order.recipe(quota.level)
    largest = _largest_batch(recipe)
    if recipe.is_narrowed:
        return min(largest, math.ceil(quota.wanted / 64))
    return min(largest, max(largest // 8, math.ceil(quota.wanted / 8)))


def _largest_batch(recipe: Recipe) -> int:
    """Large grids take longer by about the square of their cells."""
    cost = max(1, recipe.geometry.cell_count / CLASSIC.cell_count) ** 2
    return math.ceil(_LARGEST_BATCH[recipe.level] / cost)


def _draws_a_call(recipe: Recipe) -> tuple[int, int]:
    """Enough to fill the kernel's lanes, and few enough to keep to the round."""
    if recipe.geometry.size <= 9:
        return 64 if recipe.geometry.size == 9 else 512, 512
    if recipe.ratings.high <= RATINGS[Level.MEDIUM].high:
        return 128, 256  # singles take as long for one puzzle as for a full set of lanes
    return (48, 128) if recipe.level is Level.HARD else (8, 32)


def run_generate(database: Database, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    recipe, stream = order.recipe(share.level), order.stream(share.level, share.start)
    # A stream that was used before yields duplicates; look further ahead the more there are.
    sought = share.missing + min(share.duplicates, _largest_batch(recipe))
    finds: list[Find] = []
    draw, last_draw = share.next_draw, share.next_draw + order.budget
    fewest, most = _draws_a_call(recipe)
    deadline = time.monotonic() + ROUND_SECONDS
    while len(finds) < sought and draw < last_draw and time.monotonic() < deadline:
        count = min(max(sought - len(finds), fewest), most)
        draws = range(draw, min(draw + count, last_draw))
        finds += generate(recipe, stream, draws)
        draw = draws.stop
    share = replace(share, next_draw=draw)
    return _hand_on(batch, "check", share, finds) if finds else _end_round(batch, share, [])


def run_check(database: Database, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    finds: list[Find] = json.loads(batch.payload)
    grids = Grids.of(order.recipe(share.level).geometry, (puzzle for _, puzzle in finds))
    passed = [
        (draw, result)
        for (draw, _), result in zip(finds, check(grids), strict=True)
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
    recipe = order.recipe(share.level)
    checked = [Proper(*proper) for proper in json.loads(batch.payload)]
    difficulties = rate(
        Grids.of(recipe.geometry, (proper.puzzle for proper in checked)), recipe.ratings.high
    )
    rows = [
        puzzles.NewPuzzle.of(proper, difficulty, order.kind, order.symmetry, batch.job_id)
        for proper, difficulty in zip(checked, difficulties, strict=True)
        if recipe.admits(difficulty)
    ]
    return _end_round(batch, share, rows)


def _hand_on(batch: Batch, stage: str, share: Share, items: list[Find] | list[Proper]) -> Commit:
    payload = json.dumps(items).encode()
    return lambda connection: batches.hand_on(connection, batch, stage, asdict(share), payload)


def _end_round(batch: Batch, share: Share, rows: list[puzzles.NewPuzzle]) -> Commit:
    """Stores the rows and counts them, and finishes the batch or sends it round again."""

    def commit(connection: Connection) -> None:
        stored = len(puzzles.add(connection, rows))  # before the job's lock, so in parallel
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
