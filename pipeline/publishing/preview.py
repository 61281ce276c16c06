"""Previews a book from its spec alone, with sample puzzles in place of the real ones."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from itertools import cycle, islice

from pipeline.figures.elements import Box, Page
from pipeline.kinds import Kind, kind_named
from pipeline.kinds.criteria import Criteria
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.covers import Cover, spine_width
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.interior import typeset
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.spec import BookSpec, Section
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
    puzzles = [puzzle for section in spec.sections for puzzle in _stand_ins(section)]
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
        front=trim._replace(x=cover.width - trim.width),
    )


def _stand_ins(section: Section) -> list[Puzzle]:
    level = Level(section.filter.level[0]) if section.filter.level else Level.EASY
    samples = _samples(kind_named(section.kind), level if level is Level.BEGINNER else Level.EASY)
    return list(islice(cycle([replace(puzzle, level=level) for puzzle in samples]), section.count))


@cache
def _samples(kind: Kind, level: Level) -> list[Puzzle]:
    checked = check(kind.grids(generate(Criteria(kind, level), 0, range(12))))
    return rate(kind, [puzzle for puzzle in checked if isinstance(puzzle, Proper)])
