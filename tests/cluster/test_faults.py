"""Each test breaks something in mid-job, and expects just what a quiet local run stores."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from pipeline import Press, PressError
from pipeline.jobs.broker import make_app, publish
from pipeline.store.batches import Message
from tests.support.servers import PROGRAM, wait_for

ORDER = {"easy": 6000, "hard": 1500}
ARGUMENTS = ["generate", "--level=easy:6000", "--level=hard:1500", "--seed=9"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    with Press(tmp_path_factory.mktemp("quiet") / "quiet.db", broker="") as press:
        press.generate(ORDER, seed=9)
        return list(press.query())


def job():
    with suppress(PressError), Press() as press:
        return next(iter(press.jobs()), None)


def under_way():
    def look():
        found = job()
        return found and found.done > 0 and found

    assert wait_for(look, "the first batch").state == "running"


def assert_exact(expected):
    wait_for(lambda: job().state == "done", "the job to end")
    with Press() as press:
        assert list(press.query()) == expected
    assert job().done == len(expected)


@pytest.fixture
def producer():
    started = []

    def start():
        started.append(subprocess.Popen([PROGRAM, *ARGUMENTS], stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_workers_killed_and_frozen(cluster, run, expected):
    first, second = cluster.start_worker(wait=False), cluster.start_worker()
    assert run(*ARGUMENTS, "--detach").stdout == "1\n"
    under_way()
    os.kill(first.children()[0], signal.SIGKILL)
    second.signal_all(signal.SIGSTOP)
    time.sleep(4)  # past its lease
    second.signal_all(signal.SIGCONT)
    first.stop()
    assert_exact(expected)


def test_redis_frozen_past_every_timeout(cluster, broker, run, expected):
    cluster.start_worker()
    run(*ARGUMENTS, "--detach")
    under_way()
    broker.process.send_signal(signal.SIGSTOP)
    time.sleep(8)
    broker.process.send_signal(signal.SIGCONT)
    assert_exact(expected)


def test_redis_flushed_and_killed(cluster, broker, producer, expected):
    worker, process = cluster.start_worker(), producer()
    under_way()
    broker.client.flushall()
    broker.stop()
    wait_for(lambda: "Cannot reach the broker" in process.stderr.readline(), "a word on Redis")
    broker.start()
    assert process.wait(60) == 0
    assert worker.process.poll() is None
    assert_exact(expected)


def test_postgres_crashed(cluster, postgres, producer, expected):
    worker, process = cluster.start_worker(), producer()
    under_way()
    postgres.crash()
    try:
        wait_for(lambda: "Cannot use the database" in process.stderr.readline(), "a word on it")
        wait_for(lambda: "Waiting for it" in worker.log.read_text(), "the worker's word on it")
    finally:
        postgres.start()
    assert process.wait(60) == 0
    assert_exact(expected)


def test_every_message_delivered_again_and_again(cluster, broker, run, expected):
    cluster.start_worker("--concurrency", "2")
    run(*ARGUMENTS, "--detach")
    app = make_app(broker.url)

    def repeat_until_done():
        with cluster.database.read() as connection:
            rows = connection.exec_driver_sql("SELECT stage, job_id, number FROM batches").all()
        publish(app, [Message(*row) for row in rows])
        time.sleep(0.2)
        return job().state == "done"

    wait_for(repeat_until_done, "the job to end")
    assert_exact(expected)


def test_producer_killed_then_resumed_without_the_cluster(cluster, producer, run, expected):
    worker, process = cluster.start_worker(), producer()
    under_way()
    process.kill()
    worker.stop()
    run("jobs", "resume", 1, "--broker", "")
    assert_exact(expected)


def test_local_run_killed_then_resumed(producer, run, expected):
    process = producer()
    under_way()
    process.kill()
    process.wait()
    run("jobs", "resume", 1)
    assert_exact(expected)


def test_sigterm_finishes_the_batch_in_hand(cluster, run):
    worker = cluster.start_worker()
    run("generate", "--level", "hard:1000000", "--detach")
    under_way()
    worker.process.terminate()
    assert worker.process.wait(30) == 0
    with cluster.database.read() as connection:
        states = connection.exec_driver_sql("SELECT state FROM batches").scalars().all()
    assert states
    assert "running" not in states
    entries = [json.loads(line) for line in worker.log.read_text().splitlines() if line[:1] == "{"]
    assert {"generate", "check", "rate"} == {e["stage"] for e in entries if e.get("job") == 1}
