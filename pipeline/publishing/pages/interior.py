"""Fills a plan's pages with a volume's puzzles."""

from collections.abc import Container, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from pipeline.figures.elements import Box, Element, Line, Page, Text
from pipeline.kinds import layout_of
from pipeline.model.records import Puzzle
from pipeline.publishing.lessons.pages import lesson_pages
from pipeline.publishing.manuscript import Manuscript, heading_of
from pipeline.publishing.matter import pages as matter
from pipeline.publishing.matter.text_pages import DisplayPage
from pipeline.publishing.pages import front
from pipeline.publishing.pages.captions import Captions, has_par
from pipeline.publishing.pages.frame import Frame
from pipeline.publishing.pages.grids import answer_grid, puzzle_grid, with_pale_lines
from pipeline.publishing.pages.hints import hint_pages
from pipeline.publishing.pages.how_to_play import how_to_play
from pipeline.publishing.pages.marks import Marks
from pipeline.publishing.pages.openers import answers_opener, section_opener
from pipeline.publishing.pages.plan import Plan, Slot
from pipeline.publishing.pages.running_heads import running_head
from pipeline.publishing.printers import LEAST_LINE

_CROWDED_CELL, _PALE = 10, 0.55  # An answer with cells of fewer points has thin lines of this grey.


class _Placed(NamedTuple):
    number: int
    puzzle: Puzzle
    day: date | None
    has_shapes: bool
    slot: Slot
    answer: Slot


def typeset(plan: Plan, manuscript: Manuscript, only: Container[int] | None = None) -> list[Page]:
    """Returns all pages. If `only` is given, other pages get no puzzles, hints or answers."""
    frame, spec, words, title = plan.frame, manuscript.spec, plan.frame.words, manuscript.full_title
    wanted = range(1, plan.pages + 1) if only is None else only
    pages = [Page() for _ in range(plan.pages)]
    heads: dict[int, str] = {}
    captions = Captions(frame, spec, _marks_of(manuscript))

    def insert(first: int, some: Sequence[Page], head: str | None = None) -> None:
        pages[first - 1 : first - 1 + len(some)] = some
        for number, page in enumerate(some if head else [], first):
            if head and page.elements and not page.inserted and not isinstance(page, DisplayPage):
                heads[number] = head

    isbn = spec.isbn_of(manuscript.volume) or ""
    insert(1, [front.title_page(frame, manuscript)])
    insert(2, matter.copyright_pages(frame, spec, title, manuscript.date.year, isbn))
    insert(plan.front_page, matter.front_pages(frame, plan.front_page, spec), title)
    has_pars = any(map(has_par, manuscript.puzzles))
    insert(plan.rules_page, how_to_play(frame, plan.rules_page, spec, has_pars), title)
    if plan.has_lessons:
        lessons = lesson_pages(frame, plan.lessons_page, manuscript.puzzles, spec.numbers)
        insert(plan.lessons_page, lessons, title)
    insert(plan.back_page, matter.back_pages(frame, plan.back_page, spec, manuscript), title)
    if spec.hints:
        is_wanted = any(page in wanted for page in range(plan.hints_page, plan.answers_page))
        hinted = [puzzle if is_wanted else None for puzzle in manuscript.puzzles]
        hints = hint_pages(frame, plan.hints_page, hinted, spec.numbers, manuscript.shaped)
        insert(plan.hints_page, hints, words("hints"))
    insert(plan.answers_page, [answers_opener(captions, plan.answers_page, manuscript)])

    places = zip(
        manuscript.puzzles,
        manuscript.dates,
        manuscript.shaped,
        plan.puzzle_slots,
        plan.answer_slots,
        strict=True,
    )
    in_order = (_Placed(number, *place) for number, place in enumerate(places, 1))
    spans = dict(zip(plan.openers, _spans(manuscript), strict=True))
    sections = zip(spec.sections, manuscript.sections, plan.openers, strict=True)
    for index, (section, puzzles, opener) in enumerate(sections):
        heading = heading_of(words, section)
        insert(opener, [section_opener(captions, opener, index, heading, puzzles, spans[opener])])
        for _ in puzzles:
            placed = next(in_order)
            if placed.slot.page in wanted:
                _add_puzzle(captions, pages[placed.slot.page - 1], placed)
            if placed.answer.page in wanted:
                _add_answer(captions, pages[placed.answer.page - 1], placed)
            heads |= {placed.slot.page: heading, placed.answer.page: words("answers")}
    entries = [
        (page.bookmark, spans.get(number, ""), number)
        for number, page in enumerate(pages, 1)
        if page.bookmark and number >= plan.front_page
    ]
    insert(plan.contents_page, front.contents(frame, plan.contents_page, entries), title)
    if (
        frame.fonts.width(title, frame.head_size, "heavy")
        > frame.area(1).width - 4 * frame.head_size
    ):
        heads = {page: manuscript.title if head == title else head for page, head in heads.items()}
        title = manuscript.title  # The volume's number is left out before a title is cut short.
    for page, head in heads.items():
        pages[page - 1].elements += running_head(frame, page, head if page % 2 else title)
    return pages


def _spans(manuscript: Manuscript) -> Iterator[str]:
    last, words = 0, manuscript.spec.words
    for section in manuscript.spec.sections:
        first, last = last + 1, last + section.count
        key = "puzzle-range" if last > first else "puzzle-number"
        start = words.number(first)
        yield words(key, first=start, last=words.number(last), number=start)


def _marks_of(manuscript: Manuscript) -> Marks | None:
    """A book of one level has nothing for marks to compare."""
    spec, levels = manuscript.spec, manuscript.levels
    is_shown = len(levels) > 1 and spec.shows("level-marks") and spec.shows("levels")
    return Marks(levels, spec.design.pages.level_marks) if is_shown else None


def _add_puzzle(captions: Captions, page: Page, placed: _Placed) -> None:
    number, puzzle, day, has_shapes, slot, answer = placed
    frame, arrangement = captions.frame, slot.arrangement
    box = arrangement.box(body := frame.body(slot.page), slot.position)
    page.elements += [
        *captions.above_puzzle(arrangement, box, number, puzzle, day),
        *puzzle_grid(frame.fonts, box, puzzle, captions.spec.numbers, has_shapes),
        *captions.below_puzzle(arrangement, box, puzzle, answer.page),
    ]
    page.links.append((Box(box.centre, box.bottom, box.width / 2, arrangement.below), answer.page))
    if arrangement.per_page == 1:
        page.elements += _notes(
            frame, body.below(box.bottom + arrangement.below + 2 * frame.text_size), box
        )


def _notes(frame: Frame, room: Box, under: Box) -> list[Element]:
    """Draws ruled lines for notes, if a single grid leaves enough of the page free."""
    size, pitch = frame.fonts.size(10), 2.3 * frame.text_size
    rules = [
        room.y + size + 2 + line * pitch
        for line in range(int((room.height - size - 4) // pitch) + 1)
    ]
    if len(rules) < 2:
        return []
    lines = [Line(under.x, y, under.right, y, LEAST_LINE, 0.7) for y in rules]
    label = frame.fonts.shortened(frame.words("notes"), under.width, size, "bold")
    return [Text(under.x, rules[0] - 4, label, size, "bold"), *lines]


def _add_answer(captions: Captions, page: Page, placed: _Placed) -> None:
    number, puzzle, day, has_shapes, slot, answer = placed
    frame, arrangement = captions.frame, answer.arrangement
    box = arrangement.box(frame.body(answer.page), answer.position)
    grid = answer_grid(frame.fonts, box, puzzle, captions.spec.numbers, has_shapes)
    if box.width < _CROWDED_CELL * layout_of(puzzle).width:
        grid = with_pale_lines(grid, _PALE)
    page.elements += [*captions.above_answer(arrangement, box, number, slot.page, day), *grid]
    page.links.append(
        (Box(box.x, box.y - arrangement.above, box.width, arrangement.above), slot.page)
    )
