"""Builds a series as a job, which can be watched, cancelled and resumed from elsewhere.

It has no batches. The ledger and the volumes' own files already make a build safe to run again.
"""

import secrets
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from pipeline.api import books
from pipeline.api.site import Site
from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import PressError
from pipeline.jobs import steering
from pipeline.jobs.patience import kept_up
from pipeline.jobs.producer import paused_on_interrupt
from pipeline.model.records import Job, Volume
from pipeline.publishing.spec import BookSpec, load_spec
from pipeline.store import jobs
from pipeline.store.jobs import JobRow, JobState


class _Stopped(Exception):
    """The job was paused or cancelled."""


def begin(connection: Connection, spec: BookSpec, shelf: Path, replace: bool) -> int:
    """The series gets a folder of its own on the shelf."""
    settings = {
        "spec": spec.model_dump(mode="json", exclude_defaults=True),
        "out": str(shelf.absolute() / secrets.token_hex(8)),
        "replace": replace,
    }
    return jobs.create(
        connection,
        "book",
        settings,
        total=spec.volumes,
        on_workers=False,
        engine_version=ENGINE_VERSION,
    )


def volumes_of(job: JobRow) -> list[Volume]:
    """Those that are finished."""
    return [Volume(**volume) for volume in job.bookmark.get("volumes", [])]


def run(site: Site, job: JobRow) -> None:
    """Takes a job that was reopened to its end. A refusal is kept as the job's error."""
    database, job_id = site.database(), job.id
    if job.state != JobState.RUNNING:
        return

    def note(marks: dict[str, Any], **values: object) -> None:
        with database.write() as connection:
            now = jobs.get(connection, job_id, lock=True)
            if now.state != JobState.RUNNING:
                raise _Stopped
            jobs.record_progress(connection, job_id)
            jobs.change(connection, job_id, bookmark=now.bookmark | marks, **values)

    def fail(cause: str) -> None:
        with database.write() as connection:
            steering.fail(connection, job_id, cause)

    def watch(stocking: Job) -> None:
        note({"child": stocking.id})

    # Or a long volume would look like a stalled job.
    alive = kept_up(database, jobs.STALE_SECONDS / 3, partial(jobs.record_progress, job_id=job_id))
    with suppress(_Stopped), paused_on_interrupt(database, job_id), alive:
        try:
            spec, out = load_spec(None, job.settings["spec"]), Path(job.settings["out"])
            made = []
            for volume in books.build(site, spec, out, job.settings["replace"], watch):
                made.append(asdict(volume))
                note({"volumes": made}, done=len(made))
            note({}, state=JobState.DONE)
        except PressError as error:
            fail(str(error))
        except OSError as error:
            fail(f"The files cannot be written: {error.strerror}.")
