from contextlib import closing
from datetime import timedelta
from typing import Annotated

import typer

from pipeline.cli import options, rate, solve
from pipeline.cli.output import chosen, print_records, say
from pipeline.cli.progress import conclude, watching, yield_of
from pipeline.formats.tabular import Format, View
from pipeline.model.records import Job, field_names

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
_VIEW: View[Job] = View(field_names(Job), _TABLE)

# These print their answers, so the command line resumes them itself.
_PRINTING = {"solve": solve.follow, "rate": rate.follow}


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
    if chosen(form) in (Format.CSV, Format.JSONL):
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
        *(("error", error) for error in job.errors),
    ]
    for name, value in facts:
        if value is not None:
            print(f"{name:11} {value}")


def resume(
    job_id: JobId,
    detach: options.Detach = False,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Go on with a job that was interrupted or failed. Append a solve's or rate's output with >>.

    Example: sudoku-press jobs resume 7
    """
    from pipeline.api.site import Site
    from pipeline.api.spreading import reopen

    with options.open_press(db, broker, threads) as press:
        follow = _PRINTING.get(press.job(job_id).action)
        if detach or not follow:
            with watching() as watch:
                job = press.resume(job_id, detach=detach, watch=watch)
            return print(job.id) if detach else conclude(job, form)
    with closing(Site(db, broker, threads)) as site, site.runner() as runner:
        return follow(site, runner, reopen(site, runner, job_id))


def cancel(job_id: JobId, db: options.Db = None) -> None:
    """Stop a job for good. What it has stored is kept.

    Example: sudoku-press jobs cancel 7
    """
    with options.open_press(db) as press:
        say(f"Job {job_id} is {press.cancel(job_id).state}.")
