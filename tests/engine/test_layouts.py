"""A layout that the kernel has never seen goes through every stage by its own rules."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline import Press, PressError, explain, validate
from pipeline.engine import kernel
from pipeline.engine.identity import puzzle_ids
from pipeline.jobs import payloads
from pipeline.kinds import CLASSIC, DIAGONAL, KINDS, layout_of
from pipeline.kinds.kind import Find
from pipeline.model.layout import Cage, Structure
from pipeline.model.rows import as_record, as_row
from pipeline.model.rules import is_solution
from pipeline.publishing.manifest import Manifest
from pipeline.publishing.proof.checks import faults_of
from pipeline.stages.solve import ENGINES, outcomes, solve
from tests.support.kinds import CROOKED, REGIONS, WINDOWED
from tests.support.puzzles import PUZZLE, SOLUTION, grids, made

CAGES = (Cage(sum=8, cells=(0, 1)), Cage(sum=10, cells=(2, 3)))


@pytest.fixture(autouse=True)
def new_kinds(monkeypatch):
    for kind in (CROOKED, WINDOWED):
        monkeypatch.setitem(KINDS, kind.name, kind)


@pytest.fixture
def crooked(press):
    assert press.generate({"easy": 6, "hard": 4}, kind="crooked", seed=1).state == "done"
    return list(press.query())


def test_27_units_are_not_taken_for_a_classic_grid(build):
    batch = CROOKED.grids([Find(0, SOLUTION, REGIONS[0])])
    assert kernel.solve(batch) == b"invalid\n"


@pytest.mark.parametrize(
    "layout",
    [
        replace(CROOKED.layout_with(REGIONS[0], None), kind="a", structure=Structure.CLASSIC),
        replace(CROOKED.layout_with(REGIONS[0], None), kind="b", structure=Structure.BOXES),
        replace(WINDOWED.layout, kind="c", structure=Structure.CLASSIC),
        replace(DIAGONAL.layout, kind="d", rearrangements=((0,) * 81,)),
        CROOKED.layout_with(REGIONS[0], CAGES),
    ],
)
def test_the_kernel_refuses_a_layout_that_it_would_get_wrong(layout, build):
    with pytest.raises(ValueError, match="kernel"):
        kernel.solve(grids(PUZZLE, layout=layout))


def test_an_extra_unit_is_not_taken_for_a_diagonal():
    puzzles = made("windowed", "easy")
    assert any(
        "window 1" in step.text for p in puzzles for step in explain(p, kind="windowed").steps
    )
    assert {c.unit for c in validate(SOLUTION, kind="windowed").clashes} == {"window 1", "window 2"}
    # A mirror image keeps diagonals, but it moves the windows.
    mirrored = "".join(puzzles[0][row : row + 9][::-1] for row in range(0, 81, 9))
    assert len(set(puzzle_ids(grids(puzzles[0], mirrored, layout=WINDOWED.layout)))) == 2
    assert len(set(puzzle_ids(grids(puzzles[0], mirrored, layout=DIAGONAL.layout)))) == 1


def test_the_same_clues_in_other_regions_are_another_puzzle():
    assert len(set(puzzle_ids(CROOKED.grids(Find(0, PUZZLE, regions) for regions in REGIONS)))) == 2


def test_each_puzzle_of_a_batch_keeps_its_own_layout(crooked):
    assert {puzzle.regions for puzzle in crooked} == set(REGIONS)
    assert all(is_solution(layout_of(p), p.puzzle, p.solution) for p in crooked)
    assert not all(is_solution(CLASSIC.layout, p.puzzle, p.solution) for p in crooked)
    batch = CROOKED.grids(crooked)
    sent = payloads.grids_from(json.loads(json.dumps(payloads.notes_of(batch))), batch.data)
    for engine in ENGINES:
        assert [found for _, found in outcomes(solve(sent, engine))] == [
            p.solution for p in crooked
        ]


def test_cages_come_back_from_a_row_and_from_a_payload(crooked):
    caged = replace(crooked[0], cages=CAGES)
    assert as_record(as_row(caged)) == caged
    (find,) = payloads.decode(payloads.encode([Find(0, caged.puzzle, caged.regions, CAGES)]))
    assert CROOKED.grids([Find(*find)]).own_layouts == (layout_of(caged),)


def test_an_export_keeps_the_regions_or_is_refused(press, crooked):
    press.generate({"easy": 1})
    press.export("all.jsonl")
    records = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    assert [r["regions"] for r in records if r["kind"] == "crooked"] == [p.regions for p in crooked]
    assert [list(r)[-1] for r in records if r["kind"] == "9x9"] == ["minutes"]
    for name in ("all.csv", "all.txt", "all.xlsx", "all.ipuz"):
        with pytest.raises(PressError, match="layout of a crooked puzzle"):
            press.export(name)


def test_a_book_draws_the_regions_and_its_proof_reads_them_back():
    sections = [{"kind": kind, "level": "easy", "count": 4} for kind in ("crooked", "windowed")]
    with Press() as press:
        (volume,) = press.book(out="book", sections=sections, hints=True, seed=1)
        assert [proof.faults for proof in press.proof("book")] == [()]
    manifest = Manifest.read(Path(volume.folder))
    first = manifest.puzzles[0]
    manifest.puzzles[0] = replace(first, regions=min(set(REGIONS) - {first.regions}))
    files = [Path(volume.folder, name).read_bytes() for name in ("interior.pdf", "cover.pdf")]
    assert "puzzle 1: its boxes or shading" in faults_of(manifest, *files)[0]
    written = json.loads(Path(volume.folder, "manifest.json").read_text())["puzzles"]
    assert ["regions" in entry for entry in written] == [True] * 4 + [False] * 4
