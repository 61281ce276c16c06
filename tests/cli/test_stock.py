import json
import signal
import subprocess
from pathlib import Path

import pytest

from pipeline import Press, PressError
from tests.support.servers import PROGRAM, wait_for


def stored():
    try:
        with Press() as press:
            return sum(row.total for row in press.stats())
    except PressError:
        return 0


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


def test_ctrl_c_keeps_finished_batches():
    with subprocess.Popen([PROGRAM, "generate", "--level", "easy:90000000"]) as process:
        before = wait_for(stored, "the first batch")
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert stored() >= before
