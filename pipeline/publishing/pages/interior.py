"""Fills a plan's pages with a volume's puzzles."""

from collections.abc import Container, Iterator, Sequence

from pipeline.figures.elements import Box, Element, Line, Page, Text
from pipeline.figures.figure import figure_of
from pipeline.kinds import kind_named, layout_of
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages import front
from pipeline.publishing.pages.frame import Frame, centred
from pipeline.publishing.pages.grids import grid, pips, pips_width
from pipeline.publishing.pages.hints import hint_pages
from pipeline.publishing.pages.how_to_play import how_to_play
from pipeline.publishing.pages.plan import Plan, Slot
from pipeline.publishing.printers import LEAST_LINE

_ABOUT = {
    Level.BEGINNER: "Plenty of clues. Each digit can be found by looking at one box.",
    Level.EASY: "Look for a digit that has only one place in a box, row or column.",
    Level.MEDIUM: "Watch for cells that only one digit can fill, and for pairs that block a line.",
    Level.HARD: "Pencil marks help. Look for digits locked in a line, for pairs and for triples.",
    Level.EXPERT: "Wings and unique rectangles: patterns that reach across several boxes.",
    Level.DIABOLICAL: "Somewhere in each, only a chain of deductions will move you on.",
    Level.EXTREME: "Long, branching lines of reasoning. Take your time.",
}


def typeset(plan: Plan, manuscript: Manuscript, only: Container[int] | None = None) -> list[Page]:
    """Returns all pages. If `only` is given, other pages get no puzzles, hints or answers."""
    frame, spec = plan.frame, manuscript.spec
    wanted = range(1, plan.pages + 1) if only is None else only
    pages = [Page() for _ in range(plan.pages)]
    heads: dict[int, str] = {}

    def insert(first: int, some: Sequence[Page], head: str | None = None) -> None:
        pages[first - 1 : first - 1 + len(some)] = some
        if head:
            heads.update(dict.fromkeys(range(first, first + len(some)), head))

    rules = how_to_play(frame, plan.rules_page, spec)
    isbn = spec.isbn[manuscript.volume - 1] if spec.isbn else ""
    insert(1, [front.title_page(frame, manuscript)])
    insert(2, front.copyright_pages(frame, spec, manuscript.full_title, manuscript.date.year, isbn))
    insert(
        plan.contents_page,
        front.contents(frame, plan.contents_page, _entries(plan, manuscript, rules)),
        manuscript.full_title,
    )
    insert(
        plan.introduction_page,
        front.introduction(frame, plan.introduction_page, spec.introduction),
        manuscript.full_title,
    )
    insert(plan.rules_page, rules, manuscript.full_title)
    if spec.hints and plan.hints_page in wanted:
        insert(
            plan.hints_page,
            hint_pages(frame, plan.hints_page, manuscript.puzzles, spec.numbers),
            "Hints",
        )
    insert(
        plan.answers_page,
        [
            _opener(
                frame, plan.answers_page, "Answers", None, ["The clues of each puzzle are in bold."]
            )
        ],
    )

    numbered = enumerate(
        zip(manuscript.puzzles, plan.puzzle_slots, plan.answer_slots, strict=True), 1
    )
    for section, puzzles, opener, span in zip(
        spec.sections, manuscript.sections, plan.openers, _spans(manuscript), strict=True
    ):
        insert(opener, [_section_opener(frame, opener, section.heading, puzzles, span)])
        for _ in puzzles:
            number, (puzzle, slot, answer) = next(numbered)
            if slot.page in wanted:
                _add_puzzle(
                    frame, pages[slot.page - 1], number, puzzle, slot, answer.page, spec.numbers
                )
            if answer.page in wanted:
                _add_answer(
                    frame, pages[answer.page - 1], number, puzzle, answer, slot.page, spec.numbers
                )
            heads |= {slot.page: section.heading, answer.page: "Answers"}
    for page, head in heads.items():
        pages[page - 1].elements += frame.running_head(
            page, head if page % 2 else manuscript.full_title
        )
    return pages


def _spans(manuscript: Manuscript) -> Iterator[str]:
    last = 0
    for section in manuscript.spec.sections:
        first, last = last + 1, last + section.count
        yield f"Puzzles {first} to {last}" if last > first else f"Puzzle {first}"


def _entries(plan: Plan, manuscript: Manuscript, rules: list[Page]) -> list[tuple[str, str, int]]:
    spec = manuscript.spec
    headings = [section.heading for section in spec.sections]
    return [
        *([("Introduction", "", plan.introduction_page)] if spec.introduction else []),
        *(
            (page.bookmark, "", at)
            for at, page in enumerate(rules, plan.rules_page)
            if page.bookmark
        ),
        *zip(headings, _spans(manuscript), plan.openers, strict=True),
        *([("Hints", "", plan.hints_page)] if spec.hints else []),
        ("Answers", "", plan.answers_page),
    ]


def _section_opener(
    frame: Frame, page: int, heading: str, puzzles: list[Puzzle], span: str
) -> Page:
    level = puzzles[0].level if len({puzzle.level for puzzle in puzzles}) == 1 else None
    pars = dict.fromkeys(str(_par(pick(puzzles, key=_par))) for pick in (min, max))
    kind = kind_named(puzzles[0].kind)
    measure = f"Par: {' to '.join(pars)} minutes" if kind.timed else f"{kind.caption} Sudoku"
    lines = [span, measure, *([_ABOUT[level]] if level else [])]
    return _opener(frame, page, heading, level, lines)


def _opener(frame: Frame, page: int, heading: str, level: Level | None, lines: list[str]) -> Page:
    area, fonts = frame.area(page), frame.fonts
    unit = area.height / 100
    top = area.y + (24 if len(heading) < 40 else 4) * unit
    elements, y = centred(
        fonts, heading, Box(area.x, top, area.width, 36 * unit), area.width / 7.5, "heavy"
    )
    side = 1.8 * unit
    if level:
        elements += pips(area.centre - pips_width(side) / 2, y + 4 * unit, side, level)
    else:
        elements.append(
            Line(area.centre - 6 * unit, y + 4 * unit, area.centre + 6 * unit, y + 4 * unit, 2)
        )
    y += 9 * unit
    for index, line in enumerate(lines):
        column = Box(
            area.x + 0.08 * area.width,
            y + (3 * unit if index == 2 else 0),
            0.84 * area.width,
            20 * unit,
        )
        found, y = centred(
            fonts,
            line,
            column,
            frame.text_size * 1.1,
            "bold" if index == 0 and len(lines) > 1 else "regular",
        )
        elements, y = elements + found, y + 0.8 * unit
    return Page(elements, bookmark=heading)


def _add_puzzle(
    frame: Frame,
    page: Page,
    number: int,
    puzzle: Puzzle,
    slot: Slot,
    answer_page: int,
    numbers: bool,
) -> None:
    fonts, arrangement, body = frame.fonts, slot.arrangement, frame.body(slot.page)
    box = arrangement.box(body, slot.position)
    big, small, note = (
        arrangement.caption_size,
        fonts.size(0.66 * arrangement.caption_size),
        arrangement.note_size,
    )
    kind = kind_named(puzzle.kind)
    level, par = (
        puzzle.level.capitalize(),
        f"Par {_par(puzzle)} min" if kind.timed else kind.caption,
    )
    above, below = box.y - arrangement.lift, box.bottom + 3 + 0.9 * note
    level_x = box.x + fonts.width(str(number), big, "heavy") + 0.6 * small
    page.elements += [
        Text(box.x, above, str(number), big, "heavy"),
        Text(level_x, above, level, small, "bold"),
        Text(box.right, above, par, small, align="right"),
    ]
    pips_x, side = level_x + fonts.width(level, small, "bold") + 0.6 * small, 0.5 * small
    if box.width > 180 and pips_x + pips_width(side) + small < box.right - fonts.width(par, small):
        page.elements += pips(pips_x, above - 0.31 * small, side, puzzle.level)
    page.elements += grid(fonts, box, figure_of(layout_of(puzzle), puzzle.puzzle, numbers=numbers))

    answer = f"Answer on page {answer_page}"
    if arrangement.note_lines == 1 and box.width < 21 * note:
        answer = f"Answer p. {answer_page}"
    last_line = below + (arrangement.note_lines - 1) * 1.2 * note
    page.elements += [
        Text(box.x, last_line, puzzle.id, note),
        Text(box.right, below, answer, note, align="right"),
    ]
    page.links.append((Box(box.centre, box.bottom, box.width / 2, arrangement.below), answer_page))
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
    return [Text(under.x, rules[0] - 4, "Time and notes", size, "bold"), *lines]


def _add_answer(
    frame: Frame,
    page: Page,
    number: int,
    puzzle: Puzzle,
    slot: Slot,
    puzzle_page: int,
    numbers: bool,
) -> None:
    arrangement = slot.arrangement
    figure = figure_of(layout_of(puzzle), puzzle.puzzle, puzzle.solution, numbers=numbers)
    box = arrangement.box(frame.body(slot.page), slot.position)
    page.elements += [
        Text(box.x, box.y - arrangement.lift, str(number), arrangement.caption_size, "heavy"),
        Text(
            box.right,
            box.y - arrangement.lift,
            f"from page {puzzle_page}",
            arrangement.note_size,
            align="right",
        ),
        *grid(frame.fonts, box, figure, bold_clues=True),
    ]
    page.links.append(
        (Box(box.x, box.y - arrangement.above, box.width, arrangement.above), puzzle_page)
    )


def _par(puzzle: Puzzle) -> int:
    return max(1, round(puzzle.minutes))
