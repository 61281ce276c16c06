"""Previews a volume with the code that builds it, a pair of facing pages at a time."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from functools import cache
from itertools import chain, cycle
from operator import attrgetter
from typing import NamedTuple

from pipeline.kinds import CLASSIC, Kind, kind_named
from pipeline.kinds.criteria import Criteria
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.art import open_image
from pipeline.publishing.covers import Cover
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.matter.siblings import planned_siblings
from pipeline.publishing.own_files import files_in
from pipeline.publishing.pages.interior import typeset
from pipeline.publishing.pages.plan import Plan, plan_book
from pipeline.publishing.pdf import written
from pipeline.publishing.renderings import cover_png, front_png, page_pngs
from pipeline.publishing.shares import Share, shares_of
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.volume import cover_pdf, draw_interior
from pipeline.stages.check import Proper, check
from pipeline.stages.generate import generate
from pipeline.stages.rate import rate

COVER = 0  # This stands in the place of a page's number.
_SAMPLES, _MOST_DRAWS = 12, 600


@dataclass(frozen=True)
class Part:
    """A part of a book, and the page at which to open it."""

    name: str
    page: int


class Opening(NamedTuple):
    """The pages that lie open together, as PNG by their numbers, and all the book's parts."""

    pictures: dict[int, bytes]
    parts: list[Part]


class Preview:
    def __init__(self, manuscript: Manuscript) -> None:
        spec = manuscript.spec
        self.manuscript, self.plan = manuscript, plan_book(spec, manuscript)
        cover = Cover(self.plan, manuscript)
        self._cover, self.warnings = cover_pdf(self.plan, manuscript, cover), cover.warnings
        self.front = front_png(self._cover, spec.rules, spec.trim_name)

    def open_at(self, page: int | None) -> Opening:
        """With no page, it opens where the puzzles begin."""
        plan = self.plan
        page = plan.puzzle_slots[0].page if page is None else min(page, plan.pages)
        wanted = [n for n in (page & ~1, page | 1) if 0 < n <= plan.pages] if page else []
        pages = typeset(plan, self.manuscript, only=wanted)
        marked = ((each.bookmark, number) for number, each in enumerate(pages, 1))
        openers = {*plan.openers, plan.answers_page}  # The grids begin on the page after each.
        parts = [Part(name, number + (number in openers)) for name, number in marked if name]
        if not wanted:
            return Opening({COVER: cover_png(self._cover, self.manuscript.spec.rules)}, parts)
        drawn = draw_interior(plan, self.manuscript, [pages[n - 1] for n in wanted], wanted[0])
        pictures = page_pngs(written(drawn), self.manuscript.spec.rules)
        return Opening(dict(zip(wanted, pictures, strict=True)), parts)


def try_cover(plan: Plan, spec: BookSpec) -> None:
    """Raises any error in a user's own art or blurb, before there are puzzles."""
    for key in ("logo", "cover_image", "cover_front", "cover_wrap"):
        for path in files_in({key: getattr(spec, key)}).values():
            open_image(key, path)
    if spec.lessons:  # They add pages, so the spine is not known yet.
        spec = spec.model_copy(update={"cover_wrap": [], "spine": None})
    if spec.blurb or spec.cover_image or spec.cover_front or spec.cover_wrap:
        Cover(plan, stand_in(spec)).page()


def stand_in(spec: BookSpec, volume: int = 1) -> Manuscript:
    """Gives a volume whose puzzles are not picked yet some samples in their place."""
    pairs = (zip(share.positions, cycle(samples_for(share))) for share in shares_of(spec))
    placed = dict(chain.from_iterable(pairs))
    today = datetime.combine(datetime.now(UTC), time(), UTC)
    puzzles = [placed[position] for position in sorted(placed)]
    manuscript = Manuscript(spec, volume, spec.volumes > 1, today, puzzles)
    siblings = planned_siblings(spec, volume, manuscript.levels) if spec.also_in_series else []
    return replace(manuscript, siblings=tuple(siblings))


def samples_for(share: Share) -> list[Puzzle]:
    """Only classic puzzles are made quickly enough to have samples of their true level."""
    level, kind = share.level or Level.EASY, kind_named(str(share.where.kind))
    is_quick = level is Level.BEGINNER or (kind is CLASSIC and level is not Level.EXTREME)
    samples = _samples(kind, level if is_quick else Level.EASY)
    return [replace(puzzle, level=level) for puzzle in samples]


@cache
def _samples(kind: Kind, level: Level) -> list[Puzzle]:
    found: list[Puzzle] = []
    for first in range(0, _MOST_DRAWS, _SAMPLES):
        finds = generate(Criteria(kind, level), 0, range(first, first + _SAMPLES))
        rated = rate(kind, [each for each in check(kind.grids(finds)) if isinstance(each, Proper)])
        found += [puzzle for puzzle in rated if puzzle.level is level]
        if len(found) >= (_SAMPLES if kind is CLASSIC else 1):
            break
    return sorted(found, key=attrgetter("minutes"))
