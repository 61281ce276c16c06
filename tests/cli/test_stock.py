import json
import signal
import subprocess
from pathlib import Path

import pytest

from pipeline import Press
from tests.support.gates import SqliteGate, half_done, in_hand
from tests.support.servers import PROGRAM


def test_generate_then_query_and_stats(run):
    run("generate", "--level", "Moderate:3", "--level", "easy", "--count", 4, "--seed", 1)
    assert len(run("query").stdout.split()) == 7
    lines = run("query", "--level", "medium", "--limit", 2, "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["level"] for line in lines] == ["medium", "medium"]
    assert "9x9,easy,4,0,4" in run("stats", "--format", "csv").stdout


def test_an_order_that_cannot_be_met_says_what_is_missing(run):
    refused = run("generate", "--level", "beginner", "--clues", "17-18", code=1)
    assert "Cannot make 10 beginner" in refused.stderr
    short = run("generate", "--level", "hard:9", "--clues", "17-18", "--budget", 2000, code=1)
    assert "Missing 9 of 9 hard" in short.stderr


@pytest.mark.parametrize(
    "options",
    [["--level", "tricky"], ["--level", "easy:-1"], ["--level", "easy", "--clues", "9-3"]],
)
def test_a_bad_order_leaves_nothing_behind(run, options):
    assert run("generate", *options, code=2).stderr.startswith("Error: ")
    assert not list(Path().iterdir())


def test_ctrl_c_pauses_a_job_which_resumes_to_the_puzzles_of_a_quiet_run(run):
    db = "sudoku-press.db"
    gate = SqliteGate(db, stored=1)
    command = [PROGRAM, "generate", "--level=easy:1000", "--level=hard:250", "--seed=5"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            gate.hold()
            before = half_done(db)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Job 1 is paused. Go on with `sudoku-press jobs resume 1`." in said
    assert half_done(db, "paused").done == before.done
    assert in_hand(db) == []

    gate.open()
    with Press(db) as press, Press("quiet.db") as quiet:
        assert press.count() == before.done
        run("jobs", "resume", 1)
        quiet.generate({"easy": 1000, "hard": 250}, seed=5)
        assert list(press.query()) == list(quiet.query())
        assert (press.job(1).state, press.job(1).done, press.count()) == ("done", 1250, 1250)
