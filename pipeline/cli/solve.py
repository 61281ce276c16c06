import sys
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.output import chosen, exit_unless
from pipeline.press.files import ENGINES, Servers, solve_files


def solve(
    inputs: options.Inputs,
    engine: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(ENGINES)}.")
    ] = "native",
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Solve puzzles and prove them unique, in input order.

    Example: sudoku-press solve puzzles.txt > solutions.txt
    """
    servers = Servers(db, broker, threads)
    exit_unless(solve_files(inputs, kind, engine, sys.stdout.buffer, chosen(form), servers))
