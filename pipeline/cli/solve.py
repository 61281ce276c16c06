from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.answering import Servers, answer
from pipeline.press.files import ENGINES


def solve(
    inputs: options.Inputs,
    engine: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(ENGINES)}.")
    ] = "native",
    out: options.Out = None,
    detach: options.Detach = False,
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    shared: options.Shared = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Solve puzzles and prove them unique, in input order.

    Example: sudoku-press solve puzzles.txt > solutions.txt
    """
    answer("solve", inputs, out, form, kind, engine, detach, Servers(db, broker, threads, shared))
