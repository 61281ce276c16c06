"""Every action is paused, cancelled and resumed alike, and ends as if it had never stopped."""

import json
import subprocess
from io import BytesIO
from pathlib import Path

import pytest

from pipeline import Filter, JobStopped, NotFound, Press, PressError
from pipeline.formats.delivery import Delivery
from pipeline.jobs import lifecycle
from pipeline.jobs.actions import answer, import_, rerate, rounds, verdicts
from pipeline.jobs.producer import Producer
from pipeline.jobs.scheduling import advance
from pipeline.press.files import Request
from pipeline.press.service import Service
from pipeline.press.starting import start_answering
from tests.support.forks import Forked
from tests.support.gates import SqliteGate, half_done
from tests.support.puzzles import AMBIGUOUS, dug
from tests.support.servers import PROGRAM
from tests.support.sql import sql

ORDER = {"easy": 500, "hard": 75}  # With `shrink_batches`, this makes seven batches.
SECTIONS = [{"level": "easy", "count": 3}, {"level": "hard", "count": 3}]
SERIES = {"sections": SECTIONS, "volumes": 2, "seed": 4, "introduction": "One.\n\nTwo."}
STATES = {"pause": "paused", "cancel": "cancelled"}

stopping = pytest.mark.parametrize("verb", STATES)


class Stopper:
    """A callback that stops a job from another connection, once it has been called so often."""

    def __init__(self, db, verb, job=1, at=1):
        self.db, self.verb, self.job, self.left = db, verb, job, at

    def __call__(self, *_):
        self.left -= 1
        if self.left == 0:
            with Press(self.db) as other:
                assert getattr(other, self.verb)(self.job).state == STATES[self.verb]


def stop_after(monkeypatch, owner, name, stopper):
    honest = getattr(owner, name)

    def stopped(*arguments):
        result = honest(*arguments)
        stopper()
        return result

    monkeypatch.setattr(owner, name, stopped)


@pytest.fixture
def press(db):
    with Service(db, threads=1) as opened:
        yield opened


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(import_, "RATE_BATCH", 5)
    monkeypatch.setattr(answer.AnswerAction, "batch_size", lambda *_: 5)
    for action in (answer.Solve, answer.Rate):
        monkeypatch.delattr(action, "batch_size")
    puzzles = dug(30)
    Path("in.txt").write_text("\n".join([*puzzles[:7], AMBIGUOUS, puzzles[0], *puzzles[7:]]))


def shrink_batches(patch):
    quarters = {level: size // 4 for level, size in rounds._LARGEST_BATCH.items()}
    patch.setattr(rounds, "_LARGEST_BATCH", quarters)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    location = tmp_path_factory.mktemp("quiet") / "quiet.db"
    with pytest.MonkeyPatch.context() as patch, Press(location, broker="") as quiet:
        shrink_batches(patch)
        quiet.generate(ORDER, seed=1)
        assert sql(str(location), "SELECT batch_count FROM jobs") == [(7,)]
        return list(quiet.query())


@stopping
@pytest.mark.parametrize("stage", ["generate", "check", "rate"])
def test_generation_gives_the_puzzles_of_a_quiet_run(press, db, verb, stage, expected, monkeypatch):
    shrink_batches(monkeypatch)
    step, calls = {"check": ("prove", 3), "rate": ("rate_proved", 3)}.get(stage, (stage, 4))
    stop_after(monkeypatch, rounds, step, Stopper(db, verb, at=calls))
    stopped = press.generate(ORDER, seed=1)
    assert (stopped.state, stopped.done < stopped.total) == (STATES[verb], True)
    assert (sql(db, "SELECT count(*) FROM batches") == [(0,)]) == (verb == "cancel")
    assert press.resume(1).state == "done"
    assert list(press.query()) == expected


@stopping
def test_rerating_misses_no_puzzle(press, db, verb, monkeypatch):
    press.generate({"easy": 50}, seed=1)
    expected = list(press.query())
    sql(db, "UPDATE puzzles SET rater_version = 0, minutes = 1")
    monkeypatch.setattr(rerate, "_BATCH", 10)
    stop_after(monkeypatch, rerate, "rate", Stopper(db, verb, job=2, at=2))
    assert (press.rerate().state, press.job(2).done) == (STATES[verb], 10)
    assert (press.resume(2).state, press.job(2).done) == ("done", 50)
    assert list(press.query()) == expected


@stopping
@pytest.mark.parametrize("step", ["judge", "warn_of"], ids=["before storing", "after storing"])
def test_an_import_gives_the_report_of_a_quiet_run(
    press, db, verb, step, small_batches, monkeypatch
):
    with Press("quiet.db") as quiet:
        outcomes = quiet.import_puzzles(["in.txt"], report="quiet.csv", published="Old").outcomes
    stop_after(monkeypatch, verdicts if step == "judge" else import_, step, Stopper(db, verb, at=2))
    with pytest.raises(JobStopped, match=f"Job 1 was {STATES[verb]}"):
        press.import_puzzles(["in.txt"], report="report.csv", published="Old")
    assert press.count() == {"judge": 5, "warn_of": 8}[step]
    resumed = press.resume(1)
    assert (resumed.state, resumed.done, resumed.outcomes) == ("done", 32, outcomes)
    assert Path("report.csv").read_text() == Path("quiet.csv").read_text()
    assert [book.puzzles for book in press.books()] == [30]


def answer_as_job(press, action, out):
    """Only a broker makes a job of this, so the front door is passed by."""
    request = Request.of(action, "in.txt", out, "csv", None)
    job = start_answering(press._backend, request, detach=False)
    Producer(press._backend, job, output=request.stream).run()


@stopping
@pytest.mark.parametrize("action", ["solve", "rate"])
def test_answers_are_neither_lost_nor_doubled(press, db, verb, action, small_batches, monkeypatch):
    quiet = BytesIO()
    answer_as_job(press, action, quiet)
    stop_after(monkeypatch, Delivery, "write", Stopper(db, verb, job=2, at=3))
    with Path("out.csv").open("wb") as output, pytest.raises(JobStopped):
        answer_as_job(press, action, output)
    assert press.job(2).done == 10
    with pytest.raises(PressError, match="give an `output`"):
        press.resume(2)
    with Path("out.csv").open("ab") as output:
        assert press.resume(2, output=output).state == "done"
    assert Path("out.csv").read_bytes() == quiet.getvalue()
    assert not press.all_were_proper(2)


def test_a_job_that_was_cancelled_after_reading_all_its_input_is_not_taken_for_done(
    press, db, small_batches, monkeypatch
):
    stop_after(monkeypatch, verdicts, "judge", Stopper(db, "cancel", at=7))
    with pytest.raises(JobStopped):
        press.import_puzzles(["in.txt"])
    assert (press.job(1).done, press.job(1).total) == (30, 32)
    lifecycle.resume(press._backend, 1)
    with press._backend.store().jobs.changing(1) as job:
        advance(job, threads=1)  # A worker's heartbeat may do this at any moment.
    assert press.job(1).state == "running"
    assert (press.resume(1).state, press.count()) == ("done", 30)


@pytest.fixture(scope="module")
def quiet_book(tmp_path_factory):
    """Gives the folder of a series that was never stopped, and the number of jobs that it took."""
    folder = tmp_path_factory.mktemp("quiet")
    with Press(folder / "quiet.db", broker="", shared="", threads=1) as quiet:
        quiet.book(out=folder / "book", **SERIES)
        return folder / "book", len(quiet.jobs())


@stopping
@pytest.mark.parametrize("job", [1, 3], ids=["the book", "its order"])
def test_a_book_and_its_order_stop_and_go_on_together(
    press, db, verb, job, quiet_book, monkeypatch
):
    quiet, jobs = quiet_book

    def stop_the_second_order():
        """It is called from the order's own work, which is too short to be caught from outside."""
        if sql(db, "SELECT max(id) FROM jobs") == [(3,)]:
            stopper()

    stopper = Stopper(db, verb, job)
    stop_after(monkeypatch, rounds, "prove", stop_the_second_order)
    with pytest.raises(JobStopped, match=f"Job 1 was {STATES[verb]}"):
        press.book(out="book", **SERIES)
    assert [each.state for each in press.jobs()] == [STATES[verb], "done", STATES[verb]]
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert (press.resume(1).state, press.job(1).done) == ("done", 2)
    assert [each.state for each in press.jobs()] == ["done"] * jobs
    for volume in ("volume-01", "volume-02"):
        built, expected = (Path(out, volume, "manifest.json") for out in ("../book", quiet))
        assert (
            json.loads(built.read_text())["puzzles"] == json.loads(expected.read_text())["puzzles"]
        )


def test_a_book_stops_between_volumes(press, db):
    with pytest.raises(JobStopped):
        press.book(out="book", sections=SECTIONS, volumes=3, on_volume=Stopper(db, "pause"))
    assert (press.job(1).done, press.job(1).total) == (1, 3)
    assert press.resume(1).done == 3
    assert [proof.faults for proof in press.proof("book")] == [()] * 3


def test_a_failed_book_keeps_its_cause_and_can_be_resumed(press):
    with pytest.raises(PressError, match="lacks 1 unused") as refusal:
        press.book(out="book", sections=[{"tag": "mine", "count": 1}])
    assert (press.job(1).state, press.job(1).errors) == ("failed", (str(refusal.value),))
    assert press.resume(1).state == "failed"
    press.import_puzzles(dug(1), tag="mine")
    assert (press.resume(1).state, press.job(1).errors) == ("done", ())
    assert press.count(Filter(used=True)) == 1


def test_a_finished_job_is_left_alone_and_an_unknown_one_is_named(press):
    done = press.generate({"easy": 2})
    for verb in (press.pause, press.cancel, press.resume):
        assert verb(done.id) == done
        with pytest.raises(NotFound, match="no job 7"):
            verb(7)


def test_the_command_line_pauses_and_resumes_a_cancelled_job(run):
    db = "sudoku-press.db"
    gate = SqliteGate(db, stored=1)
    command = [PROGRAM, "generate", "--level=easy:1500", "--seed=1", "--threads=1"]
    with Forked(command, stderr=subprocess.PIPE) as process:
        gate.hold()
        assert run("jobs", "pause", 1).stderr == "Job 1 is paused.\n"
        assert "Job 1 was paused." in process.last_words(60)
    assert process.returncode == 1
    assert run("jobs", "cancel", 1).stderr == "Job 1 is cancelled.\n"
    half_done(db, "cancelled")
    gate.open()
    assert "stored 1,500 puzzles" in run("jobs", "resume", 1).stderr
