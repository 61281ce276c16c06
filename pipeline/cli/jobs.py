import sys
from datetime import timedelta
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.output import chosen, print_records, say
from pipeline.cli.progress import conclude, watching, yield_of
from pipeline.formats.tabular import View, printable
from pipeline.model.records import Job, field_types

JobId = Annotated[int, typer.Argument(metavar="ID", help="As `jobs list` shows it.")]

_TABLE = {
    "id": 5,
    "action": 8,
    "state": 9,
    "done": 10,
    "total": 10,
    "rate": 9,
    "seconds_left": 12,
    "workers": 0,
}
_VIEW: View[Job] = View(field_types(Job), _TABLE)


def list_(
    limit: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="The latest so many.")
    ] = 50,
    db: options.Db = None,
    form: options.OutputFormat = None,
) -> None:
    """List jobs, newest first. The rate is in puzzles a second.

    Example: sudoku-press jobs list
    """
    with options.open_press(db) as press:
        print_records(_VIEW, form, press.jobs(limit=limit))


def show(job_id: JobId, db: options.Db = None, form: options.OutputFormat = None) -> None:
    """Show a job's progress, rate, yield, time left, live workers and errors.

    Example: sudoku-press jobs show 7
    """
    with options.open_press(db) as press:
        job = press.job(job_id)
    if chosen(form).is_for_programs:
        print_records(_VIEW, form, [job])
        return
    left = None if job.seconds_left is None else timedelta(seconds=job.seconds_left)
    facts = [
        ("job", f"{job.id} ({job.action})"),
        ("state", job.state),
        ("done", f"{job.done:,}" + ("" if job.total is None else f" of {job.total:,}")),
        ("rate", f"{job.rate:,} a second"),
        ("time left", left),
        ("workers", job.workers),
        ("seed", job.seed),
        *((q.level, f"{q.stored:,} of {q.wanted:,}, yield {yield_of(q)}") for q in job.quotas),
        *job.outcomes.items(),
        ("report", job.report),
        *(("error", error) for error in job.errors),
    ]
    for name, value in facts:
        if value is not None:
            print(printable(f"{name:11} {value}"))


def resume(
    job_id: JobId,
    detach: options.Detach = False,
    db: options.Db = None,
    broker: options.Broker = None,
    shared: options.Shared = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Go on with a job that is paused, stalled, failed or cancelled.

    A solve or rate job with no --out prints the rest of its answers: append them with >>.

    Example: sudoku-press jobs resume 7
    """
    with options.open_press(db, broker, threads, shared) as press:
        if not detach and press.job(job_id).action in ("solve", "rate"):
            press.resume(job_id, output=sys.stdout.buffer)
            raise typer.Exit(0 if press.all_were_proper(job_id) else 1)
        with watching() as watch:
            job = press.resume(job_id, detach=detach, watch=watch)
    if detach:
        print(job.id)
    else:
        conclude(job, form)


def pause(job_id: JobId, db: options.Db = None) -> None:
    """Stop a running job for now, wherever it runs. `jobs resume` goes on with it.

    Example: sudoku-press jobs pause 7
    """
    with options.open_press(db) as press:
        say(f"Job {job_id} is {press.pause(job_id).state}.")


def cancel(job_id: JobId, db: options.Db = None, shared: options.Shared = None) -> None:
    """Stop a job and drop its unfinished work. What it has stored is kept.

    Example: sudoku-press jobs cancel 7
    """
    with options.open_press(db, shared=shared) as press:
        say(f"Job {job_id} is {press.cancel(job_id).state}.")
