from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.answering import Servers, answer
from pipeline.cli.progress import conclude, watching
from pipeline.errors import PressError


def rate(
    inputs: options.OptionalInputs = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Rate again the stored puzzles of an older rater.")
    ] = False,
    out: options.Out = None,
    detach: options.Detach = False,
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    shared: options.Shared = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Give each puzzle's rating, level, hardest technique and minutes, in input order.

    Example: sudoku-press rate puzzles.txt --format csv
    """
    if stored == bool(inputs):
        raise PressError("Give either puzzles to rate or --stored.")
    if not inputs:
        if out or detach:
            raise PressError("--out and --detach go with puzzles to rate, and not with --stored.")
        with options.open_press(db, broker, threads) as press, watching() as watch:
            job = press.rerate(watch=watch)
        conclude(job)
        return
    answer("rate", inputs, out, form, kind, "native", detach, Servers(db, broker, threads, shared))
