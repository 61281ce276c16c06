"""Shows a job's progress on standard error, and says how it ended."""

import logging
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING

import typer

from pipeline.cli.output import print_records, say
from pipeline.formats.tabular import Format, View
from pipeline.model.records import Job, Quota, all_sound, field_types

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUOTAS: View[Quota] = View(field_types(Quota), {"level": 10, "wanted": 9, "stored": 9, "tried": 0})
_OUTCOMES: View[SimpleNamespace] = View({"outcome": str, "count": int}, {"outcome": 14, "count": 0})

_LOG_SECONDS = 10
_SCARCE = 50  # The yield is worth a word if a puzzle takes more than so many grids.


def yield_of(quota: Quota) -> str:
    if not quota.tried:
        return "not begun"
    if not quota.stored:
        return f"none in {quota.tried:,} grids"
    return f"1 in {quota.tried / quota.stored:,.1f} grids"


@contextmanager
def watching() -> Iterator[Callable[[Job], None]]:
    """Shows a bar for each level on a terminal, and elsewhere a line now and then."""
    with _bars() if sys.stderr.isatty() else _lines() as watch:
        yield watch


def _display() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        progress.TextColumn("{task.fields[note]}"),
        console=Console(stderr=True),
        redirect_stdout=False,
    )


@contextmanager
def _bars() -> Iterator[Callable[[Job], None]]:
    display = _display()
    bars: dict[tuple[int, str], TaskID] = {}

    def watch(job: Job) -> None:
        parts: list[tuple[str, int, int | None, str]]
        parts = [(str(q.level), q.stored, q.wanted, yield_of(q)) for q in job.quotas]
        for name, done, total, note in parts or [(job.action, job.done, job.total, "")]:
            if (job.id, name) not in bars:
                display.start()
                bars[job.id, name] = display.add_task(name, total=total, completed=done, note=note)
            display.update(bars[job.id, name], completed=done, total=total, note=note)

    try:
        yield watch
    finally:
        if bars:
            display.stop()


@contextmanager
def _lines() -> Iterator[Callable[[Job], None]]:
    last = time.monotonic()

    def watch(job: Job) -> None:
        nonlocal last
        if time.monotonic() - last >= _LOG_SECONDS:
            last = time.monotonic()
            yields = "".join(f"; {quota.level} {yield_of(quota)}" for quota in job.quotas)
            say(f"Job {job.id}: {job.done:,}{f' of {job.total:,}' if job.total else ''}{yields}.")

    yield watch


class UpgradeHandler(logging.Handler):
    """Shows how far a large database has been brought up to date, as `watching` shows a job."""

    _bar: "Progress | None" = None
    _last = -math.inf

    def emit(self, record: logging.LogRecord) -> None:
        done, total = vars(record)["done"], vars(record)["total"]
        if not sys.stderr.isatty():
            if done == total or time.monotonic() - self._last >= _LOG_SECONDS:
                self._last = time.monotonic()
                say(record.getMessage())
            return
        if self._bar is None:
            self._bar = _display()
            self._bar.add_task("Bringing the database up to date", total=total, note="")
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total)
        if done == total:
            self.close()

    def close(self) -> None:
        """Ends the bar, which gives the terminal its cursor back."""
        if self._bar:
            self._bar.stop()
        self._bar = None


def print_outcomes(outcomes: dict[str, int], form: Format | None) -> bool:
    """Prints how an import's records turned out, and returns True if every puzzle was sound."""
    if outcomes:
        rows = (SimpleNamespace(outcome=name, count=count) for name, count in outcomes.items())
        print_records(_OUTCOMES, form, rows)
    return all_sound(outcomes)


def conclude(job: Job, form: Format | None = None) -> None:
    """Prints what came of a job and says what is missing. Exits with 1 unless all is well."""
    from pipeline.press.service import shortfall

    if job.quotas:
        print_records(_QUOTAS, form, job.quotas)
    is_sound = print_outcomes(job.outcomes, form)
    did = f"{'stored' if job.quotas else 'went through'} {job.done:,} puzzle{'s' * (job.done != 1)}"
    unit = "day" if job.action == "feed" else "volume"
    did = f"built {job.done:,} {unit}{'s' * (job.done != 1)}" if job.title else did
    seed = "" if job.seed is None else f" (seed {job.seed})"
    say(f"Job {job.id} {did} in {job.seconds:.1f} s{seed}.")
    for quota in job.quotas:
        if quota.stored and not quota.gave_up and quota.tried > _SCARCE * quota.stored:
            say(f"Yield of {quota.level}: {yield_of(quota)}.")
        if quota.gave_up and quota.stored < quota.wanted:
            say(shortfall(job, quota))
    for error in job.errors:
        say(f"Job {job.id}: {error}")
    if job.state in ("paused", "cancelled"):
        say(f"Job {job.id} was {job.state}.")
    if job.state != "done" or not is_sound:
        raise typer.Exit(1)
