"""Gives each day of a feed its puzzle, through the ledger. A date that has one keeps it."""

import logging
import shlex
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from pipeline.errors import PressError, Released
from pipeline.model.records import Puzzle, values_of
from pipeline.publishing.feeds.manifest import DatedPuzzle
from pipeline.publishing.full_grids import clear_days
from pipeline.publishing.selection import pick, require_stock
from pipeline.publishing.shares import Shortage, seed_from, shares_of
from pipeline.publishing.spec import Spec
from pipeline.store import Store
from pipeline.store.ledger import FEED, Ledger, Place, Publication
from pipeline.store.names import key_of

_LONGEST_GAP = timedelta(7)  # A panel shows no solution that is older than this.

log = logging.getLogger(__name__)


class Issue(NamedTuple):
    """A day's puzzle, and the one whose solution runs beside it."""

    puzzle: DatedPuzzle
    previous: DatedPuzzle | None


def days_of(ledger: Ledger, series: str) -> dict[str, Publication]:
    """Gives the days of a feed in order, by their dates."""
    issues = ledger.issues_of(series)
    if any(issue.contents != FEED for issue in issues):
        raise PressError(f"{series!r} is not a feed. Choose another title or --series.")
    return {issue.day: issue for issue in issues}


def reserve_days(store: Store, spec: Spec) -> None:
    """Reserves all the missing days, or none."""
    series = spec.series_name
    with store.catalogue.changing() as ledger:
        known = days_of(ledger, series)
        if clear_days(ledger, spec, known):
            known = days_of(ledger, series)
        days = [day for day in spec.days if day.isoformat() not in known]
        shares, picker = shares_of(spec, days), ledger.picker(series)
        for share in shares:
            require_stock(picker, share)
        first = ledger.highest_number(series) + 1
        # Shares that cannot be generated choose first, so that no other takes what they need.
        for index, share in sorted(enumerate(shares), key=lambda s: bool(s[1].order(1, 0))):
            picked = pick(picker, share, seed_from(spec.seed, key_of(series), days[:1], index))
            if missing := share.count - len(picked):
                raise Shortage(index, missing, days[0])
            for position, puzzle in share.arranged(picked):
                day = days[position].isoformat()
                issue = ledger.create(series, 1, FEED, numbered=False, day=day)
                ledger.enter(issue, [Place(first + position, puzzle.id, day)])


def issues_of(store: Store, spec: Spec) -> list[Issue]:
    """Lists the spec's days, and any other within its range that the feed has."""
    assert spec.start
    first, last = str(spec.start - _LONGEST_GAP), str(spec.end)
    with store.catalogue.reading() as ledger:
        known = days_of(ledger, spec.series_name)
        dated = [_dated(ledger, issue) for day, issue in known.items() if first <= day <= last]
    if lost := [day for day in spec.days if day.isoformat() not in known]:
        raise released(spec, lost[0].isoformat())
    issues = [
        Issue(puzzle, before if before and _gap(before, puzzle) <= _LONGEST_GAP else None)
        for before, puzzle in pairwise([None, *dated])
        if puzzle and puzzle.date >= str(spec.start)
    ]
    _warn_of_other_levels(spec, [issue.puzzle for issue in issues])
    return issues


def sample_issue(spec: Spec, samples: Sequence[Puzzle]) -> Issue:
    """Gives the spec's first day, and the day before, puzzles that are not theirs."""
    first = spec.days[0]
    return Issue(
        DatedPuzzle(**values_of(samples[0]), date=str(first), number=2),
        DatedPuzzle(**values_of(samples[-1]), date=str(first - timedelta(1)), number=1),
    )


def released(spec: Spec, day: str) -> Released:
    return Released(f"{day} of {spec.series_name!r} was released while it was made.")


def _dated(ledger: Ledger, issue: Publication) -> DatedPuzzle:
    (puzzle,), (number,) = ledger.puzzles_of(issue.id), ledger.numbers_of(issue.id)
    return DatedPuzzle(**values_of(puzzle), date=issue.day, number=number)


def _gap(before: DatedPuzzle, after: DatedPuzzle) -> timedelta:
    return date.fromisoformat(after.date) - date.fromisoformat(before.date)


def _warn_of_other_levels(spec: Spec, puzzles: list[DatedPuzzle]) -> None:
    week = [day and (day.layout.kind, day.levels) for day in spec.week or []]

    def fits(puzzle: DatedPuzzle) -> bool:
        kind, levels = week[date.fromisoformat(puzzle.date).weekday()] or ("", [])
        return puzzle.kind == kind and (not levels or puzzle.level in levels)

    if others := [puzzle.date for puzzle in puzzles if not fits(puzzle)]:
        log.warning(
            "Days that keep a puzzle which this week would not give them: %s, from %s. To pick "
            "anew, first run `sudoku-press books release %s --from %s --force`.",
            len(others),
            others[0],
            shlex.quote(spec.series_name),
            others[0],
        )
