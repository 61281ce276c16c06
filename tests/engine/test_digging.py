from hashlib import sha256

import pytest

from pipeline.engine import kernel
from pipeline.engine.identity import puzzle_ids
from pipeline.kinds import CLASSIC
from pipeline.model.grid import clue_count
from pipeline.model.symmetry import Symmetry, orbits
from tests.support.puzzles import dug, grids, solution_of

IMAGES = {
    Symmetry.ROTATE180: lambda rows: [row[::-1] for row in rows[::-1]],
    Symmetry.ROTATE90: lambda rows: list(zip(*rows[::-1], strict=True)),
    Symmetry.MIRROR: lambda rows: [row[::-1] for row in rows],
    Symmetry.DIAGONAL: lambda rows: list(zip(*rows, strict=True)),
    Symmetry.NONE: lambda rows: rows,
}


def test_a_stream_gives_the_same_puzzles_on_every_build(build):
    assert sha256("".join(dug(200)).encode()).hexdigest()[:16] == "e2298a72bbdc7e2a"


def test_a_draw_does_not_depend_on_its_neighbours():
    alone = kernel.dig(CLASSIC.layout, Symmetry.ROTATE180, (17, 17), 1, range(7, 9))
    assert list(alone) == dug(20)[7:9]


@pytest.mark.parametrize("symmetry", Symmetry)
def test_puzzles_are_proper_symmetric_and_dug_to_the_end(symmetry):
    for puzzle in dug(15, symmetry=symmetry):
        assert len(solution_of(puzzle)) == 81
        rows = [tuple(cell != "." for cell in puzzle[at : at + 9]) for at in range(0, 81, 9)]
        assert IMAGES[symmetry](rows) == rows
        for orbit in orbits(CLASSIC.layout, symmetry):
            less = "".join("." if cell in orbit else puzzle[cell] for cell in range(81))
            assert less == puzzle or solution_of(less) == "multiple"


def test_digging_stops_within_the_range():
    assert {clue_count(puzzle) for puzzle in dug(200, stop=(40, 43))} == {40, 41, 42, 43, 44}


def test_no_two_puzzles_share_a_solution_grid_even_in_disguise():
    assert len(set(puzzle_ids(grids(*map(solution_of, dug(300)))))) == 300
