"""One piece of work, looked after as a user would: whatever stops it, it is resumed."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NoReturn, Self

import psycopg

from benchmarks.soak.site import Site
from benchmarks.soak.work import PRINTED, TITLE, Work, files_in
from benchmarks.timing import PROGRAM
from pipeline import Filter, Press
from tests.support.sql import sql

_PATIENCE_SECONDS = 90


class Command:
    def __init__(self, arguments: list[str], site: Site, log: Path) -> None:
        self.log, self.may_fail, self.has_progressed = log, False, False
        with (site.files.path / PRINTED).open("ab") as out, log.open("wb") as errors:
            environment = os.environ | site.environment
            self.process = subprocess.Popen(
                arguments, stdout=out, stderr=errors, env=environment, cwd=site.files.path
            )


class Trial:
    def __init__(self, site: Site, work: Work) -> None:
        self.site, self.work, self.here = site, work, site.files.path
        self.commands: list[Command] = []
        self._numbers, self._first_job = count(), 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for command in self.commands:
            command.process.kill()
            command.process.wait()

    @property
    def producer(self) -> Command:
        return self.commands[-1]

    @property
    def job(self) -> tuple[int, str] | None:
        """Gives the id and the state of the work's job, once it has one."""
        rows = self._ask(f"SELECT id, state FROM jobs WHERE id >= {self._first_job} ORDER BY id")
        return rows[0] if rows else None

    @property
    def is_unfinished(self) -> bool:
        return (self.job or (0, ""))[1] != "done"

    def start(self) -> None:
        self._code, self._expected = self.work.quiet
        self.site.clear()
        self._arguments = self.work.command(self.here, self.site.shared)
        self.go_on()

    def go_on(self) -> None:
        """Resumes the job or, if there is none, runs the command."""
        arguments = [PROGRAM, "jobs", "resume", str(job[0])] if (job := self.job) else None
        log = self.site.folder / f"command{next(self._numbers)}.log"
        self.commands.append(Command(arguments or self._arguments, self.site, log))

    def start_afresh(self) -> None:
        """Runs the command again, as a user would who has released a finished book."""
        self._first_job = self._ask("SELECT max(id) FROM jobs")[0][0] + 1
        self.go_on()

    def excuse(self) -> None:
        """Notes a fault after which the commands that are running may rightly exit."""
        for command in self.commands:
            command.may_fail |= command.process.poll() is None

    def excuse_if_starting(self) -> None:
        """A server that is down is waited for, except by a command that has only just started."""
        if self.site.route.on_workers:
            has_started = "goes to the workers" in self.producer.log.read_text()
        else:
            has_started = self.producer.has_progressed
        self.producer.may_fail |= not has_started

    def tend(self) -> bool:
        """Goes on if the producer has ended too soon, and tells whether the work is finished."""
        if dead := [
            w.process.returncode for w in self.site.workers if w.process.poll() is not None
        ]:
            self.fail(f"a worker exited with {dead[0]}")
        if (code := self.producer.process.poll()) is None:
            return False
        time.sleep(0.1)  # Its last commit may be on the way.
        if code == self._code and not (self.work.is_job(self.site.route) and self.is_unfinished):
            return True
        # Two commands that resume at once may take the job in either order.
        has_rival = "another producer" in self.producer.log.read_text()
        if code == 0 or not (self.producer.may_fail or has_rival):
            self.fail(f"the producer exited with {code}")
        self.go_on()
        return False

    def seconds_to_progress(self) -> float:
        start, before = time.monotonic(), self._progress()
        while not self.tend() and (done := self._progress()) <= before:
            before = done  # A job that drops its work counts less than before.
            if time.monotonic() - start > _PATIENCE_SECONDS:
                self.fail("no progress")
            time.sleep(0.15)
        self.producer.has_progressed = len(self.commands) == 1 or self._is_alone()
        return time.monotonic() - start

    def finish(self) -> None:
        while not self.tend():
            self.seconds_to_progress()
        for command in self.commands:
            command.process.wait(_PATIENCE_SECONDS)
        for log in [self.site.log, *(command.log for command in self.commands)]:
            if log.exists() and "Traceback" in _without_killed_children(log.read_text()):
                self.fail(f"a traceback in {log.name}")
        found = self.work.result(self.site.db, self.here, self.site.shared)
        if differing := {name for name, _ in set(found.items()) ^ set(self._expected.items())}:
            self.fail(f"not the quiet run's: {sorted(differing)}")
        self.require_all_printed_are_held()

    def manifests(self, *more: str) -> list[dict[str, Any]]:
        folders = (f"{self.site.shared or self.here}/out", f"{self.here}/out", *more)
        return [
            json.loads(data)
            for folder in dict.fromkeys(folders)
            for name, data in files_in(folder).items()
            if name.endswith("manifest.json")
        ]

    def require_all_printed_are_held(self, *more: str) -> None:
        """No puzzle may be in two sets of finished files, nor be free to go into another."""
        printed = [each["id"] for manifest in self.manifests(*more) for each in manifest["puzzles"]]
        if printed:
            with Press(self.site.db) as press:
                held = {puzzle.id for puzzle in press.query(Filter(book=TITLE))}
            if len(set(printed)) < len(printed) or not held.issuperset(printed):
                self.fail("finished files hold a puzzle that is free, or is printed twice")

    def fail(self, cause: str) -> NoReturn:
        logs = [self.site.log, *(command.log for command in self.commands)]
        words = (f"--- {log.name}\n{log.read_text()[-3000:]}" for log in logs if log.exists())
        rows = self._ask("SELECT id, state, done, error, checkpoint FROM jobs")
        rows += self._ask("SELECT job_id, number, stage, state, attempts, error FROM batches")
        raise SystemExit("\n".join([f"FAILED: {cause}", *map(str, rows), *words]))

    def _is_alone(self) -> bool:
        return all(command.process.poll() is not None for command in self.commands[:-1])

    def _progress(self) -> int:
        return int(self._ask("SELECT coalesce(sum(done), 0) FROM jobs")[0][0])

    def _ask(self, query: str) -> list[Any]:
        for _ in range(600):
            with suppress(psycopg.OperationalError, sqlite3.OperationalError):
                return list(sql(self.site.db, query))
            time.sleep(0.1)
        raise SystemExit("The database does not answer.")


def _without_killed_children(log: str) -> str:
    """Celery logs a traceback when a pool's process is killed, which is true and does no harm."""
    return "\n".join(line for line in log.splitlines() if "WorkerLostError" not in line)
