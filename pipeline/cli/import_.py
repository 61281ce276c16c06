from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.cli.progress import conclude, watching


def import_(
    inputs: options.Inputs,
    tag: Annotated[str | None, text_option("--tag", "TEXT", "Kept with each new puzzle.")] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a row for each puzzle, as CSV or .jsonl."),
    ] = None,
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Check and rate outside puzzles, and store those that are proper and new.

    Example: sudoku-press import archive.csv --tag archive --report audit.csv
    """
    with options.open_press(db, broker, threads) as press, watching() as watch:
        job = press.import_puzzles(inputs, kind=kind, tag=tag, report=report, watch=watch)
    conclude(job, form)
