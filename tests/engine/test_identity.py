from random import Random

import pytest

from pipeline.engine import kernel
from pipeline.engine.identity import puzzle_ids
from pipeline.kinds import kind_named
from tests.support.puzzles import CASES, PUZZLE, SOLUTION, disguise, dug, grids, solution_of

# Every row is the one above shifted, so the grid maps onto itself in 648 ways.
REGULAR = "".join(
    str((row * 3 + row // 3 + column) % 9 + 1) for row in range(9) for column in range(9)
)


def test_ids_never_change():
    assert puzzle_ids(grids(PUZZLE, SOLUTION)) == ["40HSCSEWZX4G034A", "JWP7Z25DZ8YWYSNV"]


@pytest.mark.parametrize("clues", [17, 40, 70, 79, 81])
def test_disguises_share_an_id_and_different_puzzles_do_not(clues):
    random, puzzles = Random(clues), dug(100, stop=(clues, clues))
    ids = puzzle_ids(grids(*puzzles))
    assert len(set(ids)) == len(puzzles)
    assert puzzle_ids(grids(*(disguise(puzzle, random) for puzzle in puzzles))) == ids


@pytest.mark.parametrize("grid", [REGULAR, "." + REGULAR[1:], *(case["puzzle"] for case in CASES)])
def test_grids_full_of_ties_have_one_form(grid):
    random = Random(2)
    assert len(set(puzzle_ids(grids(grid, *(disguise(grid, random) for _ in range(8)))))) == 1


def test_puzzles_that_differ_by_one_clue_differ():
    dense = [SOLUTION[:cell] + "." + SOLUTION[cell + 1 :] for cell in range(81)]
    assert len(set(puzzle_ids(grids(*dense)))) == 81


def test_the_form_is_itself_a_disguise_of_the_puzzle():
    puzzles = grids(*dug(50))
    forms = [form.decode() for form in kernel.canonical_forms(puzzles)]
    assert kernel.canonical_forms(grids(*forms)) == kernel.canonical_forms(puzzles)
    solved = [puzzle_ids(grids(*map(solution_of, batch))) for batch in (puzzles, forms)]
    assert solved[0] == solved[1]


SYMBOLS = "123456789ABCDEFG"
XOR_TABLE = [
    SYMBOLS[(row % 4 * 4 + row // 4) ^ column] for row in range(16) for column in range(16)
]
SYMMETRIC = {
    "K0VPP7FMD476JFMC": SYMBOLS + "." * 240,
    "WSD6X60FK3ENFNXF": "".join(XOR_TABLE),
    "KGVGMS9J4F4MERZJ": "".join(XOR_TABLE[:64]) + "." * 192,
    "T1J98FJXSJ7Y4Y8W": "".join(digit if digit in "12" else "." for digit in XOR_TABLE),
}


@pytest.mark.parametrize("expected", SYMMETRIC)
def test_a_grid_with_very_many_symmetries_keeps_its_id_within_the_budget(expected):
    layout, grid = kind_named("16x16").layout, SYMMETRIC[expected]
    alike = [grid, *(disguise(grid, Random(seed), layout) for seed in range(5))]
    assert set(puzzle_ids(grids(*alike, layout=layout))) == {expected}
