"""One round of a generation batch: its three stages, and the storing of what they found."""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress

from pipeline.jobs.actions.action import Commit, HandOn
from pipeline.jobs.actions.loads import Drawn, Load, load_from
from pipeline.kinds import CLASSIC
from pipeline.kinds.criteria import Criteria
from pipeline.kinds.kind import Find, Kind
from pipeline.model.levels import Level
from pipeline.stages.check import Proved, prove
from pipeline.stages.generate import generate
from pipeline.stages.order import DEFAULT_BUDGET, Order
from pipeline.stages.rate import rate_proved
from pipeline.store import Store
from pipeline.store.batches import Batch
from pipeline.store.job_transaction import JobTransaction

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
    tried_in_vain: int = 0  # So many of the counted draws came after the last new puzzle.


def largest_batch(criteria: Criteria) -> int:
    return math.ceil(_LARGEST_BATCH[criteria.level] / criteria.kind.cost)


def takes_turns(order: Order) -> bool:
    """Tells whether two batches may find the same puzzle, or one may run out of budget."""
    criteria = order.criteria(next(iter(order.levels)))
    is_small = criteria.kind.layout.cell_count < CLASSIC.layout.cell_count
    return is_small or criteria.is_narrowed or order.budget < DEFAULT_BUDGET


def run_generate(store: Store, batch: Batch) -> Commit:
    order, share, criteria, (held, *_) = _opened(batch)
    stream = order.stream(share.level, share.start)
    # A stream that was used before yields duplicates; look further ahead the more there are.
    sought = share.missing - len(held) + min(share.duplicates, largest_batch(criteria))
    finds: list[Find] = []
    draw, last_draw = share.next_draw, _end_of_budget(order, share, held)
    fewest, most = criteria.kind.draws_per_call(criteria.level)
    deadline = time.monotonic() + ROUND_SECONDS
    while len(finds) < sought and draw < last_draw and time.monotonic() < deadline:
        count = min(max(sought - len(finds), fewest), most)
        draws = range(draw, min(draw + count, last_draw))
        finds += generate(criteria, stream, draws)
        draw = draws.stop
    share = replace(share, next_draw=draw)
    if not finds:
        return _end_round(store, batch, share, held)
    unproved = Proved(criteria.kind.grids(finds), [], [], [])
    return _hand_on(batch, "check", share, Load(held, [find.draw for find in finds], unproved))


def run_check(store: Store, batch: Batch) -> Commit:
    _, share, criteria, load = _opened(batch)
    passed, proved = prove(load.puzzles.puzzles)
    draws = list(compress(load.draws, passed))
    seen = _known_ids(store, criteria.kind, proved.ids) | _ids(load.held)
    is_kept, room = [False] * len(draws), share.missing - len(load.held)
    duplicates, next_draw = share.duplicates, share.next_draw
    for index, key in enumerate(proved.ids):
        if key in seen:
            duplicates += 1
            continue
        seen.add(key)
        is_kept[index], room = True, room - 1
        if not room:
            next_draw = draws[index] + 1
            break
    share = replace(share, duplicates=duplicates, next_draw=next_draw)
    if not any(is_kept):
        return _end_round(store, batch, share, load.held)
    kept = Load(load.held, list(compress(draws, is_kept)), proved.selected(is_kept))
    return _hand_on(batch, "rate", share, kept)


def run_rate(store: Store, batch: Batch) -> Commit:
    order, share, criteria, load = _opened(batch)
    rows = rate_proved(load.puzzles, order.symmetry, criteria.ratings.high)
    found = list(compress(zip(load.draws, rows, strict=True), criteria.admits_rows(rows)))
    # If one round finds nearly all, the rest is too quick to be worth carrying these round again.
    is_enough = 4 * len(found) >= 3 * share.missing
    return _end_round(store, batch, share, [*load.held, *found], is_enough=is_enough)


def _known_ids(store: Store, kind: Kind, ids: list[str]) -> set[str]:
    """Looks up the stored ids, which only saves work: the unique index refuses any that are missed.

    Grids of 9×9 or more repeat only in a stream that was used before, and then its first do too.
    """
    is_large = kind.layout.cell_count >= CLASSIC.layout.cell_count
    if is_large and len(ids) > _SAMPLE and not store.stock.known_ids(ids[:_SAMPLE]):
        return set()
    return store.stock.known_ids(ids)


def _end_round(
    store: Store, batch: Batch, share: Share, found: Sequence[Drawn], *, is_enough: bool = False
) -> Commit:
    """Stores what was found or, if it is not the batch's turn, holds it."""
    order = Order(**batch.settings)
    if not takes_turns(order) or store.jobs.count_stored(batch.job_id, share.level) >= share.start:
        return _store(batch, order, share, _within_budget(store, order, share, found))
    load = Load.holding(found, order.criteria(share.level).kind)
    is_enough |= len(found) == share.missing
    if not is_enough and share.next_draw < _end_of_budget(order, share, found):
        return _hand_on(batch, "generate", share, load)
    payload = load.as_payload()
    return lambda job: job.batches.set_waiting(batch, "rate", asdict(share), payload)


def _store(batch: Batch, order: Order, share: Share, found: Sequence[Drawn]) -> Commit:
    """Stores the puzzles and counts them, and finishes the batch or sends it round again."""

    def commit(job: JobTransaction) -> None:
        new_ids = job.add_puzzles([row for _, row in found])
        job.record_progress(stored := len(new_ids))
        end = _end_of_budget(order, share, [each for each in found if each[1][0] in new_ids])
        reached = min(share.next_draw, end)
        (quota,) = (each for each in job.quotas() if each.level == share.level)
        quota.stored += stored
        quota.tried += reached - share.counted_draws
        quota.tried_in_vain = order.budget - (end - reached)
        quota.gave_up |= reached == end
        job.save_quota(quota)
        if quota.gave_up:
            job.batches.discard(quota.level)
        elif stored == share.missing:
            job.batches.delete(batch.number)
        else:
            rest = replace(
                share,
                missing=share.missing - stored,
                counted_draws=reached,
                tried_in_vain=quota.tried_in_vain,
            )
            job.batches.hand_on(batch, "generate", asdict(rest))

    return commit


def _end_of_budget(order: Order, share: Share, new: Sequence[Drawn]) -> int:
    """Gives the first draw that may not be tried, unless a new puzzle comes before it."""
    return order.budget + (new[-1][0] + 1 if new else share.counted_draws - share.tried_in_vain)


def _within_budget(
    store: Store, order: Order, share: Share, found: Sequence[Drawn]
) -> Sequence[Drawn]:
    """A held puzzle that an earlier batch has since stored gave this one no new budget."""
    if not found or found[-1][0] < _end_of_budget(order, share, []):
        return found
    known, new = store.stock.known_ids(_ids(found)), list[Drawn]()
    for draw, row in found:
        if draw < _end_of_budget(order, share, new) and row[0] not in known:
            new.append((draw, row))
    return new


def _ids(found: Sequence[Drawn]) -> set[str]:
    return {row[0] for _, row in found}


def _hand_on(batch: Batch, stage: str, share: Share, load: Load) -> Commit:
    return HandOn(batch, stage, asdict(share), load.as_payload())


def _opened(batch: Batch) -> tuple[Order, Share, Criteria, Load]:
    order, share = Order(**batch.settings), Share(**batch.notes)
    criteria = order.criteria(share.level)
    return order, share, criteria, load_from(batch.payload, criteria.kind, share.next_draw)
