"""Real workers on a shared folder and on S3, with the faults that storage brings."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from pipeline import Press
from tests.support.inputs import shapes
from tests.support.servers import PROGRAM, wait_for
from tests.support.sql import sql

LOCALLY = ["--broker", "", "--db", "local.db"]
DATA = shapes()["titled.txt"]


def job_when(check, what, number=1):
    with Press() as press:
        return wait_for(lambda: check(job := press.job(number)) and job, what)


def ended(number=1):
    return job_when(lambda job: job.state != "running", "the job's end", number)


def test_detached_jobs_need_no_producer_and_leave_no_data_in_sql(shared, cluster, run):
    path = shared.write("in.txt", DATA)
    local = run("solve", path, *LOCALLY, code=1)
    assert run("solve", path, "--out", shared / "out/", "--detach").stdout == "1\n"
    book = ["book", "--level=easy:2", "--volumes=2", "--seed=1", "--out"]
    assert run(*book, shared / "books", "--detach").stdout == "2\n"
    worker = cluster.start_worker("--concurrency", "2")
    assert [ended(1).state, ended(2).state] == ["done", "done"]
    assert shared.joined_parts("out").decode() == local.stdout
    assert shared.read("out/_PROBLEMS").decode() == local.stderr
    assert f"report      {shared / 'out/_PROBLEMS'}\n" in run("jobs", "show", 1).stdout
    assert len(json.loads(shared.read("books/volume-02/manifest.json"))["puzzles"]) == 2
    assert worker.stages(2) == {"book"}

    piped = run("solve", "-", stdin=DATA.decode(), code=1)
    assert piped.stdout == local.stdout
    assert piped.stderr.endswith(local.stderr.replace(path, "<stdin>"))
    assert not [name for name in shared.names() if name.startswith(".")]
    db = os.environ["SUDOKU_PRESS_DB"]
    rows = str(sql(db, "SELECT * FROM jobs") + sql(db, "SELECT * FROM batches"))
    assert local.stdout[:81] not in rows
    for secret in filter(None, map(os.environ.get, ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])):
        assert secret not in rows + worker.log.read_text()


def test_machines_may_mount_the_folder_at_different_paths(folder, cluster, run):
    """The producer's path is gone by the time that the workers start."""
    path = folder.write("in.txt", DATA)
    expected = run("rate", path, *LOCALLY, "--format=jsonl", code=1).stdout
    run("rate", path, "--out", folder / "out.jsonl", "--detach")
    Path("shared").rename("elsewhere")
    assert "Cannot reach the shared storage" in run("worker", code=2).stderr

    Path("empty").mkdir()
    lost = cluster.start_worker("--shared", "empty")
    waiting = job_when(lambda job: job.errors, "the worker's complaint")
    assert "Cannot reach the job's folder" in waiting.errors[0]
    assert "Cannot reach the job's folder" in lost.log.read_text()
    lost.stop()
    cluster.start_worker("--shared", "elsewhere")
    assert (ended().state, ended().errors) == ("done", ())
    assert Path("elsewhere/out.jsonl").read_text() == expected
    assert not list(Path("empty").iterdir())


def test_a_worker_that_is_killed_in_mid_write_leaves_no_trace(folder, cluster, run, monkeypatch):
    monkeypatch.setenv("SUDOKU_PRESS_BATCH_BYTES", "200000")
    path = folder.write("in.txt", shapes()["lines.txt"] * 24)
    run("rate", path, "--out", folder / "out/", "--detach")
    doomed = cluster.start_worker()

    def frozen_in_mid_write():
        doomed.signal_all(signal.SIGSTOP)
        if not (found := list(Path("shared").rglob("*.partial"))):
            doomed.signal_all(signal.SIGCONT)
        return found

    (partial,) = wait_for(frozen_in_mid_write, "a half-written result")
    doomed.stop()
    assert partial.exists()
    cluster.start_worker()
    expected = run("rate", path, *LOCALLY, code=1).stdout
    assert ended().state == "done"
    assert folder.joined_parts("out").decode() == expected
    assert not list(Path("shared").rglob(".*"))


def test_the_storage_may_be_down_for_a_while(bucket, s3, cluster, run):
    path = bucket.write("in.txt", DATA)
    expected = run("solve", path, *LOCALLY, code=1).stdout
    worker = cluster.start_worker()
    worker.signal_all(signal.SIGSTOP)  # The job cannot end before the fault.
    errors = Path("errors.txt")
    with errors.open("w") as file:
        producer = subprocess.Popen([PROGRAM, "solve", path], stdout=subprocess.PIPE, stderr=file)
    try:
        wait_for(lambda: sql(os.environ["SUDOKU_PRESS_DB"], "SELECT 1 FROM batches"), "a batch")
        s3.crash()
        try:
            worker.signal_all(signal.SIGCONT)
            assert "Cannot reach the storage" in run("solve", path, code=2).stderr
            wait_for(lambda: "Cannot reach the storage" in errors.read_text(), "the complaint")
            assert "Cannot reach the storage" in worker.log.read_text()
        finally:
            s3.start()
        assert producer.communicate(timeout=90)[0].decode() == expected
        assert producer.returncode == 1
    finally:
        producer.kill()
    assert bucket.names() == ["in.txt"]


def test_a_full_disk_is_named(folder, cluster, run, monkeypatch):
    """A limit on the size of the worker's files fails its writes as a full disk does."""
    path = folder.write("in.txt", shapes()["lines.txt"] * 60)
    limited = ("bash", "-c", f'ulimit -f 200; exec {PROGRAM} worker "$@"', "bash")
    worker = cluster.start_worker(command=limited)
    monkeypatch.setenv("SUDOKU_PRESS_BATCH_BYTES", "400000")
    assert "File too large" in run("solve", path, "--out", folder / "out/", code=2).stderr
    assert "_SUCCESS" not in folder.names("out")
    worker.stop()
    run("jobs", "resume", 1, "--broker=", code=1)
    assert folder.joined_parts("out").decode() == run("solve", path, *LOCALLY, code=1).stdout


@pytest.mark.parametrize(
    "arguments", [["solve", "shared/in.txt"], ["rate", "in.txt", "--out", "shared/out/"]]
)
def test_a_job_that_needs_its_producer_cannot_be_detached(folder, cluster, run, arguments):
    for name in ("in.txt", "shared/in.txt"):
        Path(name).write_bytes(DATA)
    assert "in shared storage can be detached" in run(*arguments, "--detach", code=2).stderr
    assert (folder.names(), run("jobs", "list").stdout) == (["in.txt"], "")
