"""A puzzle that the rater cannot finish sorts last, has no par, and is explained to its end."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from fastapi import Request
from pydantic import TypeAdapter

from pipeline import Explanation, Press, explain, rate, solve
from pipeline.cli.main import make_app
from pipeline.engine.paths import KillerSummary, PathSummary
from pipeline.jobs.actions import verdicts
from pipeline.kinds import KINDS
from pipeline.kinds.criteria import Criteria
from pipeline.model.levels import Level
from pipeline.model.records import values_of
from pipeline.model.rows import as_record, as_row
from pipeline.publishing.feeds.manifest import DatedPuzzle
from pipeline.publishing.pages.hints import hints_for
from pipeline.publishing.phrases import LANGUAGES, Phrases, phrases_for
from pipeline.stages import rate as rate_stage
from pipeline.stages.check import check
from pipeline.stages.generate import generate
from pipeline.web.api import puzzles as routes
from pipeline.web.desk import Desk
from pipeline.web.pages import stock as pages
from tests.engine.test_rating import BEYOND as NO_STEP
from tests.support.books import records, text_of
from tests.support.puzzles import PUZZLE
from tests.support.sql import drop_bitmaps, sql

DIAGONAL = "8.....3.....6............49..9......72........15..........1.53...8.5.9.1...7....."
JIGSAW = (
    ".9.......2.......5.4....1..............3........6......87.....6........1.3..1...2"
    "111111222331331122333345222344445266445555566447566668777568888779988988777999999"
)
KILLER = (
    "SumoCueV1=30=5+1=29+3+3=15=13+7+0=10+10+3+3=25+6+6+6+0=30+19+3+14+14+14=19+6+0+0+19+19=24=17"
    "+32+25+25+0=20+31+19+31=27+32+25=32+37+37+31+31+31+41+41+44+44=32+37=25+56+56=26+41+41+44+54"
    "+54+54+56+59+59=20+69+44=6+72+54+59+59+59+69+69+44"
)


def stock(press):
    """Stores a finished puzzle and an unfinished one, and gives them in order of minutes."""
    Path("in.txt").write_text(f"{NO_STEP}\n{PUZZLE}\n")
    press.import_puzzles(["in.txt"], tag="own")
    return list(press.query(sort="minutes"))


@pytest.fixture
def own():
    with Press("own.db", threads=1) as press:
        stock(press)
        yield press


@pytest.mark.parametrize("summary", [PathSummary, KillerSummary])
def test_no_finished_path_reaches_the_minutes_of_an_unfinished_one(summary):
    effort = (1e30, 1e30) if summary is PathSummary else (1e30, 1e30, 1e30, 0, 1)
    longest = summary(99, False, None, (), effort)
    assert longest.minutes < summary(7.5, True, None, (), [0] * len(effort)).minutes == 999


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_rating_of_any_kind_that_stops_short_has_those_minutes(kind):
    proper = check(kind.grids(generate(Criteria(kind, Level.BEGINNER), 0, range(4))))[:1]
    (stopped,) = rate_stage.rate(kind, proper, ceiling=0.5)
    assert (stopped.lower_bound, stopped.minutes) == (True, 999)


@pytest.mark.parametrize(
    ("kind", "puzzle"),
    {"9x9": NO_STEP, "9x9-x": DIAGONAL, "jigsaw": JIGSAW, "killer": KILLER}.items(),
    ids=lambda value: value[:6],
)
def test_the_explanation_says_where_it_stops_and_has_the_solution(kind, puzzle):
    found = explain(puzzle, kind=kind)
    placed, empty = sum(bool(step.placement) for step in found.steps), found.stopped_at.count(".")
    assert not found.finished and found.solution == solve(puzzle, kind=kind).solution
    assert all(a in (".", b) for a, b in zip(found.stopped_at, found.solution, strict=True))
    assert empty == found.puzzle.count(".") - placed
    when = f"after step {len(found.steps)}" if found.steps else "before its first step"
    assert f"stops {when}, with {empty} cells" in found.note


def test_a_hint_keeps_the_solution_back_and_a_finished_puzzle_is_as_it_was():
    hint, finished = explain(NO_STEP, hint=True), explain(PUZZLE)
    assert "beyond the rater" in hint.note and (hint.stopped_at, hint.solution) == (None, None)
    assert (finished.note, finished.stopped_at, finished.solution) == (None, None, None)
    assert rate(PUZZLE).minutes == 10.5


def test_the_commands_mark_the_bound_and_end_with_the_solution(own, capsys, monkeypatch):
    monkeypatch.setattr("pipeline.cli.main.unwind_at_signals", lambda: None)  # They are pytest's.

    def printed(*arguments, form="table"):
        options = ["--db", "own.db", "--format", form]
        make_app(arguments[0])([*arguments, *options], standalone_mode=False)
        return capsys.readouterr().out

    solution = solve(NO_STEP).solution
    assert printed("explain", NO_STEP).endswith(f"The solution is: {solution}\n")
    assert json.loads(printed("explain", NO_STEP, form="jsonl"))["text"].endswith(solution)
    assert printed("rate", NO_STEP, form="line") == "9.5+\textreme\tnested-chains\t999.0\n"
    assert "9.5+    999.0+" in printed("query", "--minutes", "999")
    assert "999+ minutes" in printed("show", NO_STEP)
    assert printed("stats").split()[-2:] == ["9.5+", "999.0+"]


def test_an_old_store_is_corrected_when_it_is_opened(db):
    with Press(db, threads=1) as press:
        right = stock(press)
    sql(db, "UPDATE puzzles SET minutes = 3.0 WHERE lower_bound")
    sql(db, "UPDATE alembic_version SET version_num = '0005'")
    drop_bitmaps(db)
    with Press(db, threads=1) as press:
        assert list(press.query(sort="minutes")) == right
    assert [puzzle.minutes for puzzle in right] == [10.5, 999]
    assert sql(db, "SELECT DISTINCT rater_version FROM puzzles") == [(rate_stage.RATER_VERSION,)]


def test_what_an_earlier_release_rated_is_corrected_in_a_job_and_in_a_feed():
    with Press("old.db", threads=1) as press:
        _, beyond = stock(press)
    row = as_row(replace(beyond, minutes=3.0))
    (checked,) = verdicts.checked_from([[list(check(KINDS["9x9"].grids([beyond]))[0])[:-1], row]])
    assert as_record(checked[1]) == beyond
    day = DatedPuzzle(**values_of(beyond) | {"minutes": 3.0}, date="2027-01-01", number=1)
    assert day.minutes == 999


@pytest.mark.parametrize("minutes", [None, "999"])
def test_a_book_prints_it_last_and_gives_it_no_par(own, minutes):
    sections = [{"tag": "own", "count": 1 if minutes else 2, "minutes": minutes}]
    own.book(title="Hard", sections=sections, printer="home", hints=True, out="book")
    text = " ".join(" ".join(text_of("book/volume-01/interior.pdf")).split())
    assert [each["minutes"] for each in records("book")] == [10.5] * (not minutes) + [999]
    assert text.count("Par") == text.count("Par 10 min") == text.count("par time") == (not minutes)
    assert "999" not in text and "Key step: Nested chains." in text
    assert "par time" not in Path("book/volume-01/listing.txt").read_text()


def test_its_hint_is_worded_in_every_language_and_promises_nothing_easy(own):
    finished, beyond = own.query(sort="minutes")
    for words in (phrases_for(language, None, {}) for language in LANGUAGES):
        ((fullest, _),) = hints_for(words, beyond)
        assert words.with_lessons([])("technique-nested-chains") in fullest
    english = phrases_for("en", None, {})
    vague = [english("about-extreme")]
    assert hints_for(english, replace(finished, lower_bound=True))[1] == vague
    assert hints_for(Phrases(english.locale.parse("sv"), english.forms), beyond) == [vague]


def test_the_desk_gives_no_par_and_steps_on_to_the_solution(own, tmp_path):
    _, beyond = own.query(sort="minutes")
    scope = {"type": "http", "method": "GET", "path": "/puzzles", "headers": []}
    requests = [Request(scope | {"query_string": b"step=%d" % step}) for step in range(3)]
    with closing(Desk("own.db", "", 1, tmp_path)) as desk:
        start, stop, end = (
            pages.puzzle(request, desk, beyond.id).body.decode() for request in requests
        )
        assert b"999+ min" in pages.browse(requests[0], desk).body
        steps = TypeAdapter(Explanation).dump_python(routes.steps(desk, beyond.id))
    assert steps["solution"] == beyond.solution
    assert "999+ minutes" in start and "Par time" not in start and 'step=2" >Solution' in start
    assert "stops before its first step" in stop and 'class="found"' not in stop
    assert end.count('class="found"') == beyond.puzzle.count(".")
