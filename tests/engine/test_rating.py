from random import Random

import pytest

from pipeline import rate, rate_all
from pipeline.engine import kernel
from pipeline.engine.levels import level_of
from tests.support.puzzles import AMBIGUOUS, CLASHING, RATED, SOLUTION, disguise, grids

RATED = [(puzzle, rating) for puzzle, rating in RATED if rating <= 4.4]


def test_ratings_are_those_of_sudoku_explainer():
    found = rate_all(puzzle for puzzle, _ in RATED)
    assert [(record.puzzle, record.rating) for record in found] == RATED


def test_a_disguise_changes_nothing():
    random, puzzles = Random(3), [puzzle for puzzle, _ in RATED[::3]]
    assert kernel.grade(grids(*(disguise(p, random) for p in puzzles))) == kernel.grade(
        grids(*puzzles)
    )


@pytest.mark.parametrize("ceiling", [1.5, 2.5, 4.0, 6.2])
def test_a_ceiling_stops_only_the_puzzles_above_it(ceiling):
    found = kernel.grade(grids(*(puzzle for puzzle, _ in RATED)), ceiling)
    for (_, rating), grade in zip(RATED, found, strict=True):
        assert grade.lower_bound == (rating > ceiling)
        assert ceiling < grade.rating <= rating if grade.lower_bound else grade.rating == rating


def test_improper_puzzles_get_a_status_and_no_rating():
    found = [(record.status, record.rating) for record in rate_all([AMBIGUOUS, CLASHING, "12"])]
    assert found == [("multiple", None), ("invalid", None), ("unreadable", None)]


def test_a_full_grid_needs_no_technique():
    assert (rate(SOLUTION).rating, rate(SOLUTION).technique) == (0, None)


@pytest.mark.parametrize(
    ("rating", "clues", "level"),
    [
        (1.2, 36, "beginner"),
        (1.2, 35, "easy"),
        (1.5, 40, "easy"),
        (1.7, 30, "medium"),
        (2.6, 30, "hard"),
        (4.0, 30, "hard"),
        (6.2, 30, "expert"),
        (7.4, 30, "diabolical"),
        (7.5, 30, "extreme"),
    ],
)
def test_levels_follow_from_ratings(rating, clues, level):
    assert level_of(rating, clues) == level
