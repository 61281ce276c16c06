from pipeline import validate
from pipeline.kinds import CLASSIC
from pipeline.model.rules import is_solution
from tests.support.puzzles import CASES, CLASHING, PUZZLE, SOLUTION


def test_every_clash_is_named_by_digit_unit_and_cells():
    assert [str(clash) for clash in validate(CLASHING).clashes] == [
        "8 appears twice in box 1 (r1c1, r3c3)",
        "8 appears twice in column 1 (r1c1, r4c1)",
    ]


def test_valid_does_not_mean_solvable():
    for case in CASES:
        expected = "invalid" if case["status"] == "invalid" else "valid"
        assert validate(case["puzzle"]).status == expected


def test_a_solution_is_full_lawful_and_keeps_the_clues():
    assert is_solution(CLASSIC.layout, PUZZLE, SOLUTION)
    assert not is_solution(CLASSIC.layout, PUZZLE, PUZZLE)
    assert not is_solution(CLASSIC.layout, PUZZLE, SOLUTION.translate(str.maketrans("12", "21")))
    assert not is_solution(CLASSIC.layout, PUZZLE, SOLUTION[:2] + "64" + SOLUTION[4:])
