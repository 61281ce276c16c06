"""Keeps a process running for each supervised job, a few at a time.

A desk supervises the jobs that are ordered or resumed there. Each runs in a process of its own, so
that none slows a page. SQL says which are unfinished, so a desk that restarts takes them up again.
"""

import logging
import os
import subprocess
import sys
import threading

from pipeline.errors import PressError
from pipeline.jobs import lifecycle
from pipeline.jobs.backend import Backend
from pipeline.settings import BROKER_VARIABLE, DB_VARIABLE, SHARED_VARIABLE
from pipeline.store.job_transaction import JobState

PROCESSES_AT_ONCE = 3
_CHECK_SECONDS = 0.5

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._by_job: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._stopping = threading.RLock(), threading.Event()
        self.waiting: list[int] = []  # These jobs have no process yet.

    def start(self) -> None:
        threading.Thread(target=self._keep_reconciling, daemon=True).start()

    def stop(self) -> None:
        """Ends every process. Their jobs stay unfinished in SQL, for the next supervisor."""
        with self._lock:
            self._stopping.set()
            for job_id in list(self._by_job):
                self.end(job_id)

    def end(self, job_id: int) -> None:
        """Kills a job's process, if it has one. That never loses finished work."""
        with self._lock:
            if process := self._by_job.pop(job_id, None):
                process.kill()
                process.communicate()

    def reconcile(self) -> None:
        """Starts and ends processes until they match the jobs that SQL says should be running."""
        with self._lock:
            if self._stopping.is_set():
                return
            store = self._backend.store()
            ended = {job_id for job_id, child in self._by_job.items() if child.poll() is not None}
            jobs = {job.id: job for job in store.jobs.find(state=JobState.RUNNING, supervised=True)}
            for job_id in ended & set(jobs):
                lifecycle.fail(store, jobs.pop(job_id), "Its process ended early. Resume it.")
            for job_id in set(self._by_job) - set(jobs):
                self.end(job_id)
            waiting = [job_id for job_id in jobs if job_id not in self._by_job]
            while waiting and len(self._by_job) < PROCESSES_AT_ONCE:
                self._spawn(waiting.pop(0))
            self.waiting = waiting

    def _keep_reconciling(self) -> None:
        while not self._stopping.is_set():
            try:
                self.reconcile()
            except (PressError, OSError) as error:
                log.warning("%s", error)
                self._stopping.wait(10 * _CHECK_SECONDS)
            self._stopping.wait(_CHECK_SECONDS)

    def _spawn(self, job_id: int) -> None:
        backend, module = self._backend, "pipeline.jobs.supervised"
        servers = {DB_VARIABLE: backend.location, BROKER_VARIABLE: backend.broker}
        self._by_job[job_id] = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(job_id), str(backend.threads)],
            stdin=subprocess.PIPE,
            env=os.environ | servers | {SHARED_VARIABLE: backend.shared},
            start_new_session=True,  # Ctrl-C is for the desk, and must not pause the job.
        )
