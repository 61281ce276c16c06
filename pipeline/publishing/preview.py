"""Previews a book from its spec alone, with sample puzzles in place of the real ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from itertools import cycle

from pipeline.figures.elements import Box, Page
from pipeline.kinds import Kind, kind_named
from pipeline.kinds.criteria import Criteria
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.covers import Cover, spine_width
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.interior import typeset
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.shares import Share, shares_of
from pipeline.publishing.spec import BookSpec
from pipeline.stages.check import Proper, check
from pipeline.stages.generate import generate
from pipeline.stages.rate import rate


@dataclass(frozen=True)
class Preview:
    pages: int
    puzzles: int
    spine: float  # This is the width in inches.
    print_cost: float | None
    trim: Box
    spread: list[Page]  # These are the two facing pages on which the puzzles begin.
    answers: Page
    cover: Page
    front: Box  # This is the part of the cover that is its front.


def preview(spec: BookSpec) -> Preview:
    plan = plan_book(spec)
    placed = dict(pair for share in shares_of(spec) for pair in _stand_ins(share))
    puzzles = [placed[position] for position in sorted(placed)]
    manuscript = Manuscript(spec, 1, spec.volumes > 1, datetime.now(UTC), puzzles)
    left, answers = plan.puzzle_slots[0].page, plan.answer_slots[0].page
    pages, cover = (
        typeset(plan, manuscript, only={left, left + 1, answers}),
        Cover(plan, manuscript),
    )
    trim = Box(0, 0, plan.frame.width, plan.frame.height)
    return Preview(
        pages=plan.pages,
        puzzles=len(puzzles),
        spine=round(spine_width(plan, manuscript), 3),
        print_cost=spec.print_cost(plan.pages),
        trim=trim,
        spread=pages[left - 1 : left + 1],
        answers=pages[answers - 1],
        cover=cover.page(),
        front=cover.front,
    )


def _stand_ins(share: Share) -> Iterator[tuple[int, Puzzle]]:
    level = Level(share.where.level[0]) if share.where.level else Level.EASY
    kind = kind_named(str(share.where.kind))
    samples = _samples(kind, level if level is Level.BEGINNER else Level.EASY)
    return zip(share.positions, cycle([replace(puzzle, level=level) for puzzle in samples]))


@cache
def _samples(kind: Kind, level: Level) -> list[Puzzle]:
    checked = check(kind.grids(generate(Criteria(kind, level), 0, range(12))))
    return rate(kind, [puzzle for puzzle in checked if isinstance(puzzle, Proper)])
