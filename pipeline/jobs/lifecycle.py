"""Every change of a job's state that a user can ask for, with the same rules for every action.

    start --> running --> done or short
               |   ^
               v   | resume
        paused, failed or cancelled

A paused or failed job keeps its batches. A cancelled one drops them, and makes them again if it is
resumed. Either way, what was stored stays, and a resumed job ends as if it had never stopped.
A job that another one ordered is its *child*. It stops when its parent does.
"""

import secrets
from dataclasses import asdict
from typing import Any

from pipeline.engine.kernel import ENGINE_VERSION
from pipeline.errors import Busy, PressError
from pipeline.jobs.actions import action_of
from pipeline.jobs.actions.action import Action, Settings
from pipeline.jobs.backend import Backend
from pipeline.jobs.scheduling import drop_batches
from pipeline.store import Store
from pipeline.store.job_transaction import JobRow, JobState, JobTransaction

# Desks may have so many unfinished jobs to look after.
MOST_SUPERVISED = 20

FINISHED = (JobState.DONE, JobState.SHORT)


def start(
    backend: Backend, action: Action[Settings, Any], settings: Settings, *, supervised: bool = False
) -> JobRow:
    """Adds a running job. A `Producer` then runs it or, if it is supervised, a desk does."""
    columns = _new_columns(backend, action, settings)
    store = backend.store(create=True)
    action.before_start(
        store, backend.storage() if "shared_root" in columns["settings"] else None, settings
    )
    with store.jobs.adding(**columns, supervised=supervised) as job:
        action.begin(job, settings)
        return _within_limit(job)


def start_child(
    backend: Backend, parent: JobTransaction, action: Action[Settings, Any], settings: Settings
) -> JobRow:
    columns = _new_columns(backend, action, settings)
    child = parent.add_child(**columns | {"owner": parent.lock().owner})
    action.begin(child, settings)
    return child.lock()


def pause(store: Store, job_id: int) -> None:
    """Stops a running job for now. Pausing a running job's child pauses them both."""
    with store.jobs.changing(_with_running_parent(store, job_id)) as job:
        _pause(job)


def pause_own(store: Store, job: JobRow) -> bool:
    """Pauses a job unless someone has resumed it since the row was read, and tells if it is so."""
    if store.jobs.get(job.id).owner != job.owner:
        return False
    with store.jobs.changing(_with_running_parent(store, job.id)) as top:
        if top.id != job.id or top.lock().owner == job.owner:
            _pause(top)
    return store.jobs.get(job.id).state == JobState.PAUSED


def cancel(backend: Backend, job_id: int) -> None:
    """Drops the work that is left. Cancelling a running job's child cancels them both."""
    store = backend.store()
    with store.jobs.changing(_with_running_parent(store, job_id)) as job:
        _cancel(job)
        row = job.lock()
    action_of(row).abandon(store, backend.storage_of(row), row.id)
    action_of(row).tidy(store, backend.storage_of(row), row.id)


def fail(store: Store, job: JobRow, cause: str) -> None:
    """Ends a running job with an error, unless someone has resumed it since the row was read."""
    with store.jobs.changing(job.id) as current:
        if (current.lock().state, current.lock().owner) == (JobState.RUNNING, job.owner):
            current.change(state=JobState.FAILED, error=cause)
            for child in current.children():
                _pause(child)
    action_of(job).abandon(store, None, job.id)


def resume(backend: Backend, job_id: int, *, supervised: bool = False) -> JobRow:
    """Sets an unfinished job running on this backend, and makes the caller its owner.

    Batches that had failed are tried again. A job that an older engine began goes on with this one.
    """
    store = backend.store()
    if (row := store.jobs.get(job_id)).state in FINISHED:
        return row
    running = _running_columns(backend, action_of(row))
    if shared := backend.storage_of(row):
        shared.require_reachable()
    with store.jobs.changing(job_id) as job:
        if job.lock().state not in FINISHED:
            _resume(job, running | {"supervised": supervised})
        return _within_limit(job)


def take_over(backend: Backend, job_id: int) -> JobRow | None:
    """Resumes a job for a desk's process, unless it was stopped while that process started."""
    store = backend.store()
    running = _running_columns(backend, action_of(store.jobs.get(job_id)))
    with store.jobs.changing(job_id) as job:
        if job.lock().state != JobState.RUNNING or not job.lock().supervised:
            return None
        _resume(job, running)
        return job.lock()


def resume_child(backend: Backend, parent: JobRow, child: JobTransaction) -> JobRow:
    if (row := child.lock()).state not in FINISHED:
        _resume(child, _running_columns(backend, action_of(row)) | {"owner": parent.owner})
    return child.lock()


def _pause(job: JobTransaction) -> None:
    if job.lock().state == JobState.RUNNING:
        job.change(state=JobState.PAUSED)
        job.batches.reset()
        for child in job.children():
            _pause(child)


def _cancel(job: JobTransaction) -> None:
    if job.lock().state not in FINISHED:
        job.change(state=JobState.CANCELLED)
        drop_batches(job)
        for child in job.children():
            _cancel(child)


def _resume(job: JobTransaction, columns: dict[str, Any]) -> None:
    if (version := job.lock().engine_version) > ENGINE_VERSION:
        raise PressError(
            f"Job {job.id} began on engine version {version} and this is version "
            f"{ENGINE_VERSION}. Install a newer Sudoku Press."
        )
    job.change(state=JobState.RUNNING, error=None, **columns)
    job.restart_clock()
    job.batches.reset()


def _new_columns(backend: Backend, action: Action[Any, Any], settings: Any) -> dict[str, Any]:
    return _running_columns(backend, action) | {"action": action.name, "settings": asdict(settings)}


def _running_columns(backend: Backend, action: Action[Any, Any]) -> dict[str, Any]:
    """The broker must answer now. Only a later outage is waited out."""
    if on_workers := bool(backend.broker and action.queues):
        backend.require_broker()
    return {
        "on_workers": on_workers,
        "engine_version": ENGINE_VERSION,
        "owner": secrets.token_hex(8),
    }


def _with_running_parent(store: Store, job_id: int) -> int:
    """Gives the id of the parent that is waiting for a job, or else that of the job itself."""
    job = store.jobs.get(job_id)
    if job.parent_id and job.state not in FINISHED:
        parent = store.jobs.get(job.parent_id)
        return parent.id if parent.state == JobState.RUNNING else job_id
    return job_id


def _within_limit(job: JobTransaction) -> JobRow:
    if job.lock().supervised and job.count_supervised() > MOST_SUPERVISED:
        raise Busy(f"{MOST_SUPERVISED} jobs are under way already. Wait for one, or cancel it.")
    return job.lock()
