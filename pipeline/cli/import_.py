from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.cli.progress import conclude, print_outcomes, watching


def import_(
    inputs: options.Inputs,
    tag: Annotated[str | None, text_option("--tag", "TEXT", "Kept with each new puzzle.")] = None,
    report: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Write a row for each puzzle, as CSV, .jsonl or .parquet."
        ),
    ] = None,
    published: Annotated[
        str | None,
        text_option("--published", "NAME", "Enter them in the ledger as already printed."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and store nothing.")] = False,
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    shared: options.Shared = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Check and rate outside puzzles, and store those that are proper and new.

    Example: sudoku-press import archive.csv --tag archive --report audit.csv
    """
    with options.open_press(db, broker, threads, shared) as press, watching() as watch:
        audit = press.import_puzzles(
            inputs,
            kind=kind,
            tag=tag,
            published=published,
            report=report,
            dry_run=dry_run,
            watch=watch,
        )
    if audit.job:
        conclude(audit.job, form)
    elif not print_outcomes(audit.outcomes, form):
        raise typer.Exit(1)
