from collections import Counter
from contextlib import closing

import pytest

from pipeline import Filter, Press, PressError, explain, rate_all
from pipeline.jobs.actions import rounds as generation
from pipeline.kinds import CLASSIC
from pipeline.kinds.kind import Find
from pipeline.model.rules import is_solution
from pipeline.store import Store
from pipeline.store.batches import Batches
from tests.support.puzzles import AMBIGUOUS

ORDER = {"beginner": 7, "easy": 1203, "medium": 30, "hard": 70}
ORDER |= {"expert": 9, "diabolical": 9, "extreme": 3}


def ids(location, order=ORDER, threads=2, **options):
    with Press(location, threads=threads) as press:
        press.generate(order, **options)
        return [puzzle.id for puzzle in press.query()]


def test_exactly_the_order_is_stored_and_rightly_labelled(press):
    job = press.generate(ORDER, seed=1)
    stored = list(press.query())
    assert job.state == "done"
    assert Counter(puzzle.level for puzzle in stored) == ORDER
    assert {row.level: row.total for row in press.stats() if row.total} == ORDER
    for puzzle, again in zip(stored, rate_all(p.puzzle for p in stored), strict=True):
        assert (puzzle.id, puzzle.rating, puzzle.minutes) == (again.id, again.rating, again.minutes)
        assert is_solution(CLASSIC.layout, puzzle.puzzle, puzzle.solution)


def test_a_seed_fixes_the_puzzles_whatever_the_threads_rounds_or_database(db, monkeypatch):
    expected = ids("one.db", threads=1, seed=5)
    monkeypatch.setattr(generation, "ROUND_SECONDS", 0.005)
    assert ids(db, threads=4, seed=5) == expected
    assert not set(ids("other.db", seed=6)) & set(expected)


TURNS = {
    "small grids": ({"easy": 7000}, {"kind": "6x6"}),
    "grids that run out": ({"easy": 2000, "beginner": 2000}, {"kind": "4x4", "budget": 300}),
    "nearly full grids": ({"beginner": 100}, {"kind": "6x6", "clues": "30-32", "budget": 200}),
    "a scarce order": ({"easy": 200}, {"clues": "25-26", "budget": 40}),
}


@pytest.mark.parametrize(
    ("name", "db"),
    list(zip(TURNS, ["postgres", "postgres", "sqlite", "sqlite"], strict=True)),
    indirect=["db"],
)
def test_batches_that_bear_on_one_another_give_the_same_on_any_threads(db, name, monkeypatch):
    def made(location, threads, watch=None):
        with Press(location, threads=threads) as press:
            job = press.generate(levels, seed=2, watch=watch, **options)
            job = press.resume(job.id)
            return job.state, job.quotas, list(press.query())

    def cancel_once(job):
        if job.state == "running" and job.done and not cancelled:
            with Press(db) as other:
                cancelled.append(other.cancel(job.id))

    (levels, options), cancelled = TURNS[name], []
    expected = made("one.db", 1)
    assert expected[2]
    monkeypatch.setattr(generation, "ROUND_SECONDS", 0.005)
    monkeypatch.setattr("pipeline.jobs.producer._REPORT_SECONDS", 0.02)
    assert made(db, 8, cancel_once) == expected


def test_parallel_batches_do_not_spend_one_anothers_budget():
    with Press(threads=8) as press:
        for _ in range(2):
            assert press.generate({"easy": 4000}, seed=3, budget=2000).done == 4000


def test_a_batch_that_is_set_aside_does_not_keep_the_next_waiting(monkeypatch):
    honest, streams = generation.generate, []

    def faulty(criteria, stream, draws):
        streams.append(stream)
        return honest(criteria, stream, draws) if stream != streams[0] else 1 / 0

    with monkeypatch.context() as patch, Press(threads=1) as press:
        patch.setattr(generation, "generate", faulty)
        assert press.generate({"easy": 1200}, kind="6x6").state == "failed"
    with Press() as press:
        assert press.resume(1).done == press.count() == 1200


def test_a_drawn_seed_is_recorded():
    with Press("a.db") as press:
        job = press.generate({"easy": 5})
        assert [p.id for p in press.query()] == ids("b.db", {"easy": 5}, seed=job.seed)


def test_the_same_seed_again_stores_new_puzzles(press):
    for _ in range(3):
        assert press.generate({"easy": 40}, seed=1).done == 40
    assert len(list(press.query())) == 120


def test_stored_puzzles_that_the_check_misses_do_not_change_what_is_made(db, tmp_path, monkeypatch):
    with Press("first.db") as press:
        press.generate({"easy": 60}, seed=1)
        (tmp_path / "some.txt").write_text("\n".join([p.puzzle for p in press.query()][::3]))

    def stock_after_import(location):
        with Press(location) as press:
            press.import_puzzles([tmp_path / "some.txt"])
        return ids(location, {"easy": 60}, seed=1)

    expected = stock_after_import("looked-up.db")
    monkeypatch.setattr(generation, "_SAMPLE", 0)
    assert stock_after_import(db) == expected
    assert len(expected) == 80


def test_clues_and_symmetry_are_kept_to(press):
    press.generate({"easy": 30}, clues="30-34", symmetry="rotate90")
    assert {(p.clues, p.symmetry) for p in press.query()} == {(32, "rotate90"), (33, "rotate90")}
    assert {p.clues for p in press.query(Filter(clues=(33, 40)))} == {33}


@pytest.mark.parametrize(
    ("level", "options", "reason"),
    [
        ("beginner", {"clues": "17-18"}, "at least 36 clues"),
        ("easy", {"needs": "X-Wing"}, "x-wing rates 3.2 or more"),
        ("hard", {"rating": "5-6"}, "outside that level"),
        ("easy", {"clues": "10-16"}, "fewer than 17"),
        ("easy", {"clues": "30-31", "symmetry": "rotate90"}, "rotate90 symmetry"),
    ],
)
def test_an_impossible_order_is_refused(level, options, reason):
    with pytest.raises(PressError, match=reason):
        Press().generate({level: 1}, **options)


def test_a_scarce_level_stops_at_its_budget_and_the_rest_is_kept(press):
    job = press.generate({"beginner": 20, "hard": 500}, clues="70-72", budget=3000, seed=1)
    assert job.state == "short"
    assert [(q.stored, q.gave_up) for q in job.quotas] == [(20, False), (0, True)]
    assert len(list(press.query())) == 20


def test_check_stops_what_a_faulty_digger_lets_through(monkeypatch):
    honest = generation.generate

    def faulty(criteria, stream, draws):
        finds = honest(criteria, stream, draws)
        return [Find(draws.start, AMBIGUOUS), finds[0], *finds]

    expected = ids("honest.db", {"easy": 20}, seed=1)
    monkeypatch.setattr(generation, "generate", faulty)
    assert ids("faulty.db", {"easy": 20}, seed=1) == expected


def test_a_stage_that_keeps_failing_ends_the_job_with_its_error(press, monkeypatch):
    monkeypatch.setattr(generation, "prove", lambda grids: 1 / 0)
    job = press.generate({"easy": 5})
    assert job.state == "failed"
    assert "set aside at check: ZeroDivisionError" in job.errors[0]


def test_rating_minutes_and_technique_are_kept_to(press):
    press.generate({"hard": 5}, rating="3.2-3.6", minutes="20-26", needs="x wing", seed=1)
    stored = list(press.query(Filter(needs="x-wing")))
    assert len(stored) == 5
    assert all(3.2 <= p.rating <= 3.6 and 20 <= p.minutes <= 26 for p in stored)
    assert all("x-wing" in {step.technique for step in explain(p.puzzle).steps} for p in stored)


def test_rerating_mends_only_what_an_older_rater_rated(press, db):
    press.generate({"easy": 2500}, seed=1)
    expected = list(press.query())
    aged = "UPDATE puzzles SET rater_version = 0, level = 'hard', minutes = 1 WHERE number > 100"
    with closing(Store.open(db, create=False).database) as database, database.write() as connection:
        connection.exec_driver_sql(aged)
    used = press.export("feed.txt", Filter(level="hard"), limit=30, publish="Feed")
    job = press.rerate()
    assert {row.level: row.used for row in press.stats() if row.used} == {"easy": used}
    assert (job.state, job.done, job.total) == ("done", 2400, 2400)
    assert list(press.query()) == expected
    assert press.rerate().done == 0


def test_a_job_that_an_older_engine_began_is_finished_by_this_one(press, db):
    def interrupt(job):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        press.generate({"hard": 400}, watch=interrupt)
    with closing(Store.open(db, create=False).database) as database, database.write() as connection:
        connection.exec_driver_sql("UPDATE jobs SET engine_version = 1")
    assert press.resume(1).state == "done"
    assert press.count(Filter(level="hard")) == 400


def test_a_local_round_writes_no_payload_unless_a_stage_fails(press, monkeypatch):
    handed, hand_on = [], Batches.hand_on
    faults, rate_proved = iter([0]), generation.rate_proved

    def failing_once(*arguments):
        return 1 / next(faults, 1) and rate_proved(*arguments)

    monkeypatch.setattr(Batches, "hand_on", lambda *a: (handed.append(a[2]), hand_on(*a)))
    assert (press.generate({"easy": 20}, seed=1).done, handed) == (20, [])
    monkeypatch.setattr(generation, "rate_proved", failing_once)
    assert (press.generate({"easy": 20}, seed=2).done, handed) == (20, ["rate"])
