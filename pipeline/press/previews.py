"""Says what a build would give, and what would stop it, without changing anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pipeline.errors import PressError
from pipeline.press.consequences import consequences
from pipeline.publishing import ordering
from pipeline.publishing.feeds.days import make_days
from pipeline.publishing.feeds.manifest import file_name
from pipeline.publishing.feeds.selection import days_of, sample_issue
from pipeline.publishing.feeds.spec import FeedSpec
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.matter.notices import matter_notices
from pipeline.publishing.notices import notices_of
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.preview import COVER, Opening, Part, Preview, samples_for, stand_in
from pipeline.publishing.selection import require_reservable, require_stock
from pipeline.publishing.series import manuscript_in
from pipeline.publishing.shares import contents_of, shares_of
from pipeline.publishing.spec import BookSpec
from pipeline.store import Store
from pipeline.store.job_transaction import JobState
from pipeline.store.names import key_of

__all__ = ["COVER", "BookPreview", "Part", "Previews", "theme_sample"]


@dataclass(frozen=True)
class BookPreview:
    pages: int
    puzzles: int
    spine: float  # This is the width in inches.
    print_cost: float | None
    has_stand_ins: bool  # It is true until the ledger holds the volume's own puzzles.
    is_exact: bool  # It is false if the pages include lessons that the stand-ins need.
    notices: list[str]
    front: bytes
    opening: Opening


class Previews:
    """A spec's files must never change, since the last preview is kept for turning its pages."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._last: Preview | None = None

    def book(self, spec: BookSpec, volume: int, page: int | None) -> BookPreview:
        volume = max(1, min(volume, spec.volumes))
        with self._store.catalogue.reading() as ledger:
            own = manuscript_in(ledger, spec, volume)
        shown = self._preview(own or stand_in(spec, volume))
        pages = shown.plan.pages
        return BookPreview(
            pages=pages,
            puzzles=len(shown.manuscript.puzzles),
            spine=round(spec.spine_for(pages), 3),
            print_cost=spec.print_cost(pages),
            has_stand_ins=not own,
            is_exact=bool(own) or not spec.lessons,
            notices=[*shown.warnings, *matter_notices(spec, shown.plan), *notices_of(spec, pages)],
            front=shown.front,
            opening=shown.open_at(page),
        )

    def feed(self, spec: FeedSpec) -> bytes:
        """Gives the first day's panel as PNG, with a stand-in for each puzzle."""
        ordering.require_feasible(spec)
        share = next(share for share in shares_of(spec) if 0 in share.positions)
        issue = sample_issue(spec, samples_for(share))
        (made,) = make_days(spec, [issue])
        return made.files[file_name(issue.puzzle.date, "panel", "png")]

    def require_reservable(self, spec: BookSpec, replacing: bool) -> None:
        """Raises the error that the ledger or the stock would stop a build with."""
        ordering.require_feasible(spec)
        require_reservable(self._store, spec, replacing)
        key, contents = key_of(spec.series_name), contents_of(spec)
        for job in self._store.jobs.find(state=JobState.RUNNING, action="book"):
            series, other = job.settings.get("claim") or (None, None)
            if series == key and other != contents:
                raise PressError(
                    f"{spec.series_name!r} is being built with other sections. "
                    f"Wait for job {job.id} or cancel it, or choose another title."
                )

    def consequences(self, spec: BookSpec, corrected: Sequence[str]) -> list[str]:
        return consequences(self._store, spec, corrected)

    def require_days_reservable(self, spec: FeedSpec) -> None:
        ordering.require_feasible(spec)
        with self._store.catalogue.reading() as ledger:
            known = days_of(ledger, spec.series_name)
            for share in shares_of(spec, [day for day in spec.days if str(day) not in known]):
                require_stock(ledger.picker(spec.series_name), share)

    def _preview(self, manuscript: Manuscript) -> Preview:
        spec = manuscript.spec
        if not self._last or self._last.manuscript != manuscript:
            plan_book(spec)  # A build is refused for the pages that it has without any lessons.
            ordering.require_feasible(spec)
            self._last = Preview(manuscript)
        return self._last


@lru_cache(8)
def theme_sample(theme: str) -> bytes:
    """Gives the front cover of a sample book as PNG."""
    sections = [{"level": level, "count": 20} for level in ("easy", "hard")]
    keys = {"title": "Sunday Sudoku", "theme": theme, "trim": "7x10", "sections": sections}
    return Preview(stand_in(BookSpec.model_validate(keys))).front
