from itertools import pairwise
from random import Random
from typing import get_args

import pytest

from pipeline import Filter, Press
from pipeline.web.responses import MEDIA_TYPES
from pipeline.web.schemas import Extension
from tests.support import killers
from tests.support.puzzles import A_JIGSAW, AMBIGUOUS, CLASHING, PUZZLE, RATED, disguise
from tests.web.conftest import MARKUP


def test_pages_follow_the_cursor_and_match_the_library(stocked):
    found, query = [], {"level": "hard", "limit": 7}
    while True:
        page = stocked.get("puzzles", **query)
        found += page["items"]
        if not page["next"]:
            break
        query["cursor"] = page["next"]
    with Press(stocked.folder / "stock.db") as press:
        expected = list(press.query(Filter(level="hard")))
    assert [(p["id"], p["solution"]) for p in found] == [(p.id, p.solution) for p in expected]
    assert stocked.get("puzzles", level="hard", limit=30)["next"] is None


def test_a_pasted_puzzle_is_checked_and_looked_up(stocked):
    checked = stocked.post("check", puzzle=disguise(PUZZLE, Random(1)))
    assert (checked["level"], checked["stored"]["record"]["puzzle"]) == ("easy", PUZZLE)
    assert stocked.get(f"puzzles/{checked['id']}")["number"] == 1
    assert len(stocked.get(f"puzzles/{checked['id']}/steps")["steps"]) == PUZZLE.count(".")
    assert stocked.post("check", puzzle=RATED[-1][0])["stored"] is None
    assert stocked.post("check", puzzle=AMBIGUOUS)["status"] == "multiple"
    assert stocked.post("check", puzzle=CLASHING)["clashes"][0]["digit"] == "8"


def test_a_pasted_jigsaw_keeps_its_regions_and_a_tall_grid_gets_a_note(stocked):
    checked = stocked.post("check", puzzle=A_JIGSAW)
    assert (checked["kind"], checked["level"], checked["regions"]) == (
        "jigsaw",
        "hard",
        A_JIGSAW[81:],
    )
    page = stocked.http.get("/check", params={"puzzle": A_JIGSAW, "step": 3}).text
    assert "Step 3 of" in page and A_JIGSAW[81:] in page.partition("<form")[0]
    assert (
        "6x6-tall" in stocked.post("check", puzzle=".1..2......53.1......5.11......6..4.")["note"]
    )
    assert "regions" not in stocked.post("check", puzzle=PUZZLE)


def test_a_pasted_killer_keeps_its_cages(stocked):
    checked = stocked.post("check", puzzle={"cages": killers.as_json()})
    assert (checked["kind"], checked["solution"]) == ("killer", killers.SOLVED)
    assert checked["cages"] == killers.as_json()
    assert checked == stocked.post("check", puzzle=killers.LISTED)
    page = stocked.http.get("/check", params={"puzzle": killers.LISTED, "step": 3}).text
    assert "Step 3 of" in page and "SumoCueV1" in page.partition("<form")[0]
    assert "cages" not in stocked.post("check", puzzle=PUZZLE)


def test_an_export_holds_what_matches(stocked):
    answer = stocked.http.get("/api/export", params={"level": "hard", "format": "txt"})
    assert answer.text.split() == [
        p["puzzle"] for p in stocked.get("puzzles", level="hard")["items"]
    ]
    assert "attachment" in answer.headers["content-disposition"]


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("puzzles?level=tough", 400, "Unknown level"),
        ("puzzles?levle=hard", 422, "levle: not a known field"),
        ("puzzles?limit=1001", 422, "limit"),
        ("puzzles?cursor=NOSUCH", 400, "No stored puzzle"),
        (f"puzzles?cursor={'x' * 99}", 400, "not one that this desk gave"),
        ("puzzles?number=1", 400, "name the book"),
        ("series?name=Nothing", 404, "has no 'Nothing'"),
        ("puzzles/NOSUCH", 404, "No stored puzzle"),
        ("jobs/99999999999999999999", 404, "no job"),
        ("export?format=png", 400, "holds 1 at most"),
        ("jobs/1/volumes/1/stock.db", 422, "name"),
        ("jobs/1/volumes/1/cover.pdf", 404, "no such file"),
    ],
)
def test_a_refusal_names_its_cause(stocked, address, status, cause):
    answer = stocked.http.get(f"/api/{address}")
    assert answer.status_code == status
    assert cause in answer.json()["error"]


def test_health_and_metrics(stocked):
    assert stocked.http.get("/healthz").json() == {"status": "ok"}
    lines = stocked.http.get("/metrics").text.splitlines()
    assert 'sudoku_press_puzzles{kind="9x9",level="hard",state="unused"} 30.0' in lines
    assert "sudoku_press_workers 0.0" in lines


def test_a_cursor_keeps_its_search_and_leads_both_ways(stocked):
    pages = [stocked.get("puzzles", level="hard", sort="-minutes", limit=8)]
    while pages[-1]["next"]:
        pages.append(stocked.get("puzzles", cursor=pages[-1]["next"]))
    whole = stocked.get("puzzles", level="hard", sort="-minutes")["items"]
    assert [puzzle for page in pages for puzzle in page["items"]] == whole
    assert [(page["skipped"], page["total"]) for page in pages] == [(n, 30) for n in (0, 8, 16, 24)]
    assert pages[0]["previous"] is None
    for earlier, later in pairwise(pages):
        assert stocked.get("puzzles", cursor=later["previous"], limit=8) == earlier
    other = stocked.http.get("/api/puzzles", params={"cursor": pages[0]["next"], "level": "easy"})
    assert "another level" in other.json()["error"]
    after_id = stocked.get("puzzles", level="hard", sort="-minutes", cursor=whole[27]["id"])
    assert after_id["items"] == whole[28:]


def test_a_printed_puzzle_is_found_by_its_number_its_id_or_a_bad_copy(stocked):
    (found,) = stocked.get("puzzles", book=MARKUP, number=1)["items"]
    assert (found["puzzle"], found["volume"], found["number"]) == (PUZZLE, 1, 1)
    spaced = " ".join(found["id"][at : at + 4] for at in range(0, 16, 4)).lower()
    assert stocked.get(f"puzzles/{spaced}")["id"] == found["id"]
    assert stocked.post("check", puzzle=f" {spaced}\n")["puzzle"] == PUZZLE
    first = next(at for at, clue in enumerate(PUZZLE) if clue != ".")
    (near,) = stocked.post("check", puzzle=f"{PUZZLE[:first]}.{PUZZLE[first + 1 :]}")["nearest"]
    assert (near["found"]["book"], near["differences"][0]["copied"]) == (MARKUP, ".")


def test_a_stored_diagonal_puzzle_is_recognised_unless_another_kind_is_given(stocked):
    (stored,) = stocked.get("puzzles", kind="9x9-x")["items"]
    checked = stocked.post("check", puzzle=stored["puzzle"])
    assert (checked["kind"], checked["stored"]["record"]["id"]) == ("9x9-x", stored["id"])
    as_classic = stocked.post("check", puzzle=stored["puzzle"], kind="9x9")
    assert (as_classic["status"], as_classic["stored"]) == ("multiple", None)
    assert as_classic["ambiguity"]["solutions"] > 1
    assert stocked.post("check/steps", puzzle=stored["puzzle"])["finished"]


@pytest.mark.parametrize("extension", get_args(Extension))
def test_an_export_has_the_type_that_is_declared(stocked, extension):
    query = {"level": "hard", "limit": 1, "format": extension}
    answer = stocked.http.get("/api/export", params=query).raise_for_status()
    declared = stocked.get("openapi.json")["paths"]["/api/export"]["get"]["responses"]["200"]
    assert answer.headers["content-type"].partition(";")[0] == MEDIA_TYPES[extension]
    assert MEDIA_TYPES[extension] in declared["content"]
