"""Sets the words above and below a grid, each in the fullest wording that fits."""

from datetime import date
from itertools import product

from pipeline.errors import PressError
from pipeline.figures.elements import Box, Element, Text
from pipeline.kinds import kind_named
from pipeline.model.records import Puzzle
from pipeline.publishing.pages.arrangement import Arrangement
from pipeline.publishing.pages.frame import Frame
from pipeline.publishing.pages.grids import pips, pips_width
from pipeline.publishing.phrases import Phrases

_DATES = ("date-in-full", "date-of-day", "date-short")
_LONG_DATE = date(2027, 9, 22)  # It is a Wednesday.
_ROOM_FOR_ID = 12.7  # This is in ems.
_PIPS_FROM = 180  # A narrower grid than this has no dots for its level.


def par_of(puzzle: Puzzle) -> int:
    return max(1, round(puzzle.minutes))


def dates_of(words: Phrases, day: date) -> list[str]:
    """Words a date from the fullest way to the shortest."""
    return [words.date(key, day) for key in _DATES]


def above_puzzle(
    frame: Frame, arrangement: Arrangement, box: Box, number: int, puzzle: Puzzle, day: date | None
) -> list[Element]:
    """The number, the level and any date must fit. The par time and the dots may be left out."""
    fonts, words, kind = frame.fonts, frame.words, kind_named(puzzle.kind)
    big, baseline = arrangement.caption_size, box.y - arrangement.lift
    small, level = fonts.size(0.66 * big), words.level(puzzle.level)
    gap = 0.6 * small
    left = box.x + fonts.width(str(number), big, "heavy") + gap
    remarks = [words.kind(kind)]
    if kind.timed:
        remarks = [words(key, minutes=par_of(puzzle)) for key in ("par", "par-short")]

    def room_with(date: str, remark: str, size: float) -> float:
        others = sum(fonts.width(text, size) + gap for text in (date, remark) if text)
        return box.right - left - fonts.width(level, size, "bold") - others

    # The fit is tried with a long date too, so that the captions of a book are worded alike.
    own = dates_of(words, day) if day else [""]
    pairs = zip(own, dates_of(words, _LONG_DATE) if day else own, strict=True)
    widest = {max(pair, key=lambda text: fonts.width(text, 1)): pair[0] for pair in pairs}
    dates = list(widest)
    options = [*product(dates[:2], remarks, [small]), *product(dates, [""], [small, fonts.size(0)])]
    if not (chosen := next((option for option in options if room_with(*option) >= 0), None)):
        raise PressError(
            f"puzzles_per_page: {' '.join([level, own[-1]]).strip()!r} does not fit above a "
            "grid. Choose fewer to a page, or a shorter phrase."
        )
    when, (remark, size) = widest[chosen[0]], chosen[1:]
    elements: list[Element] = [Text(box.x, baseline, str(number), big, "heavy")]
    if when:
        elements.append(Text(left, baseline, when, size))
    level_x = left + (fonts.width(when, size) + gap if when else 0)
    elements.append(Text(level_x, baseline, level, size, "bold"))
    if remark:
        elements.append(Text(box.right, baseline, remark, size, align="right"))
    if box.width > _PIPS_FROM and pips_width(size / 2) + size < room_with(*chosen):
        pips_x = level_x + fonts.width(level, size, "bold") + gap
        elements += pips(pips_x, baseline - 0.31 * size, size / 2, puzzle.level)
    return elements


def below_puzzle(
    frame: Frame, arrangement: Arrangement, box: Box, puzzle: Puzzle, answer_page: int
) -> list[Element]:
    size, lines = arrangement.note_size, arrangement.note_lines
    fonts, first = frame.fonts, box.bottom + 3 + 0.9 * size
    room = box.width - (fonts.width(puzzle.id, size, "digit") + size / 2) * (lines == 1)
    full, short = (
        frame.words(key, page=answer_page) for key in ("answer-on-page", "answer-on-page-short")
    )
    # All the pointers of a page are worded alike, whatever the widths of its ids.
    is_roomy = fonts.width(full, size) <= box.width - _ROOM_FOR_ID * size * (lines == 1)
    pointer = fonts.fullest([full, short] if is_roomy else [short], room, size)
    return [
        Text(box.x, first + (lines - 1) * 1.2 * size, puzzle.id, size, "digit"),
        Text(box.right, first, pointer or str(answer_page), size, align="right"),
    ]


def above_answer(
    frame: Frame, arrangement: Arrangement, box: Box, number: int, page: int, day: date | None
) -> list[Element]:
    fonts, words, size = frame.fonts, frame.words, arrangement.note_size
    baseline = box.y - arrangement.lift
    left = box.x + fonts.width(str(number), arrangement.caption_size, "heavy") + 0.6 * size
    elements: list[Element] = [
        Text(box.x, baseline, str(number), arrangement.caption_size, "heavy")
    ]
    if day and (when := fonts.fullest([words.date("date-short", day)], box.right - left, size)):
        elements.append(Text(left, baseline, when, size))
        left += fonts.width(when, size) + size
    wordings = (words(key, page=page) for key in ("from-page", "from-page-short"))
    if pointer := fonts.fullest(wordings, box.right - left, size):
        elements.append(Text(box.right, baseline, pointer, size, align="right"))
    return elements
