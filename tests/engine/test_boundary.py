"""Fuzzes the door to C++. `.ci/sanitize` runs this under the sanitizers too."""

from contextlib import suppress
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, JIGSAW, KILLER, KINDS, kind_named
from pipeline.model.cages import Cage
from pipeline.model.grid import Grids
from pipeline.model.rules import is_solution
from tests.support.kinds import SMALL_DIAGONAL, WINDOWED
from tests.support.puzzles import (
    EXTREME_KILLER,
    PUZZLE,
    RATED,
    REGIONS,
    SOLUTION,
    grids,
    made,
    solution_of,
)

SMALL = st.sampled_from(
    [
        kind.layout
        for kind in (*KINDS.values(), SMALL_DIAGONAL, WINDOWED)
        if kind.layout.size <= 9 and not kind.own_fields
    ]
    + [JIGSAW.layout_with(regions, None) for regions in REGIONS]
)
pytestmark = pytest.mark.usefixtures("build")

CALLS = [kernel.solve, kernel.solve_again, kernel.canonical_forms, kernel.path_summaries]


@given(SMALL, st.binary(max_size=200))
def test_stray_bytes_are_refused(layout, data):
    for call in CALLS:
        with pytest.raises(ValueError, match="grids"):
            call(Grids(layout, data + b"\0"))


@given(SMALL, st.data())
def test_any_grid_is_answered(layout, data):
    clues = st.dictionaries(st.sampled_from(layout.cells), st.sampled_from(layout.symbols))
    grid = "".join(map(data.draw(clues).get, layout.cells, "." * layout.cell_count))
    batch = grids(grid, layout=layout)
    answer = kernel.solve(batch).decode().strip()
    assert kernel.solve_again(batch).decode().strip() == answer
    assert kernel.canonical_forms(batch)[0].count(b".") == grid.count(".")
    if answer.isalpha():
        with pytest.raises(ValueError, match="only proper"):
            kernel.path_summaries(batch)
    else:
        assert is_solution(layout, grid, answer)


@given(st.one_of(st.binary(max_size=90), st.permutations(REGIONS[0].encode()).map(bytes)))
def test_any_regions_are_solved_or_refused(regions):
    native = kernel._native_for(JIGSAW.layout)
    if sorted(regions) == sorted(REGIONS[0].encode()):
        assert native.solve(SOLUTION.encode(), regions, True) in (
            b"invalid\n",
            f"{SOLUTION}\n".encode(),
        )
        assert len(native.canonical_forms(SOLUTION.encode(), regions)) == 2 * 82
    else:
        with pytest.raises(ValueError, match=r"grids|kernel"):
            native.solve(SOLUTION.encode(), regions, True)


@given(st.sampled_from([puzzle for puzzle, _ in RATED]), st.sets(st.integers(0, 80), max_size=2))
def test_the_rater_takes_any_proper_puzzle(puzzle, more):
    solution = kernel.solve(grids(puzzle)).decode()
    puzzle = "".join(solution[cell] if cell in more else puzzle[cell] for cell in range(81))
    path = kernel.solution_path(CLASSIC.layout, puzzle)
    assert kernel.path_summaries(grids(puzzle))[0].rating == max(step.rating for step in path)


@given(
    st.sampled_from(["9x9", "6x6", "hyper", "jigsaw"]),
    st.integers(0, 242),
    st.sampled_from([*".0159:\0", "", "11"]),
)
def test_a_damaged_form_is_rated_or_refused(kind, at, text):
    """A form travels through the database, from the check stage to the rate stage."""
    batch = grids(made(kind, "easy")[0], layout=kind_named(kind).layout)
    _, (form,) = kernel.both_forms(batch, [kernel.solve(batch).decode().strip()])
    assert kernel.form_summaries(batch, [form]) == kernel.path_summaries(batch)
    at %= len(form)
    with suppress(ValueError):
        (summary,) = kernel.form_summaries(batch, [form[:at] + text + form[at + 1 :]])
        assert summary.minutes >= 0


@given(st.sampled_from([PUZZLE, SOLUTION[::-1], "1" * 81, SOLUTION[1:], SOLUTION * 2]))
def test_forms_with_a_wrong_solution_are_refused(solution):
    with pytest.raises(ValueError, match=r"grids|solution|proper"):
        kernel.form_summaries(grids(PUZZLE), kernel.both_forms(grids(PUZZLE), [solution])[1])


@st.composite
def sound_orbits(draw):
    """Some of the cells, in groups of one to four that do not overlap."""
    cells = draw(st.permutations(range(81)))[: draw(st.integers(0, 81))]
    size = draw(st.integers(1, 4))
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def dig_and_steer(orbits, stop):
    native = kernel._native_for(CLASSIC.layout)
    yield lambda: list(Grids(CLASSIC.layout, native.dig(orbits, stop, 1, 0, 3)))
    for limits in (0, 15, 15, 1, 81), (0, 40, 40, 9, 81):
        yield lambda limits=limits: [
            p for _, p, _ in native.steer(orbits, [], stop, limits, 1, 0, 3)
        ]


@given(sound_orbits(), st.lists(st.integers(0, 81), min_size=2, max_size=2).map(sorted))
def test_the_digger_digs_only_the_cells_that_it_is_given(orbits, stop):
    allowed = {cell for orbit in orbits for cell in orbit}
    for call in dig_and_steer(orbits, tuple(stop)):
        puzzles = call()
        assert puzzles
        for puzzle in puzzles:
            assert len(solution_of(puzzle)) == len(SOLUTION)
            assert {cell for cell in range(81) if puzzle[cell] == "."} <= allowed


@given(sound_orbits(), st.sampled_from([[], [-1], [81], [0, 0], [0, 1, 2, 3, 4]]))
def test_the_digger_refuses_an_unsound_orbit(orbits, unsound):
    for call in dig_and_steer([*orbits, unsound], (17, 40)):
        with pytest.raises(ValueError, match="orbit"):
            call()


@pytest.mark.parametrize("stop", [(-1, 40), (40, 39), (17, 82), (-(2**31), 2**31 - 1)])
def test_the_digger_refuses_an_impossible_count_of_clues(stop):
    for call in dig_and_steer([[0]], stop):
        with pytest.raises(ValueError, match="clue counts"):
            call()


@pytest.mark.parametrize("kind", ["6x6", "12x12", "16x16", "9x9-x", "hyper", "jigsaw", "samurai"])
def test_other_kinds_are_dug_and_rated(kind):
    puzzles = made(kind, "diabolical", {"6x6": 300, "12x12": 2, "16x16": 2}.get(kind, 8))
    assert (
        max(
            g.rating for g in kernel.path_summaries(grids(*puzzles, layout=kind_named(kind).layout))
        )
        > 2.5
    )


@given(
    st.lists(st.integers(31, 37), min_size=81, max_size=81) | st.binary(max_size=81),
    st.lists(st.integers(31, 80), max_size=6),
)
def test_any_cages_are_solved_or_refused(labels, sums):
    cages, clues = (bytes(labels) + bytes(sums)).ljust(len(labels) + 81), SOLUTION.encode()
    with pytest.raises(ValueError, match="cages"):
        kernel._killers().solve(clues, cages + b" " * 82, True)
    try:
        answer = kernel._killers().solve(clues, cages, True)
    except ValueError as error:
        assert "cages" in str(error)
    else:
        assert answer in (b"invalid\n", clues + b"\n")


@given(st.permutations(range(81)), st.lists(st.integers(1, 9), min_size=1, max_size=40))
def test_a_killer_with_cages_of_any_shape_is_rated(cells, sizes):
    """Its cages are scattered, and its clues alone make it proper."""
    groups = (
        {SOLUTION[c]: c for c in islice(rest, size)} for rest in [iter(cells)] for size in sizes
    )
    cages = [Cage(sum=sum(map(int, g)), cells=tuple(g.values())) for g in groups if g]
    layout = KILLER.layout_with(None, cages)
    batch = Grids.of(layout, [PUZZLE])
    assert kernel.solve(batch) == kernel.solve_again(batch) == f"{SOLUTION}\n".encode()
    path = kernel.solution_path(layout, PUZZLE)
    assert kernel.path_summaries(batch)[0].rating == max(step.rating for step in path)


def test_killers_are_made_and_explained_up_to_the_last_rung():
    lines = [*made("killer", "beginner", 2), *made("killer", "diabolical", 2), EXTREME_KILLER]
    batch = grids(*lines, layout=KILLER.layout)
    assert (
        max(step.rating for pair in batch.with_layouts() for step in kernel.solution_path(*pair))
        > 7.5
    )
    assert all(summary.minutes for summary in kernel.path_summaries(batch))
