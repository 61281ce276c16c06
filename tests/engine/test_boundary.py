"""Fuzzes the door to C++. `.ci/sanitize` runs this under the sanitizers too."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine import kernel
from pipeline.model.geometry import CLASSIC, DIAGONAL, Geometry, geometry_of
from pipeline.model.grid import Grids
from pipeline.model.rules import is_solution
from tests.support.puzzles import RATED, SOLUTION, grids, made, solution_of

SMALL = st.sampled_from([DIAGONAL, Geometry(2, 2), Geometry(2, 3), Geometry(2, 2, True), CLASSIC])
pytestmark = pytest.mark.usefixtures("build")

CALLS = [kernel.solve, kernel.solve_again, kernel.canonical_forms, kernel.grade]


@given(SMALL, st.binary(max_size=200))
def test_stray_bytes_are_refused(geometry, data):
    for call in CALLS:
        with pytest.raises(ValueError, match="grids"):
            call(Grids(geometry, data + b"\0"))


@given(SMALL, st.data())
def test_any_grid_is_answered(geometry, data):
    clues = st.dictionaries(st.sampled_from(geometry.cells), st.sampled_from(geometry.symbols))
    grid = "".join(map(data.draw(clues).get, geometry.cells, "." * geometry.cell_count))
    batch = grids(grid, geometry=geometry)
    answer = kernel.solve(batch).decode().strip()
    assert kernel.solve_again(batch).decode().strip() == answer
    assert kernel.canonical_forms(batch).data.count(b".") == grid.count(".")
    if answer.isalpha():
        with pytest.raises(ValueError, match="only proper"):
            kernel.grade(batch)
    else:
        assert is_solution(geometry, grid, answer)


@given(st.sampled_from([puzzle for puzzle, _ in RATED]), st.sets(st.integers(0, 80), max_size=2))
def test_the_rater_takes_any_proper_puzzle(puzzle, more):
    solution = kernel.solve(grids(puzzle)).decode()
    puzzle = "".join(solution[cell] if cell in more else puzzle[cell] for cell in range(81))
    path = kernel.solution_path(CLASSIC, puzzle)
    assert kernel.grade(grids(puzzle))[0].rating == max(step.rating for step in path)


@given(
    st.lists(st.lists(st.integers(-1, 81), max_size=5), max_size=30),
    st.just((17, 40)) | st.tuples(st.integers(-(2**31), 2**31 - 1), st.integers(0, 2**31 - 1)),
)
def test_the_digger_refuses_or_digs(orbits, stop):
    with suppress(ValueError):
        dug = kernel._native_for(CLASSIC).dig(orbits, stop, 1, 0, 3)
        assert len(kernel.solve_again(Grids(CLASSIC, dug))) == 3 * len(SOLUTION + "\n")
        for aim in (0, 15, 15, 1, 81), (26, 40, 40, 9, 81):
            for _, puzzle in kernel._native_for(CLASSIC).steer(orbits, stop, aim, 1, 0, 3):
                assert len(solution_of(puzzle)) == len(SOLUTION)


@pytest.mark.parametrize("kind", ["6x6", "12x12", "16x16", "9x9-x"])
def test_other_kinds_are_dug_and_rated(kind):
    puzzles = made(kind, "diabolical", {"6x6": 300, "9x9-x": 8}.get(kind, 2))
    assert max(g.rating for g in kernel.grade(grids(*puzzles, geometry=geometry_of(kind)))) > 2.5
