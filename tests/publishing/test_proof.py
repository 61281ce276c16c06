"""Each test spoils the pages between layout and drawing."""

from pathlib import Path

import pytest

from pipeline.errors import FailedProof
from pipeline.figures.elements import Line, Text, with_single_digits
from pipeline.kinds import CLASSIC
from pipeline.publishing import volume
from pipeline.publishing.proof.solver import solutions
from tests.support.puzzles import AMBIGUOUS, CLASHING, dug, solution_of


def drop_a_clue(puzzles, answers):
    puzzles.elements[:] = with_single_digits(puzzles.elements)
    puzzles.elements.remove(
        next(m for m in puzzles.elements if isinstance(m, Text) and m.face == "digit")
    )


def swap_two_answers(puzzles, answers):
    swap = {"1": "2", "2": "1"}
    answers.elements[:] = with_single_digits(answers.elements)
    for index, element in enumerate(answers.elements):
        if isinstance(element, Text) and element.face == "heavy":
            answers.elements[index] = element._replace(text=swap.get(element.text, element.text))


def ink_in_the_gutter(puzzles, answers):
    puzzles.elements.append(Text(432 - 25, 300, "x", 10))  # a left-hand page


def hairline(puzzles, answers):
    puzzles.elements.append(Line(100, 60, 200, 60, 0.25))


def small_print(puzzles, answers):
    puzzles.elements.append(Text(200, 45, "x", 5))


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (drop_a_clue, "puzzle 1: the grid on page 6 is not the one"),
        (swap_two_answers, "puzzle 1: the printed answer does not solve it"),
        (ink_in_the_gutter, "page 6: ink in the gutter"),
        (hairline, "a line of 0.25 pt"),
        (small_print, "type of 5.0 pt"),
    ],
)
def test_a_failed_proof_fails_the_build_and_writes_nothing(manuscript, monkeypatch, spoil, fault):
    honest = volume.typeset

    def spoiled(plan, manuscript):
        pages = honest(plan, manuscript)
        spoil(pages[plan.puzzle_slots[0].page - 1], pages[plan.answer_slots[0].page - 1])
        return pages

    monkeypatch.setattr(volume, "typeset", spoiled)
    with pytest.raises(FailedProof, match=fault):
        volume.make_volume(manuscript(40, printer="kdp"), Path("book"))
    assert not Path("book").exists()


def test_the_proofs_solver_agrees_with_the_kernel():
    assert all(solutions(CLASSIC.layout, puzzle) == [solution_of(puzzle)] for puzzle in dug(100))
    assert [len(solutions(CLASSIC.layout, grid)) for grid in (AMBIGUOUS, CLASHING)] == [2, 0]


def test_proof_runs_alone(run):
    run("book", "--level", "easy:4", "--volumes", 2, "--out", "series")
    assert run("proof", "series").stdout.count("passed") == 2
    Path("series/volume-02/interior.pdf").replace("series/volume-01/interior.pdf")
    assert "puzzle 1: the grid on page 6" in run("proof", "series/volume-01", code=1).stdout
    assert "No such file" in run("proof", "series/volume-02", code=2).stderr
