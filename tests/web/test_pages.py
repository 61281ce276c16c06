"""The pages that search, check and order puzzles, and that step through a solution."""

import csv
import re
from pathlib import Path

import pytest

import pipeline
from pipeline.kinds import CLASSIC
from pipeline.web.scenes import scene_at
from tests.support.puzzles import CLASHING, PUZZLE, RATED
from tests.web.conftest import MARKUP
from tests.web.test_book_form import JARGON

with (Path(__file__).parents[1] / "data" / "techniques.csv").open() as file:
    BY_TECHNIQUE = {row["technique"]: row["puzzle"] for row in csv.DictReader(file)}


def first_use_of(technique):
    steps = pipeline.explain(BY_TECHNIQUE[technique]).steps
    return steps, next(step for step in steps if step.technique == technique)


def test_a_search_is_counted_paged_both_ways_and_exported_as_the_form_shows_it(stocked):
    first = stocked.open("/puzzles", level="hard", fbclid="x")
    assert "30 puzzles match" in first.text and "1 to 24 of 30" in first.text
    second = first.follow("Next page →")
    assert "25 to 30 of 30" in second.text
    assert second.follow("← Previous page").links == first.links
    exported = second.send("/export", level="diabolical", format="txt")
    assert len(exported.text.split()) == 2
    assert "diabolical-puzzles.txt" in exported.headers["content-disposition"]
    assert "1 to 24 of 30" in first.submit(limit="5").text


@pytest.mark.parametrize(
    ("path", "changes", "field", "words"),
    [
        ("/puzzles", {"rating": "hard"}, "rating", "not a range"),
        ("/puzzles", {"level": "tough"}, "level", "Unknown level"),
        ("/puzzles", {"book": "Nothing"}, "book", "catalogue has no"),
        ("/puzzles", {"number": "3"}, "book", "Name the book"),
        ("/puzzles", {"volume": "3"}, "book", "need a book"),
        ("/puzzles", {"book": MARKUP, "number": "3"}, "number", "no puzzle with the number 3"),
        ("/puzzles", {"book": MARKUP, "date": "soon"}, "date", "not a date"),
        ("/export", {"kind": "16x16", "format": "opensudoku"}, "format", "only 9x9"),
        ("/export", {"format": "png"}, "limit", "holds 1 at most"),
        ("/export", {"limit": "all"}, "limit", "whole number"),
        ("/order", {}, "easy", "at least one level"),
        ("/order", {"hard": "-1"}, "hard", "at least 1"),
        ("/order", {"hard": "2,000,000"}, "hard", "1,000,000"),
        ("/order", {"hard": "5", "kind": "4x4"}, "hard", "offers only"),
        ("/order", {"hard": "5", "clues": "few"}, "clues", "not a range"),
        ("/upload", {"action": "rate"}, "file", "Choose a file"),
        ("/check", {"puzzle": "123"}, "puzzle", "Not a puzzle"),
        ("/check", {"puzzle": "ABCD EFGH JKMN PQRS"}, "puzzle", "No stored puzzle"),
        ("/feed", {"columns": "1", "column_width": "20"}, "columns", "needs at least"),
        ("/feed", {"day_kind": ["9x9"] * 6 + ["4x4"]}, "day-7-level", "offers only"),
        ("/feed", {"title": MARKUP}, "title", "is not a feed"),
    ],
)
def test_a_mistake_stands_beside_its_field(stocked, path, changes, field, words):
    refused = stocked.open(path.replace("export", "puzzles")).submit(path, **changes)
    assert (list(refused.mistakes), refused.focus) == ([field], field)
    assert words in refused.mistakes[field]
    assert not re.search(JARGON, refused.mistakes[field])
    for name, typed in changes.items():
        assert refused.values[name] == ([typed] if isinstance(typed, str) else typed)


@pytest.mark.parametrize("data", [b"%PDF-1.7 and so on", b"# Only words"])
def test_a_file_without_puzzles_is_refused_on_the_form(stocked, data):
    refused = stocked.open("/upload").submit(files={"upload_file": ("a.txt", data)}, action="rate")
    assert refused.mistakes["file"].startswith("a.txt: ")


def test_a_puzzle_is_found_by_its_place_and_offers_its_solution(stocked):
    page = stocked.open("/puzzles").submit(book=MARKUP, number="1")
    assert page.path.startswith("/puzzles/")
    pictures = [stocked.http.get(at) for at, words in page.links if words == "SVG"]
    assert len(pictures[0].text) < len(pictures[1].text)
    assert "solution.svg" in pictures[1].headers["content-disposition"]
    assert stocked.open(page.path, step="x", utm_source="mail").status == 200


def test_a_check_gives_its_verdict_first_and_names_the_puzzle_behind_a_bad_copy(stocked):
    blank = PUZZLE.index(".")
    page = stocked.open("/check", puzzle=f"{PUZZLE[:blank]}9{PUZZLE[blank + 1 :]}")
    assert page.html.index('class="card verdict') < page.html.index("<form")
    assert f"miscopy of {MARKUP}, volume 1, number 1" in page.text
    assert "is blank in print and 9 in the copy" in page.text
    assert page.html.count('<rect class="clash"') == 3  # The copy, the print and the key.
    several = stocked.open("/check").submit(puzzle=f"My puzzles\r\n\r\n{RATED[0][0]}\r\n{CLASHING}")
    assert "exactly one solution" in several.text
    assert "breaks the rules" in several.follow("Puzzle 2").text


@pytest.mark.parametrize("technique", ["cell-chains", "region-chains", "dynamic-chains"])
def test_a_proof_by_cases_shows_one_case_at_a_time(stocked, technique):
    steps, step = first_use_of(technique)
    page = stocked.open("/check", puzzle=BY_TECHNIQUE[technique], step=step.step)
    for case, chain in enumerate(step.chains, 1):
        assert f"Case {case} of {len(step.chains)}" in page.text
        assert all(link.text in page.text for link in chain)
        scene = scene_at(CLASSIC.layout, BY_TECHNIQUE[technique], steps, step.step, case)
        assert len(scene.supposed) == 1
        assert len(scene.arrows) == sum(len(link.causes) for link in chain)
        assert all(mark.digit in scene.candidates[mark.cell] for mark in scene.marks)
        page = page.follow("Next →")
    assert f"Step {step.step + 1} of" in page.text


def test_each_link_of_a_simple_chain_names_where_it_holds():
    _, step = first_use_of("forcing-chain")
    for cause, link in zip(step.chains[0], step.chains[0][1:], strict=False):
        assert link.text.endswith("(same cell)") == (link.mark.cell == cause.mark.cell)


@pytest.mark.parametrize("technique", ["aligned-pair", "aligned-triple"])
def test_the_words_for_aligned_exclusion_can_be_checked_against_the_grid(technique):
    steps, step = first_use_of(technique)
    scene = scene_at(CLASSIC.layout, BY_TECHNIQUE[technique], steps, step.step, 1)
    marks = {CLASSIC.layout.cell_name(cell): set(each) for cell, each in scene.candidates.items()}
    cases = step.text.split("\n  If ")[1:]
    assert [case.partition(",")[0] for case in cases] == [
        f"{m.cell} is {m.digit}" for m in step.removals
    ]
    for case, removal in zip(cases, step.removals, strict=True):
        ways = re.findall(r"with (.*), nothing is left for (\w+), which has only (.*)", case)
        assert ways
        for filled, cell, left in ways:
            chosen = {name: int(digit) for digit, name in re.findall(r"(\d) in (\w+)", filled)}
            assert all(digit in marks[name] for name, digit in chosen.items())
            assert marks[cell] == set(map(int, re.findall(r"\d", left)))
            assert marks[cell] <= {int(removal.digit), *chosen.values()}


def test_older_jobs_are_a_page_away(stocked):
    assert "Job 1:" in stocked.open("/jobs", before=2).text
    assert [job["id"] for job in stocked.get("jobs", before=3)["items"]] == [2, 1]
