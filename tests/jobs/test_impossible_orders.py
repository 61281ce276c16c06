"""An order that can never be met is refused at once, and one that can be met never is."""

import pytest

from pipeline import Filter, ImpossibleOrder, Press
from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, FOUR, KINDS
from pipeline.kinds.contradictions import contradiction
from pipeline.kinds.criteria import Criteria
from pipeline.kinds.kind import Find
from pipeline.model.grid import Grids, clue_count
from pipeline.model.levels import Level
from pipeline.model.ranges import Range
from pipeline.model.steps import Technique
from pipeline.model.symmetry import Symmetry
from pipeline.publishing.shares import shares_of
from pipeline.publishing.spec_files import load_spec
from pipeline.stages.generate import generate
from pipeline.stages.order import Order
from tests.support.puzzles import RATED

MEDIUM_STEPS = "direct-pointing,direct-hidden-pair,naked-single,direct-hidden-triple"

NEVER = [
    ("9x9 medium", {"needs": "direct-claiming"}, "direct-pointing always comes first. Leave it"),
    ("9x9 extreme", {"needs": "direct-claiming"}, "no 9x9 puzzle has a use for direct-claiming"),
    ("6x6 medium", {"needs": "direct-claiming"}, "always comes first"),
    ("6x6-tall hard", {"needs": "hidden-triple"}, "in so small a grid"),
    ("6x6 expert", {"needs": "jellyfish"}, "in so small a grid"),
    ("9x9 easy", {"needs": "x-wing"}, "stops at 1.5.* Or try the level hard"),
    ("9x9 hard", {"needs": "nested-chains"}, "never generated"),
    ("9x9 medium", {"rating": "1.9"}, "rates 1.9. Widen the rating to 1.7 or 2.0"),
    ("9x9 hard", {"rating": "2.9"}, "Widen the rating to 2.8 or 3.0"),
    ("9x9 hard", {"rating": "2.61-2.79"}, "no step"),
    ("9x9 expert", {"rating": "5.5"}, "no step"),
    ("9x9 diabolical", {"rating": "-6.4"}, "Widen the rating to 6.5"),
    ("9x9 extreme", {"rating": "12-"}, "far lower"),
    ("4x4 easy", {"rating": "1.5"}, "no step of a 4x4"),
    ("samurai hard", {"avoids": "full-house"}, "last digit of every samurai"),
    ("killer hard", {"avoids": "last-in-cage"}, "last digit of every killer"),
    ("9x9 medium", {"avoids": MEDIUM_STEPS}, "every step that rates 1.6-2.5 is avoided"),
    ("9x9 hard", {"rating": "3.2", "avoids": "x-wing"}, r"is avoided \(x-wing\)"),
    ("9x9 easy", {"avoids": "hidden-single"}, "is beginner.* Or try the level beginner"),
    ("9x9 easy", {"rating": "-1.2", "clues": "36-"}, "36 or more clues is beginner"),
    ("4x4 easy", {"clues": "8-"}, "8 or more clues is beginner"),
    ("9x9 beginner", {"rating": "1", "clues": "-59"}, "at least 60 clues"),
    ("killer easy", {"rating": "1.1"}, "killer without clues"),
    ("9x9 beginner", {"clues": "81"}, "full at 81 clues"),
    ("samurai beginner", {"clues": "369-"}, "full at 369 clues"),
    ("killer beginner", {"clues": "75-"}, "more than 70 clues"),
    ("hyper beginner", {"clues": "78-80"}, "more than 77 clues"),
    ("6x6 easy", {"clues": "11"}, "choose another symmetry"),
    ("9x9 hard", {"clues": "76-"}, "at most 75 clues"),
    ("9x9 hard", {"clues": "70-", "needs": "swordfish"}, "at most 69 clues"),
    ("9x9 easy", {"minutes": "60-"}, "takes over"),
    ("killer hard", {"minutes": "900-"}, "takes over"),
    ("9x9 hard", {"minutes": "-2"}, "takes under"),
    ("9x9 easy", {"minutes": "-4", "clues": "-35"}, "takes under"),
    ("9x9 easy", {"minutes": "10.01-10.09"}, "tenths"),
]
RARE = [
    *((f"{kind} medium", {"needs": "direct-claiming"}) for kind in ("12x12", "jigsaw", "samurai")),
    ("6x6 hard", {"needs": "naked-triple"}),
    ("9x9 expert", {"needs": "hidden-quad"}),
    ("9x9 hard", {"clues": "17"}),
    ("9x9 hard", {"clues": "60-"}),
    ("9x9 hard", {"avoids": "hidden-single"}),
    ("9x9 extreme", {"rating": "9.5-"}),
    ("jigsaw hard", {"rating": "3.9"}),
]


def order_of(what, options):
    kind, level = what.split()
    return Order.of({level: 1}, kind=kind, **options)


@pytest.mark.parametrize(("what", "options", "words"), NEVER)
def test_an_order_that_can_never_be_met_says_why(what, options, words):
    with pytest.raises(ImpossibleOrder, match=f"Cannot make 1 .*{words}.* Nothing was generated"):
        order_of(what, options)


@pytest.mark.parametrize(("what", "options"), RARE)
def test_a_rare_order_is_tried(what, options):
    assert order_of(what, options)


def assert_can_be_ordered(kind, finds):
    """Each puzzle is asked for as narrowly as can be."""
    for find, path in zip(finds, kernel.path_summaries(kind.grids(finds)), strict=True):
        clues, used = clue_count(find.puzzle), frozenset(path.techniques)
        spans = (Range(value, value) for value in (clues, path.rating, path.minutes))
        level, unused = kind.level(path.rating, clues), frozenset(Technique) - used
        criteria = Criteria(kind, level, Symmetry.NONE, *spans, used, unused)
        assert path.lower_bound or contradiction(criteria) is None, find


def test_no_rated_puzzle_is_beyond_the_limits():
    one_of_each = {rating: puzzle for puzzle, rating in RATED if rating < 8.5}
    assert_can_be_ordered(CLASSIC, [Find(0, puzzle) for puzzle in one_of_each.values()])


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_no_generated_puzzle_is_beyond_the_limits(kind):
    nearly_full = Range(kind.layout.cell_count * 0.6, kind.layout.cell_count - 1)
    for criteria in (Criteria(kind, Level.EASY), Criteria(kind, Level.BEGINNER, clues=nearly_full)):
        assert_can_be_ordered(kind, generate(criteria, 1, range(3)))


@pytest.mark.parametrize("solution", ["1234341221434321", "1234341223414123"])
def test_singles_in_a_box_finish_every_4x4(solution):
    """Every full 4×4 is one of these two in disguise. More clues never make a puzzle harder."""
    masks = (mask for mask in range(1 << 16) if mask.bit_count() <= 6)  # No minimal one has more.
    grids = ["".join(d if m >> at & 1 else "." for at, d in enumerate(solution)) for m in masks]
    answers = kernel.solve(Grids.of(FOUR.layout, grids)).decode().split()
    proper = [grid for grid, answer in zip(grids, answers, strict=True) if answer == solution]
    paths = kernel.path_summaries(Grids.of(FOUR.layout, proper), effort=False)
    assert max(path.rating for path in paths) == FOUR.most_rating


@pytest.mark.parametrize(
    ("what", "options"),
    [
        ("9x9-x medium", {"rating": "1.7-2.0"}),
        ("9x9 beginner", {"rating": "1.0"}),
        ("9x9 beginner", {"minutes": "-4"}),
    ],
)
def test_the_generator_reaches_what_is_not_refused(what, options):
    assert generate(order_of(what, options).criteria(what.split()[1]), 1, range(64))


def test_a_book_and_a_feed_name_the_part_and_make_no_database(tmp_path):
    never = {"level": "medium", "needs": "direct-claiming"}
    with Press("test.db") as press:
        with pytest.raises(ImpossibleOrder, match=r"sections\[2\] \(Medium\): Cannot make 3"):
            press.book(out="b", sections=[{"level": "easy", "count": 1}, never | {"count": 3}])
        with pytest.raises(ImpossibleOrder, match=r"week\[7\] .*direct-claiming"):
            press.feed(out="f", start="2027-01-01", end="2027-01-07", week=["easy"] * 6 + [never])
        assert not list(tmp_path.iterdir())
        press.generate({"medium": 1})
        assert press.count(Filter(**never)) == 0


@pytest.mark.parametrize(
    ("section", "level", "symmetry"),
    [
        ({"rating": "-1.2"}, "easy", "rotate180"),
        ({"rating": "-1.2", "clues": "40-"}, "beginner", "rotate180"),
        ({"needs": "naked-single", "avoids": "x-wing"}, "medium", "rotate180"),
        ({"kind": "4x4", "level": "easy", "clues": "7-8"}, "easy", "none"),
    ],
)
def test_a_section_is_not_refused_for_what_it_leaves_open(section, level, symmetry):
    (share,) = shares_of(load_spec(None, {"sections": [section | {"count": 1}]}))
    order = share.order(1, 0)
    assert (order.levels, order.symmetry) == ({level: 1}, symmetry)
