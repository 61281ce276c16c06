from collections.abc import Iterator
from types import SimpleNamespace
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.cli.output import chosen, print_records, say
from pipeline.formats.tabular import Format, View, as_cell, printable
from pipeline.model.editions import Edition
from pipeline.model.records import Book, field_types

Title = Annotated[str, typer.Argument(metavar="TITLE", help="As `books list` shows it.")]
OneVolume = Annotated[int | None, text_option("--volume", "N", "Default: all of them.")]

_VIEW: View[Book] = View(field_types(Book), {"volume": 6, "puzzles": 7, "published": 9, "title": 0})
_LINES: View[Book] = View({}, {}, lambda book: _as_line(book))
_TABLE: View[SimpleNamespace] = View({}, {"volume": 6, "puzzles": 7, "published": 9, "title": 0})


def list_(db: options.Db = None, form: options.OutputFormat = None) -> None:
    """List the volumes and feeds in the ledger, with their editions.

    Example: sudoku-press books list
    """
    with options.open_press(db) as press:
        books = press.books()
    if chosen(form) is Format.TABLE:
        print_records(_TABLE, form, (row for book in books for row in _rows(book)))
    elif chosen(form) is Format.LINE:
        print_records(_LINES, form, books)
    else:
        print_records(_VIEW, form, books)


def publish(title: Title, volume: OneVolume = None, db: options.Db = None) -> None:
    """Mark a book as published, so that its puzzles and its files are kept.

    Example: sudoku-press books publish "Sunday Sudoku" --volume 1
    """
    with options.open_press(db) as press:
        press.publish(title, volume=volume)
    say("Marked as published.")


def release(
    title: Title,
    volume: OneVolume = None,
    start: Annotated[
        str | None, text_option("--from", "DATE", "Only the days of a feed from this one on.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also what was published by mistake.")
    ] = False,
    db: options.Db = None,
) -> None:
    """Drop an unpublished book from the ledger, and return its puzzles to the stock.

    Example: sudoku-press books release "Sunday Sudoku"
    """
    with options.open_press(db) as press:
        press.release(title, volume=volume, start=start, force=force, on_release=_announce)
    say("Released. Do not print the old files: their puzzles may go into other books.")


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="As `books list` shows it.")],
    new: Annotated[
        str, typer.Argument(metavar="NEW", help="A name that the ledger does not have.")
    ],
    db: options.Db = None,
) -> None:
    """Give a series or a feed another name. It keeps its puzzles and its editions.

    Example: sudoku-press books rename "Sundy Sudoku" "Sunday Sudoku"
    """
    with options.open_press(db) as press:
        press.rename(old, new)
    say(f"Renamed. To build it again, give {new!r} as its title or its --series.")


def _announce(books: list[Book]) -> None:
    for book in books:
        state = "published" if book.published else "unpublished"
        which = f"{book.title}, volume {book.volume}{_dates(book)}"
        say(f"Freeing the {book.puzzles:,} puzzles of {which} ({state}).")
        for edition in book.editions:
            say(f"  {_described(edition)}")


def _rows(book: Book) -> Iterator[SimpleNamespace]:
    """A feed has one row, and a volume has one more for each edition."""
    title = printable(book.title + _dates(book))
    yield SimpleNamespace(
        volume=book.volume, puzzles=book.puzzles, published=book.published, title=title
    )
    for edition in (
        edition
        for edition in book.editions
        if edition.language and (edition.pages or not book.first_date)
    ):
        about = f"  {printable(_described(edition))}"
        yield SimpleNamespace(volume=None, puzzles=None, published=edition.published, title=about)


def _as_line(book: Book) -> str:
    values = book.volume, book.puzzles, book.published, book.title
    return "\t".join([*map(as_cell, values), *(printable(_described(e)) for e in book.editions)])


def _dates(book: Book) -> str:
    return f", {book.first_date} to {book.last_date}" if book.first_date else ""


def _described(edition: Edition) -> str:
    pages = f", {edition.pages} pages" if edition.pages else ""
    return f"{edition}{pages}" + (f", in {edition.folder}" if edition.folder else "")
