"""The generate action stores exactly so many new puzzles of each level.

A batch owns a share of one level's quota and a random stream, and stores the first puzzles of that
stream that fit and are new. It goes round generate, check and rate until it has them all. So what
a job stores does not depend on who runs its batches, in what order, or how often.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from types import MappingProxyType
from typing import Any

from pipeline.jobs.actions.action import Action, Commit
from pipeline.jobs.payloads import decode, encode
from pipeline.kinds import CLASSIC
from pipeline.kinds.criteria import Criteria
from pipeline.kinds.kind import Find, Kind
from pipeline.model.levels import Level
from pipeline.model.rows import Row, as_row
from pipeline.stages.check import Proper, check
from pipeline.stages.generate import generate
from pipeline.stages.order import Order
from pipeline.stages.rate import rate
from pipeline.store import Store
from pipeline.store.batches import Batch, Notes
from pipeline.store.job_transaction import JobRow, JobTransaction, QuotaRow

ROUND_SECONDS = 0.7
_SAMPLE = 100  # So many of a round's ids are always looked up in the stock.

# Each of these is about half a second of work on a classic grid.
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
    """A batch's part of a quota, which it keeps in its notes."""

    level: str
    start: int  # This is its place within the level's quota, which decides its random stream.
    missing: int
    next_draw: int = 0
    counted_draws: int = 0  # All that these draws gave has been stored and counted.
    duplicates: int = 0


@dataclass(frozen=True)
class GenerateCheckpoint:
    dropped: list[Share] = field(default_factory=list)  # Cancelling dropped the batches of these.


def _batch_size(order: Order, quota: QuotaRow) -> int:
    """The size depends on the order alone, because batches decide the streams and the puzzles."""
    criteria = order.criteria(quota.level)
    largest = _largest_batch(criteria)
    if criteria.is_narrowed:
        return min(largest, math.ceil(quota.wanted / 64))
    return min(largest, max(largest // 8, math.ceil(quota.wanted / 8)))


def _largest_batch(criteria: Criteria) -> int:
    """Large grids take longer by about the square of their cells."""
    cost = max(1, criteria.kind.layout.cell_count / CLASSIC.layout.cell_count) ** 2
    return math.ceil(_LARGEST_BATCH[criteria.level] / cost)


def run_generate(store: Store, batch: Batch) -> Commit:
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


def run_check(store: Store, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    finds = [Find(*find) for find in decode(batch.payload)]
    kind = order.criteria(share.level).kind
    passed = [
        (find.draw, result)
        for find, result in zip(finds, check(kind.grids(finds)), strict=True)
        if isinstance(result, Proper)
    ]
    seen = _known_ids(store, kind, [proper.id for _, proper in passed])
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


def _known_ids(store: Store, kind: Kind, ids: list[str]) -> set[str]:
    """Looks up the stored ids, which only saves work: the unique index refuses any that are missed.

    Grids of 9×9 or more repeat only in a stream that was used before, and then its first do too.
    """
    is_large = kind.layout.cell_count >= CLASSIC.layout.cell_count
    if is_large and len(ids) > _SAMPLE and not store.stock.known_ids(ids[:_SAMPLE]):
        return set()
    return store.stock.known_ids(ids)


def run_rate(store: Store, batch: Batch) -> Commit:
    order, share = Order(**batch.settings), Share(**batch.notes)
    criteria = order.criteria(share.level)
    checked = [Proper(*proper) for proper in decode(batch.payload)]
    rated = rate(criteria.kind, checked, order.symmetry, criteria.ratings.high)
    rows = [as_row(puzzle) for puzzle in rated if criteria.admits(puzzle, puzzle.clues)]
    return _end_round(batch, share, rows)


def _hand_on(batch: Batch, stage: str, share: Share, items: list[Find] | list[Proper]) -> Commit:
    payload = encode(items)
    return lambda job: job.batches.hand_on(batch, stage, asdict(share), payload)


def _end_round(batch: Batch, share: Share, rows: Sequence[Row]) -> Commit:
    """Stores the rows and counts them, and finishes the batch or sends it round again."""

    def commit(job: JobTransaction) -> None:
        stored = len(job.add_puzzles(rows))
        job.record_progress(stored)
        (quota,) = (each for each in job.quotas() if each.level == share.level)
        tried = share.next_draw - share.counted_draws
        quota.stored += stored
        quota.tried += tried
        quota.tried_in_vain = 0 if stored else quota.tried_in_vain + tried
        quota.gave_up |= quota.tried_in_vain >= Order(**batch.settings).budget
        job.save_quota(quota)
        if quota.gave_up:
            job.batches.discard(quota.level)
        elif stored == share.missing:
            job.batches.delete(batch.number)
        else:
            rest = replace(share, missing=share.missing - stored, counted_draws=share.next_draw)
            job.batches.hand_on(batch, "generate", asdict(rest))

    return commit


class Generate(Action[Order, GenerateCheckpoint]):
    name = "generate"
    settings_type, checkpoint_type = Order, GenerateCheckpoint
    stages = MappingProxyType({"generate": run_generate, "check": run_check, "rate": run_rate})

    def can_detach(self, job: JobRow) -> bool:
        return True

    def checkpoint(self, job: JobRow) -> GenerateCheckpoint:
        return GenerateCheckpoint([Share(**share) for share in job.checkpoint.get("dropped", [])])

    def begin(self, job: JobTransaction, settings: Order) -> None:
        job.add_quotas([QuotaRow(level, count) for level, count in settings.levels.items()])
        job.change(total=sum(settings.levels.values()))

    def plan(self, job: JobTransaction, room: int) -> int:
        """Dropped shares come back first. New ones then keep the levels abreast."""
        row, quotas = job.lock(), [quota for quota in job.quotas() if not quota.gave_up]
        order, levels = self.settings(row), {quota.level for quota in quotas}
        dropped = [share for share in self.checkpoint(row).dropped if share.level in levels]
        if shares := dropped[:room]:
            job.save_checkpoint(GenerateCheckpoint(dropped[room:]))
        while len(shares) < room and (unplanned := [q for q in quotas if q.planned < q.wanted]):
            quota = min(unplanned, key=lambda quota: quota.planned / quota.wanted)
            size = min(_batch_size(order, quota), quota.wanted - quota.planned)
            shares.append(Share(quota.level, quota.planned, size))
            quota.planned += size
            job.save_quota(quota)
        for number, share in enumerate(shares, row.batch_count):
            job.batches.create(number, "generate", asdict(share))
        return len(shares)

    def note_dropped(self, job: JobTransaction, dropped: list[Notes]) -> None:
        """A share goes back to the start of its round, since the round's puzzles are lost."""
        shares = [replace(Share(**notes), next_draw=notes["counted_draws"]) for notes in dropped]
        job.save_checkpoint(GenerateCheckpoint(self.checkpoint(job.lock()).dropped + shares))

    def details(self, job: JobRow) -> dict[str, Any]:
        order = self.settings(job)
        return {"seed": order.seed, "kind": order.kind}


GENERATE = Generate()
