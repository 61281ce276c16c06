"""What makes a good hyper, jigsaw or samurai, checked without the kinds' own code."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from pipeline import Press, PressError, count_solutions, explain, rate, solve, solve_all, validate
from pipeline.engine.identity import puzzle_ids
from pipeline.kinds import HYPER, JIGSAW, SAMURAI, kind_named
from pipeline.kinds.criteria import Criteria
from pipeline.model.levels import Level
from pipeline.model.regions import fault_in_labels
from pipeline.model.symmetry import Symmetry, symmetry_of
from pipeline.stages.generate import generate
from pipeline.stages.solve import ENGINES
from tests.support.puzzles import A_JIGSAW, A_SAMURAI, SOLUTION, disguise, grids, made, solved

LEVELS = ["easy", "medium", "hard"]
UNFILLABLE = "111333333133356666111152266144552666447552222477755522447888899477889999477888999"


@pytest.mark.parametrize("symmetry", Symmetry)
def test_regions_are_fresh_connected_and_never_plain(symmetry):
    finds = generate(Criteria(JIGSAW, Level.EASY, symmetry), 1, range(150))
    assert len({find.regions for find in finds}) >= len(finds) - 2 >= 100
    for _, puzzle, regions, _ in finds:
        assert fault_in_labels(regions) is None
        assert symmetry in (Symmetry.NONE, symmetry_of(JIGSAW.layout, puzzle))
        places = [[divmod(c, 9) for c in range(81) if regions[c] == name] for name in "123456789"]
        for region in places:
            rows, columns = map(Counter, zip(*region, strict=True))
            assert max([*rows.values(), *columns.values()]) <= 6
            assert (len(rows), len(columns)) != (3, 3)
        in_boxes = (Counter((r // 3, c // 3) for r, c in region) for region in places)
        assert sum(max(counts.values()) for counts in in_boxes) <= 61
        mirrored = "".join(regions[at : at + 9][::-1] for at in range(0, 81, 9))
        image = mirrored if symmetry is Symmetry.MIRROR else regions[::-1]
        assert len(set(zip(regions, image, strict=True))) == 9 or symmetry is Symmetry.NONE


@pytest.mark.parametrize("kind", ["hyper", "jigsaw", "samurai"])
def test_a_draw_gives_the_same_puzzle_in_any_company(kind):
    criteria = Criteria(kind_named(kind), Level.HARD)
    assert generate(criteria, 3, range(12)) == [
        find for draws in (range(5), range(5, 12)) for find in generate(criteria, 3, draws)
    ]


def test_regions_with_no_solution_are_refuted():
    assert solve("." * 81 + UNFILLABLE).status == "unsolvable"


def test_a_sparse_jigsaw_is_found_to_have_several_solutions():
    blanks = ["." * 81 + line[81:] for line in made("jigsaw", "easy", 200)]
    assert {answer.status for answer in solve_all(blanks)} == {"multiple"}


def test_a_clash_in_a_region_or_a_samurai_grid_is_named():
    assert "region 1" in {clash.unit for clash in validate(SOLUTION + A_JIGSAW[81:]).clashes}
    twice = A_SAMURAI[:3] + "5" + A_SAMURAI[4:]
    assert "5 appears twice in row 1 in the top left grid (r1c3, r1c4)" in map(
        str, validate(twice).clashes
    )
    # Row 1 of the figure runs through two grids, so it may hold a digit twice.
    assert validate(("1" + "." * 8) * 2 + "." * 351).status == "valid"


@pytest.mark.parametrize("level", ["beginner", *LEVELS])
def test_no_hyper_is_proper_without_its_windows(level):
    assert {answer.status for answer in solve_all(made("hyper", level, 600))} == {"multiple"}


def test_an_easy_hyper_needs_only_the_units_that_are_drawn():
    for puzzle in made("hyper", "easy", 20):
        steps = explain(puzzle, kind="windoku").steps
        assert {step.technique for step in steps} <= {"full-house", "hidden-single"}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_clash_in_an_implied_unit_breaks_no_rule_but_has_no_solution(engine):
    grid = "1" + "." * 39 + "1" + "." * 40
    assert validate(grid, kind="hyper").status == "valid"
    assert solve(grid, kind="hyper", engine=engine).status == "unsolvable"


def test_hyper_has_256_disguises_and_each_keeps_the_rules():
    layout = HYPER.layout
    units = {frozenset(unit.cells) for unit in layout.for_search.units}
    assert len(units) == 36 and len(set(layout.rearrangements)) == 256
    for cells in layout.rearrangements:
        assert {frozenset(cells[place] for place in unit) for unit in units} == units


@pytest.mark.parametrize("level", LEVELS)
def test_no_grid_of_a_samurai_can_be_solved_alone(level):
    corners = [*product((0, 12), repeat=2), (6, 6)]
    cell_at = SAMURAI.layout.cell_at
    alone = [
        "".join(
            puzzle[cell_at[top + row, left + column]] for row in range(9) for column in range(9)
        )
        for puzzle in made("samurai", level, 100)
        for top, left in corners
    ]
    assert len(alone) > 200 and {answer.status for answer in solve_all(alone)} == {"multiple"}


@pytest.mark.parametrize("kind", ["jigsaw", "samurai"])
def test_every_disguise_is_proper_and_has_the_same_rating(kind):
    layout, random = kind_named(kind).layout, Random(4)
    for puzzle in made(kind, "hard", 16):
        ratings = [rate(disguise(puzzle, random, layout)) for _ in range(5)]
        assert {(r.id, r.rating, r.minutes) for r in ratings} == {
            (first.id, first.rating, first.minutes) for first in [rate(puzzle)]
        }


@pytest.mark.parametrize("kind", ["hyper", "jigsaw", "samurai"])
def test_grids_that_differ_by_one_clue_differ(kind):
    layout = kind_named(kind).layout
    full = solved(made(kind, "easy")[0], layout)
    dense = [full[:cell] + "." + full[cell + 1 :] for cell in layout.cells]
    assert len(set(puzzle_ids(grids(*dense, layout=layout)))) == layout.cell_count


def test_a_samurai_with_many_symmetries_has_one_id():
    """A regular pattern ties many lines, so the canonical form must branch."""
    layout, random = SAMURAI.layout, Random(5)
    full = "".join(str((3 * row + row // 3 + column) % 9 + 1) for row, column in layout.positions)
    assert validate(full).status == "valid"
    for kept in ("123456789", "1", "147", "2356"):
        grid = "".join(digit if digit in kept else "." for digit in full)
        copies = [disguise(grid, random, layout) for _ in range(6)]
        assert len(set(puzzle_ids(grids(grid, *copies, layout=layout)))) == 1


def test_a_jigsaw_with_several_solutions_has_them_counted():
    line = solved(A_JIGSAW, JIGSAW.layout)
    assert count_solutions(line[:81].replace("1", ".").replace("2", ".") + line[81:]).solutions > 1


@pytest.mark.parametrize(("kind", "other"), [("jigsaw", "9x9"), ("hyper", "jigsaw")])
def test_a_kinds_own_technique_can_be_ordered_of_it_alone(kind, other):
    (technique,) = kind_named(kind).own_techniques
    with Press() as press:
        assert press.generate({"hard": 3}, kind=kind, needs=technique, seed=1).state == "done"
        assert all(technique in puzzle.techniques for puzzle in press.query())
        with pytest.raises(PressError, match=f"no {other} puzzle has a use for {technique}"):
            press.generate({"hard": 1}, kind=other, needs=technique)
