import sys

ORDER = ["--level", "easy:700", "--level", "hard:40", "--seed", 3]


def test_a_worker_for_each_queue_stores_what_a_local_run_does(cluster, run):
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
