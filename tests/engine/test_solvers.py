from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine import kernel
from pipeline.engine.solvers import SOLVERS
from pipeline.errors import PressError
from pipeline.kinds import CLASSIC, KINDS
from pipeline.model.grid import Grids, to_digits, to_text
from pipeline.model.rules import is_solution
from pipeline.stages.solve import outcomes, solve
from tests.support.kinds import SMALL_DIAGONAL
from tests.support.puzzles import CASES, PUZZLE, RATED, dug, grids

NATIVE = [*kernel.available_builds(), "general"]


def answers(solver, puzzles):
    if solver in SOLVERS:
        return solve(puzzles, solver)
    if solver == "general":
        return kernel.solve_again(puzzles)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUDOKU_PRESS_BUILD", solver)
        return kernel.solve(puzzles)


def damaged(puzzle, random):
    cells = list(puzzle)
    for _ in range(random.randrange(4)):
        cells[random.randrange(81)] = random.choice("123456789.......")
    return "".join(cells)


@pytest.mark.parametrize("solver", [*NATIVE, *SOLVERS])
def test_awkward_grids_get_their_status(solver):
    found = outcomes(answers(solver, grids(*(case["puzzle"] for case in CASES))))
    assert [status for status, _ in found] == [case["status"] for case in CASES]
    for case, (_, solution) in zip(CASES, found, strict=True):
        assert solution is None or is_solution(CLASSIC.layout, case["puzzle"], solution)


@pytest.mark.parametrize("solver", [*kernel.available_builds(), *SOLVERS])
def test_solvers_agree_on_proper_and_damaged_puzzles(solver):
    random, count = Random(1), 60 if solver in SOLVERS else 5000
    puzzles = grids(*(damaged(puzzle, random) for puzzle in dug(count)), RATED[-1][0])
    expected = answers("general", puzzles)
    assert len({status for status, _ in outcomes(expected)}) == 4
    assert answers(solver, puzzles) == expected


@given(st.dictionaries(st.integers(0, 80), st.sampled_from("123456789"), max_size=25))
def test_native_solvers_agree_on_random_grids(clues):
    puzzle = grids("".join(clues.get(cell, ".") for cell in range(81)))
    assert len({answers(solver, puzzle) for solver in NATIVE}) == 1


@pytest.mark.parametrize("solver", SOLVERS.values())
@pytest.mark.parametrize(
    ("layout", "total"), [(KINDS["4x4"].layout, 288), (SMALL_DIAGONAL.layout, 48)]
)
def test_readable_solvers_count_every_small_grid(solver, layout, total):
    found = {to_text(grid) for grid in solver(layout, [0] * 16, 1000)}
    assert len(found) == total
    assert all(is_solution(layout, "." * 16, grid) for grid in found)


@pytest.mark.parametrize("solver", SOLVERS.values())
def test_readable_solvers_keep_to_the_limit_and_refuse_a_clash(solver):
    assert len(solver(KINDS["6x6"].layout, [0] * 36, 5)) == 5
    assert solver(CLASSIC.layout, to_digits("55" + "." * 79), 2) == []


@pytest.mark.parametrize("data", [b"1" * 80, PUZZLE[:80].encode() + b"A", b"\xff" * 81, b"0" * 81])
def test_the_kernel_refuses_what_is_not_a_grid(data):
    with pytest.raises(ValueError, match="grids"):
        kernel.solve(Grids(CLASSIC.layout, data))


def test_an_unknown_build_is_an_error_and_not_a_slow_path(monkeypatch):
    monkeypatch.setenv("SUDOKU_PRESS_BUILD", "avx9")
    with pytest.raises(PressError, match="portable"):
        kernel.solve(grids(PUZZLE))
