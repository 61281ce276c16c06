"""Runs an input through a resumable job."""

from collections.abc import Sequence
from typing import Any

from pipeline.api.site import Site
from pipeline.formats.reading import read_chunks
from pipeline.formats.sources import require_readable, whereabouts
from pipeline.jobs import producer, steering
from pipeline.jobs.feeding import Deliver, Feeder
from pipeline.jobs.runners import Runner
from pipeline.kinds import kind_named
from pipeline.store import jobs
from pipeline.store.jobs import JobRow


def input_settings(inputs: Sequence[str], kind: str | None, batch: int) -> dict[str, Any]:
    """What a job must remember in order to read its input again, from any folder."""
    for name in inputs:
        require_readable(name)
    return {
        "inputs": [whereabouts(name) for name in inputs],
        "names": list(inputs),
        "kind": kind and kind_named(kind).name,
        "batch": batch,
    }


def begin(
    site: Site, runner: Runner, action: str, settings: dict[str, Any], output: dict[str, Any]
) -> JobRow:
    """`output` is the first of the marks that a `Deliver` returns."""
    with site.database().write() as connection:
        job_id = producer.start(connection, runner, action, settings, None)
        jobs.change(connection, job_id, bookmark={"output": output})
        return jobs.get(connection, job_id)


def reopen(site: Site, runner: Runner, job_id: int) -> JobRow:
    with site.database().write() as connection:
        job = steering.reopen(connection, job_id, on_workers=runner.threads is None)
    if job.state == jobs.JobState.RUNNING:
        runner.announce(job.id, job.action)
    return job


def spread(
    site: Site, runner: Runner, job: JobRow, deliver: Deliver, watch: producer.Watcher | None = None
) -> None:
    if job.state == jobs.JobState.RUNNING:
        settings = job.settings
        chunks = read_chunks(
            settings["inputs"], settings["kind"], settings["batch"], settings["names"]
        )
        Feeder(site.database(), runner, job.id, chunks).run(deliver, watch)
