from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options


def book(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    title: Annotated[str, typer.Option(metavar="TEXT", help="The book's title.")] = "Sudoku",
    levels: options.Levels = None,
    count: options.Count = 12,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
) -> None:
    """Generate puzzles and write a book of them.

    Example: sudoku-press book --title "Sunday Sudoku" --level easy:24 --level hard:24 --out book
    """
    counts = options.level_counts(levels or ["easy", "medium", "hard"], count)
    with options.open_press(db, broker, threads) as press:
        print(press.book(title, {str(level): number for level, number in counts}, out))
