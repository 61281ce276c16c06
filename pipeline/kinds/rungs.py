"""States what the rater can report on a grid without cages, so that orders can be judged by it.

Each limit here follows from the ladder's searches in `engine/native/rater`. It may be loose, but no
puzzle lies beyond it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.engine.paths import PathSummary
from pipeline.model.layout import Layout, Structure
from pipeline.model.ranges import Range
from pipeline.model.steps import OF_KILLERS, Technique

T = Technique

# A set or a fish is sought only where so many cells of a unit, or so many lines, are open. With
# fewer, the rest form a pattern that an earlier rung finds.
_LEAST_OPEN = {
    **{T.NAKED_PAIR: 4, T.X_WING: 4, T.HIDDEN_PAIR: 5},
    **{T.NAKED_TRIPLE: 6, T.SWORDFISH: 6, T.HIDDEN_TRIPLE: 7},
    **{T.NAKED_QUAD: 8, T.JELLYFISH: 8, T.HIDDEN_QUAD: 9},
}
_CHAINS = set(list(T)[list(T).index(T.X_CYCLE) : list(T).index(T.NESTED_CHAINS)])
_HARDEST_HIDDEN_SINGLE = 1.5
# A single is noticed so long after it appears, in the mean: see `effort.cpp` of the rater.
_SHORTEST_DELAY, _LONGEST_DELAY = 1 / 8, 3.01


class Rung(NamedTuple):
    """A rating that a technique can have."""

    technique: Technique
    rating: float
    blanks: Range  # A puzzle whose hardest step is this has so many.


def rungs_of(layout: Layout) -> Iterator[Rung]:
    """Lists the rungs that a finished solution may use, with those that only some kinds have."""
    for technique in T:
        if technique not in {T.NESTED_CHAINS, *OF_KILLERS} and not why_unused(layout, technique):
            for tenths in _tenths(layout, technique):
                yield Rung(technique, tenths / 10, _blanks(layout, technique, tenths))


def why_unused(layout: Layout, technique: Technique) -> str | None:
    """Says why the rater never reports a technique on a grid of this shape, if that is so.

    Direct claiming leaves a single in another line of its band. In a band of two boxes, that cell
    is the digit's only place in its box. In a band of three, so it is, or else the third box points
    at it. Wider bands and other units allow more.
    """
    is_plain = layout.structure in (Structure.CLASSIC, Structure.BOXES)
    if technique is T.DIRECT_CLAIMING and is_plain and max(layout.box_height, layout.box_width) < 4:
        return "a hidden single or direct-pointing always comes first"
    if _LEAST_OPEN.get(technique, 0) > layout.size:
        return "in so small a grid a simpler pattern always comes first"
    return None


def minutes_within(layout: Layout, ratings: Range, blanks: int) -> Range:
    """Bounds the minutes of the puzzles that have so many blanks, by the effort of solving them.

    The search is least if every single is there from the start, and can be found in every way. It
    is most if each waits for the one before, and is found in the slowest way. A stall removes a
    candidate, and weighs no more than there are blanks.
    """
    stalls = 0 if ratings.high <= _HARDEST_HIDDEN_SINGLE else blanks * layout.size * blanks
    least, most = (
        (blanks * _SHORTEST_DELAY, 0),
        (_LONGEST_DELAY * blanks * (blanks + 1) / 2, stalls),
    )
    return Range(
        PathSummary(ratings.low, False, None, (), least).minutes,
        PathSummary(ratings.high, False, None, (), most).minutes,
    )


def _tenths(layout: Layout, technique: Technique) -> range:
    least, helpers = round(10 * technique.least_rating), layout.size // 2 - 1
    match technique:
        case T.HIDDEN_SINGLE:
            return range(12, 16, 3)
        case T.LAW_OF_LEFTOVERS:
            return range(29, 40, 10)
        case T.UNIQUE_RECTANGLE:
            return range(least, least + helpers + 1)
        case T.UNIQUE_LOOP:
            return range(least, 50 + helpers + 1)
        case T.BUG:
            return range(least, 63)
    if technique not in _CHAINS - {T.ALIGNED_TRIPLE}:
        return range(least, least + 1)
    # Each case of a proof may turn every candidate on and off. Twice the nodes add two tenths.
    nodes = layout.size * 2 * layout.cell_count * layout.size
    return range(least, least + 2 * (nodes // 8).bit_length() + 3)


def _blanks(layout: Layout, technique: Technique, tenths: int) -> Range:
    """Gives the numbers of blanks with which a step can be the hardest.

    Each full house uses up a unit, and each band and each stack has a unit that follows from the
    others. With no full house, two rows have two blanks each. With no single in a box either, each
    open digit is missing twice, and at least three are open, since two could be swapped.
    """
    if technique is T.FULL_HOUSE:
        dependent = 2 if layout.lacks_regions else layout.box_height + layout.box_width
        return Range(1, len(layout.units) - dependent)
    return Range(4 if tenths == 12 else 2 * _LEAST_OPEN.get(technique, 3), math.inf)
