import sys
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.output import chosen, exit_unless
from pipeline.cli.progress import conclude, watching
from pipeline.errors import PressError
from pipeline.press.files import Servers, rate_files


def rate(
    inputs: options.OptionalInputs = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Rate again the stored puzzles of an older rater.")
    ] = False,
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Give each puzzle's rating, level, hardest technique and minutes, in input order.

    Example: sudoku-press rate puzzles.txt --format csv
    """
    if stored == bool(inputs):
        raise PressError("Give either puzzles to rate or --stored.")
    if not inputs:
        with options.open_press(db, broker, threads) as press, watching() as watch:
            job = press.rerate(watch=watch)
        conclude(job)
        return
    servers = Servers(db, broker, threads)
    exit_unless(rate_files(inputs, kind, sys.stdout.buffer, chosen(form), servers))
