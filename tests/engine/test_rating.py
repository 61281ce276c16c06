from random import Random
from statistics import median

import pytest

from pipeline import explain, rate, rate_all
from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, kind_of
from tests.support.puzzles import AMBIGUOUS, CLASHING, RATED, SOLUTION, disguise, dug, grids

BEYOND = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"


def test_ratings_are_those_of_sudoku_explainer(build):
    found = rate_all(puzzle for puzzle, _ in RATED)
    assert [(record.puzzle, record.rating) for record in found] == RATED


def test_a_puzzle_beyond_the_ladder_is_extreme_with_a_lower_bound():
    found = rate(BEYOND)
    assert (found.level, found.lower_bound, found.technique) == ("extreme", True, "nested-chains")
    assert 9.5 <= found.rating <= 11.6  # Sudoku Explainer gives 11.6
    assert not explain(BEYOND).finished


def test_more_clues_and_easier_steps_take_fewer_minutes():
    def typical(puzzles):
        return median(record.minutes for record in rate_all(puzzles))

    easy, chains = ([p for p, r in RATED if low <= r <= low + 0.3] for low in (1.2, 7.1))
    assert 0 < typical(dug(20, stop=(45, 45))) < typical(easy) < typical(chains) < 60


def test_a_disguise_changes_nothing():
    random, puzzles = Random(3), [puzzle for puzzle, _ in RATED[::3]]
    assert kernel.path_summaries(
        grids(*(disguise(p, random) for p in puzzles))
    ) == kernel.path_summaries(grids(*puzzles))


@pytest.mark.parametrize("ceiling", [1.5, 2.5, 4.0, 6.2])
def test_a_ceiling_stops_only_the_puzzles_above_it(ceiling):
    puzzles = grids(*(puzzle for puzzle, rating in RATED if rating < 8))
    ratings = [path.rating for path in kernel.path_summaries(puzzles)]
    for rating, path in zip(ratings, kernel.path_summaries(puzzles, ceiling), strict=True):
        assert path.lower_bound == (rating > ceiling)
        assert ceiling < path.rating <= rating if path.lower_bound else path.rating == rating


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
    assert kind_of(CLASSIC.layout).level(rating, clues) == level
