from hashlib import sha256
from statistics import mean

import pytest

from pipeline.engine.identity import puzzle_ids
from pipeline.kinds import CLASSIC
from pipeline.kinds.criteria import Criteria
from pipeline.model.levels import Level
from pipeline.model.symmetry import Symmetry, symmetry_of
from pipeline.stages.generate import generate
from pipeline.stages.rate import rate_grids
from tests.support.puzzles import dug, grids, solution_of

STEERED = [Level.EASY, Level.MEDIUM, Level.HARD, Level.EXPERT, Level.DIABOLICAL]


def found(level, draws=range(300), **options):
    return generate(Criteria(CLASSIC, level, **options), 1, draws)


def test_a_stream_gives_the_same_puzzles_on_every_build(build):
    text = str([[find[:2] for find in found(level)] for level in STEERED])
    assert sha256(text.encode()).hexdigest()[:16] == "05e9a30a3d51b370"


@pytest.mark.parametrize("level", STEERED)
def test_most_grids_give_one_puzzle_of_the_level(level):
    puzzles = [puzzle for _, puzzle, *_ in found(level)]
    assert sum(rated.level is level for rated in rate_grids(grids(*puzzles))) > 150
    assert len(set(puzzle_ids(grids(*map(solution_of, puzzles))))) == len(puzzles)


@pytest.mark.parametrize("level", STEERED)
def test_a_draw_does_not_depend_on_its_neighbours(level):
    assert found(level, range(250, 270)) == [f for f in found(level) if 250 <= f[0] < 270]


@pytest.mark.parametrize("symmetry", [Symmetry.ROTATE90, Symmetry.MIRROR, Symmetry.DIAGONAL])
def test_steering_keeps_the_symmetry(symmetry):
    finds = found(Level.HARD, range(40), symmetry=symmetry)
    assert {symmetry_of(CLASSIC.layout, puzzle) for _, puzzle, *_ in finds} == {symmetry}


def test_steered_puzzles_are_like_unsteered_ones():
    plain = [rated for rated in rate_grids(grids(*dug(5000))) if rated.level is Level.HARD]
    steered = rate_grids(grids(*(puzzle for _, puzzle, *_ in found(Level.HARD, range(500)))))
    assert abs(mean(p.rating for p in plain) - mean(p.rating for p in steered)) < 0.1
    assert abs(mean(p.clues for p in plain) - mean(p.clues for p in steered)) < 1
