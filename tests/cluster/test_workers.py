import sys

import pytest

from tests.support.puzzles import made
from tests.support.servers import free_port, wait_for

ORDER = ["--level", "easy:700", "--level", "hard:40", "--seed", 3]


def test_a_worker_for_each_queue_stores_what_a_local_run_does(cluster, broker, run):
    cluster.start_worker("--queues", "generate", wait=False)
    cluster.start_worker("--queues", "check", wait=False)
    cluster.start_worker(
        "-Q", "rate", command=[sys.executable, "-m", "celery", "-A", "workers", "worker"]
    )
    run("generate", *ORDER)
    run("generate", *ORDER, "--broker", "", "--db", "local.db")
    on_cluster = run("query", "--format", "csv").stdout
    assert len(on_cluster.splitlines()) == 741
    assert on_cluster == run("query", "--format", "csv", "--db", "local.db").stdout
    # A worker could hang on a subscription, however it was started.
    assert broker.client.client_list("pubsub") == []


def test_a_small_job_does_not_wait_for_a_huge_one(cluster, run):
    cluster.start_worker()
    run("generate", "--level", "hard:100000000", "--detach")
    run("generate", "--level", "easy:5")
    shown = run("jobs", "show", 1).stdout
    assert all(word in shown for word in ("running", "yield 1 in", "time left", "workers     1"))
    run("jobs", "cancel", 1)
    assert [line.split()[2] for line in run("jobs", "list").stdout.splitlines()] == [
        "done",
        "cancelled",
    ]


def test_with_no_worker_the_job_says_so_and_waits(cluster, broker, run):
    assert (
        "No worker is listening on generate, check, rate"
        in run("generate", *ORDER, "--detach").stderr
    )
    assert broker.client.llen("generate") == 0
    cluster.start_worker(wait=False)
    wait_for(lambda: "done" in run("jobs", "list").stdout, "the workers to finish alone")


@pytest.mark.parametrize("command", [["generate", "--level", "easy"], ["worker"]])
def test_an_unreachable_server_is_named_without_its_password(command, broker, run):
    nowhere = f"127.0.0.1:{free_port()}"
    for servers in (
        ["--broker", f"redis://:s3cret@{nowhere}"],
        ["--broker", broker.url, "--db", f"postgresql://press:s3cret@{nowhere}/press"],
    ):
        result = run(*command, *servers, code=2)
        assert nowhere in result.stderr
        assert "s3cret" not in result.stderr + result.stdout


def test_a_worker_refuses_another_engine_or_schema(cluster, run):
    run("generate", *ORDER, "--detach")
    with cluster.store.database.write() as connection:
        connection.exec_driver_sql("UPDATE jobs SET engine_version = 99")
    worker = cluster.start_worker()
    wait_for(lambda: "needs engine version 99" in worker.log.read_text(), "a refusal")
    assert run("query").stdout == ""
    with cluster.store.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    wait_for(lambda: "has schema 9999" in worker.log.read_text(), "another refusal")
    assert "has schema 9999" in run("worker", code=2).stderr


def test_other_kinds_and_their_books_are_made_on_workers(cluster, run):
    cluster.start_worker()
    order = ["--kind=jigsaw", "--level=hard:5", "--seed=1", "--out=book"]
    for place in ([], ["--broker=", "--db=local.db"]):
        run("book", *order, *place)
        run("generate", "--kind=samurai", "--level=medium:3", "--seed=1", *place)
    assert run("query").stdout == run("query", "--db=local.db").stdout != ""
    mixed = "".join(f"{made(kind, 'easy')[0]}\n" for kind in ("16x16", "jigsaw", "6x6", "samurai"))
    rate = "rate", "-", "--format=jsonl"
    assert run(*rate, stdin=mixed).stdout == run(*rate, "--broker=", stdin=mixed).stdout
    assert run("import", "-", stdin=mixed).stdout.split() == ["new", "4"]
