import subprocess
from pathlib import Path

import pytest

from tests.support.puzzles import AMBIGUOUS, CLASHING, dug
from tests.support.servers import PROGRAM, wait_for


@pytest.fixture
def puzzles():
    lines = dug(3200)
    lines[7:7] = [AMBIGUOUS, "not a puzzle", CLASHING]
    Path("in.txt").write_text("\n".join([*lines, lines[0]]))
    return lines


def batch_count(cluster):
    with cluster.database.read() as connection:
        return connection.exec_driver_sql("SELECT count(*) FROM batches").scalar()


def test_workers_give_the_local_output_byte_for_byte(cluster, puzzles, run):
    cluster.start_worker("--concurrency", "2")
    for command in (["solve"], ["rate", "--format", "csv"], ["import", "--report", "report.csv"]):
        outputs = []
        for where in ([], ["--broker", "", "--db", "local.db"]):
            result = run(*command, "in.txt", *where, code=1)
            assert "in.txt:9: " in result.stderr
            outputs.append(
                [result.stdout, *(path.read_text() for path in Path().glob("report.csv"))]
            )
        assert outputs[0] == outputs[1]
    assert "duplicate\t1\n" in result.stdout
    assert (
        run("query", "--format=csv").stdout == run("query", "--format=csv", "--db=local.db").stdout
    )
    assert batch_count(cluster) == 0


@pytest.mark.parametrize("command", ["rate", "import"])
def test_a_killed_producer_resumes_at_the_very_byte(cluster, puzzles, run, command):
    Path("in.txt").write_text("\n".join(puzzles[10:] * 4))
    out = Path("out.csv")
    options = ["in.txt", "--report", out] if command == "import" else ["in.txt", "--format=csv"]
    quiet = run(command, *options, "--broker", "", "--db", "local.db")
    expected = out.read_text() if command == "import" else quiet.stdout

    cluster.start_worker()
    out.write_text("")
    stdout = out if command == "rate" else Path("summary.txt")
    with stdout.open("ab") as file:
        with subprocess.Popen([PROGRAM, command, *options], stdout=file) as process:
            wait_for(lambda: out.stat().st_size > 1000, "the first answers")
            process.kill()
        written = out.read_text()
        assert len(written) < len(expected)
        out.write_text(expected[: len(written) + 17])  # as if it died in mid-line
        subprocess.run([PROGRAM, "jobs", "resume", "1"], stdout=file, check=True)
    assert out.read_text() == expected


def test_resuming_on_another_input_is_refused(cluster, puzzles, run):
    with subprocess.Popen([PROGRAM, "rate", "in.txt"]) as process:
        wait_for(lambda: batch_count(cluster), "the first batch")
        process.kill()
    Path("in.txt").write_text("\n".join(puzzles[1:]))
    assert "not the one that job 1 began on" in run("jobs", "resume", 1, code=2).stderr
    run("jobs", "cancel", 1)
    assert batch_count(cluster) == 0
