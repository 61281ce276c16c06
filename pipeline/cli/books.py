from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.cli.output import print_records, say
from pipeline.formats.tabular import View
from pipeline.model.records import Book, field_types

Title = Annotated[str, typer.Argument(metavar="TITLE", help="As `books list` shows it.")]
OneVolume = Annotated[int | None, text_option("--volume", "N", "Default: all of them.")]

_VIEW: View[Book] = View(field_types(Book), {"volume": 6, "puzzles": 7, "published": 9, "title": 0})


def list_(db: options.Db = None, form: options.OutputFormat = None) -> None:
    """List the volumes in the ledger.

    Example: sudoku-press books list
    """
    with options.open_press(db) as press:
        print_records(_VIEW, form, press.books())


def publish(title: Title, volume: OneVolume = None, db: options.Db = None) -> None:
    """Mark a book as published, so that its puzzles can never be released.

    Example: sudoku-press books publish "Sunday Sudoku" --volume 1
    """
    with options.open_press(db) as press:
        press.publish(title, volume=volume)
    say("Marked as published.")


def release(title: Title, volume: OneVolume = None, db: options.Db = None) -> None:
    """Drop an unpublished book from the ledger, and return its puzzles to the stock.

    Example: sudoku-press books release "Sunday Sudoku"
    """
    with options.open_press(db) as press:
        press.release(title, volume=volume)
    say("Released. Do not print the old files: their puzzles may go into other books.")
