"""Reserves the puzzles of a book or a feed, and says what to generate when the stock is short."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from pipeline.errors import ImpossibleOrder
from pipeline.kinds import kind_named
from pipeline.publishing.feeds.selection import reserve_days
from pipeline.publishing.selection import reserve_volumes
from pipeline.publishing.shares import Share, Shortage, seed_from, shares_of
from pipeline.publishing.spec import BookSpec, Spec
from pipeline.stages.order import Order
from pipeline.store import Store
from pipeline.store.queries import Selection


class Ended(Protocol):
    """What must be known of a job that was ordered."""

    @property
    def id(self) -> int: ...
    @property
    def state(self) -> str: ...
    @property
    def done(self) -> int: ...


@dataclass(frozen=True)
class Reservation:
    """How far the reserving has got, beyond what the ledger shows."""

    shortages: int = 0  # So many have been met. The count decides the seed of the next order.
    run_out: Sequence[int] = ()  # These shares have no more distinct puzzles.
    section: int = 0  # The last order was for this share.


def require_feasible(spec: Spec) -> None:
    """Raises an error if a share asks for puzzles that can never be generated."""
    for share in shares_of(spec):
        share.order(max(1, share.count), None)


def reserve_from_stock(
    store: Store, spec: Spec, state: Reservation, replacing: bool
) -> tuple[Reservation, Order | None]:
    """Reserves until the stock falls short, and then gives the order that would fill it."""
    try:
        if isinstance(spec, BookSpec):
            reserve_volumes(store, spec, state.run_out, replacing)
        else:
            reserve_days(store, spec)
    except Shortage as short:
        seed = None if spec.seed is None else seed_from(spec.seed, short.issue, state.shortages)
        share = shares_of(spec)[short.share]
        if not (order := share.order(short.missing, seed)):
            raise ImpossibleOrder(share.lacks(short.missing)) from None
        return replace(state, shortages=state.shortages + 1, section=short.share), order
    return state, None


def reserve_after(
    store: Store, spec: Spec, state: Reservation, replacing: bool, order: Order, job: Ended
) -> tuple[Reservation, Order | None]:
    """Goes on once the job of the last order has ended."""
    share, missing = shares_of(spec)[state.section], sum(order.levels.values()) - job.done
    has_run_out = job.state == "short" and kind_named(order.kind).runs_out
    if has_run_out and not share.where.symmetry and order.symmetry != "none":
        return state, replace(order, symmetry="none", levels=dict.fromkeys(order.levels, missing))
    if job.state != "done" and not has_run_out:
        cause = f"Job {job.id} ended {job.state}, and what it found is kept."
        raise ImpossibleOrder(f"{share.lacks(missing)} {cause}")
    if missing:
        if not (isinstance(spec, BookSpec) and spec.repeats):
            raise _run_out_error(store, spec, share, missing)
        state = replace(state, run_out=[*state.run_out, state.section])
    return reserve_from_stock(store, spec, state, replacing)


def _run_out_error(store: Store, spec: Spec, share: Share, missing: int) -> ImpossibleOrder:
    total = store.stock.count(Selection(share.where))
    advice = " Set `repeats = true` or --repeats to show some again in disguise."
    return ImpossibleOrder(
        f"{share.lacks(missing)} The distinct ones have run out, at {total:,}."
        + advice * isinstance(spec, BookSpec)
    )
