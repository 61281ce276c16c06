from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine import kernel
from pipeline.engine.wording import Narrator
from pipeline.kinds import CLASSIC, kind_named
from pipeline.model.grid import to_digits
from pipeline.model.steps import OF_ONE_KIND, Surplus, Technique
from pipeline.model.symmetry import Symmetry
from tests.support.puzzles import RATED, disguise, dug, grids, made, rows_of, solution_of

EXAMPLES = rows_of("techniques.csv")


def conclusion(step):
    if step.placement:
        return f"{CLASSIC.layout.cell_name(step.placement.cell)}={step.placement.digit}"
    return " ".join(f"{CLASSIC.layout.cell_name(cell)}-{digit}" for cell, digit in step.removals)


def assert_sound(puzzle, layout=CLASSIC.layout):
    """Replays the path on plain sets of candidates, which must always hold the solution."""
    ((layout, puzzle),) = grids(puzzle, layout=layout).with_layouts()
    solution, grid = to_digits(solution_of(puzzle, layout)), to_digits(puzzle)
    marks = {
        cell: set(layout.digits) - {grid[peer] for peer in layout.peers[cell]}
        for cell in layout.cells
        if not grid[cell]
    }
    for step in kernel.solution_path(layout, puzzle):
        assert step.placement or step.removals
        for chain in step.chains:
            assert_each_link_follows(chain, marks, layout)
        if step.technique in OF_ONE_KIND:
            assert_leftovers_are_as_told(step, marks, solution, layout)
        for cell, digit in step.removals:
            assert digit != solution[cell]
            marks[cell].remove(digit)
        if step.placement:
            cell, digit = step.placement
            assert digit == solution[cell]
            del marks[cell]
            for peer in layout.peers[cell]:
                marks.get(peer, set()).discard(digit)
    return not marks


def assert_leftovers_are_as_told(step, marks, solution, layout):
    """The named units leave the named cells, and the candidates there force the conclusion."""
    half, (digit,) = -(len(step.units) // 2), step.digits
    more, fewer = (
        Counter(cell for unit in units for cell in unit.cells)
        for units in (step.units[:half], step.units[half:])
    )
    assert (more - fewer, fewer - more) == (Counter(step.cells), Counter(step.helpers))
    placed, matched = (
        sum(solution[cell] == digit for cell in cells if cell not in marks)
        for cells in (step.cells, step.helpers)
    )
    need = matched - placed + (step.technique is Technique.IMPLIED_UNIT)
    places = [cell for cell in step.cells if digit in marks.get(cell, ())]
    if step.variant == Surplus.UNMATCHED:
        assert need == 0 and not any(digit in marks.get(cell, ()) for cell in step.helpers)
    elif step.variant == Surplus.ONE_PLACE:
        assert need == 1 and places == [step.placement.cell]
    else:
        assert need > 0 and all(set(places) <= set(layout.peers[c]) for c, _ in step.removals)


def assert_each_link_follows(chain, marks, layout):
    for link in chain[1:]:
        (cell, digit), causes = link.candidate, {chain[cause].candidate for cause in link.causes}
        groups = [{(cell, other) for other in marks[cell]}] + [
            {(place, digit) for place in unit.cells if digit in marks.get(place, ())}
            for unit in layout.units_of[cell]
        ]
        rivals = [group - {link.candidate} for group in groups]
        if not link.pattern:
            assert all(chain[cause].on != link.on for cause in link.causes)
            assert any(causes == group if link.on else causes <= group for group in rivals)


def test_every_technique_has_an_example():
    # On a classic grid, direct pointing always gets in ahead of direct claiming.
    never = {Technique.NESTED_CHAINS, Technique.DIRECT_CLAIMING}
    assert {row["technique"] for row in EXAMPLES} == set(Technique) - never - OF_ONE_KIND


@pytest.mark.parametrize("row", EXAMPLES, ids=lambda row: row["technique"] + row["type"])
def test_a_technique_on_a_literal_grid(row):
    path = kernel.solution_path(CLASSIC.layout, row["puzzle"])
    uses = (step for step in path if step.technique == row["technique"])
    step = next(step for step in uses if row["type"] in ("", str(step.variant)))
    assert conclusion(step) == row["conclusion"]
    assert step.rating >= step.technique.least_rating
    assert max(step.rating for step in path) == float(row["rating"])
    assert row["conclusion"][:4] in Narrator(CLASSIC.layout, row["puzzle"], path).tell(step)
    assert assert_sound(row["puzzle"])


@given(st.integers(0, 2**64 - 1), st.sampled_from(Symmetry))
def test_no_step_removes_a_digit_of_the_solution(stream, symmetry):
    assert all(assert_sound(puzzle) for puzzle in dug(10, stream, symmetry))


@given(st.sampled_from([puzzle for puzzle, rating in RATED if rating > 4.4]), st.randoms())
def test_nor_does_a_hard_step_in_any_disguise(puzzle, random):
    assert assert_sound(disguise(puzzle, random))


@pytest.mark.parametrize(
    ("kind", "draws"),
    [
        ("6x6", 4000),
        ("9x9-x", 150),
        ("12x12", 12),
        ("16x16", 3),
        ("6x6-tall", 4000),
        ("hyper", 150),
        ("jigsaw", 40),
        ("samurai", 30),
    ],
)
def test_every_step_is_sound_on_other_kinds(kind, draws):
    for level in kind_named(kind).levels[2:]:
        for puzzle in made(kind, level, draws)[:40]:
            assert assert_sound(puzzle, kind_named(kind).layout)


@pytest.mark.parametrize(
    ("kind", "phrase"),
    [("jigsaw", "must therefore hold the same digits"), ("hyper", "must hold every digit once")],
)
def test_each_use_of_leftovers_occurs_and_is_explained(kind, phrase):
    puzzles = grids(*made(kind, "hard", 200), layout=kind_named(kind).layout)
    told = {
        step.variant: Narrator(layout, puzzle, path).tell(step)
        for layout, puzzle in puzzles.with_layouts()
        for path in [kernel.solution_path(layout, puzzle)]
        for step in path
        if step.technique in kind_named(kind).own_techniques
    }
    assert set(told) == set(Surplus)
    assert all(phrase in text for text in told.values())


def test_a_fish_is_found_in_each_grid_of_a_samurai():
    layout, puzzles = kind_named("samurai").layout, made("samurai", "diabolical", 250)
    steps = (step for puzzle in puzzles for step in kernel.solution_path(layout, puzzle))
    fish = [{unit.grid for unit in s.units} for s in steps if s.technique is Technique.X_WING]
    assert {len(grids) for grids in fish} == {1} and len(set().union(*fish)) == 5


@pytest.mark.parametrize(
    ("kind", "draws"), [("9x9-x", 600), ("hyper", 1200), ("jigsaw", 200), ("samurai", 100)]
)
def test_uniqueness_techniques_are_sound_under_other_rules(kind, draws):
    layout = kind_named(kind).layout
    uniqueness = {Technique.UNIQUE_RECTANGLE, Technique.UNIQUE_LOOP, Technique.BUG}
    puzzles = made(kind, "expert", draws)
    paths = kernel.path_summaries(grids(*puzzles, layout=layout))
    used = [uniqueness & set(path.techniques) for path in paths]
    assert set().union(*used) >= {Technique.UNIQUE_RECTANGLE, Technique.BUG}
    assert all(assert_sound(p, layout) for p, some in zip(puzzles, used, strict=True) if some)


# Each row has the type, the cells in the pattern, the helpers and the rating of the hardest step.
DEADLY_PATTERNS = {
    "loop of eight": (
        "4..3....89...8..42..1..5.3.31254.................19263.3.1..8..79..2...11....7..4",
        (1, 8, 0, 4.7),
    ),
    "loop of ten": (
        "4..1.2....2..94..71..3..49.54....839.........891....64.85..9..66..82..5....6.5..8",
        (1, 10, 0, 5.0),
    ),
    "loop of fourteen": (
        "....9.5..1..4......9.53...7..4...73....2.9....72...1..6...58.9......6..4..3.2....",
        (2, 14, 0, 5.0),
    ),
    "rectangle with a hidden triple": (
        "....2..1.12.4..7.95...73..66.....9....43.58....5.....42..93...83.1..4.97.5..6....",
        (3, 4, 2, 4.6),
    ),
    "rectangle with a naked triple": (
        "6..35..18....2...4.18...3..1...3.7.2.........8.9.1...6..6...54.2...4....45..61..9",
        (3, 4, 2, 4.7),
    ),
    "BUG with a naked quad": (
        ".9.....2......27964.1...5....41.3.7.6.......9.7.5.63....9...8.72387......6.....1.",
        (3, 2, 3, 6.0),
    ),
}


@pytest.mark.parametrize(("puzzle", "expected"), DEADLY_PATTERNS.values(), ids=DEADLY_PATTERNS)
def test_a_deadly_pattern_is_rated_by_its_size_and_its_helpers(puzzle, expected):
    step = max(kernel.solution_path(CLASSIC.layout, puzzle), key=lambda step: step.rating)
    assert (step.variant, len(step.cells), len(step.helpers), step.rating) == expected
    assert assert_sound(puzzle)


def test_a_loop_that_the_scale_misses_is_not_used():
    # This has a sound loop of type 2, but its every ring passes over a different extra digit.
    puzzle = ".....4...5....17.4..6.2...3...29..311.......227..13...7...6.9..9.83....6...1....."
    path = kernel.solution_path(CLASSIC.layout, puzzle)
    assert Technique.UNIQUE_LOOP not in {step.technique for step in path}
