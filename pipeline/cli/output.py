"""Results go to standard output; messages go to standard error."""

import logging
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice

import typer

from pipeline.errors import PressError
from pipeline.formats.outputs import Output, write_output
from pipeline.formats.tabular import Format, Record, View, parquet_writing, printable
from pipeline.model.records import all_sound


def say(message: str) -> None:
    """A message that cannot be shown is no reason to stop the work."""
    with suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def chosen(asked: Format | None) -> Format:
    """Settles the format of standard output."""
    if asked is Format.PARQUET:
        if sys.stdout.isatty():
            raise PressError("Parquet is not for a terminal: add `> FILE.parquet`.")
        parquet_writing()
    return asked or (Format.TABLE if sys.stdout.isatty() else Format.LINE)


def print_records(view: View[Record], asked: Format | None, records: Iterable[Record]) -> None:
    form, rest = chosen(asked), iter(records)
    bodies = (view.body(form, some) for some in iter(lambda: list(islice(rest, 1000)), []))
    write_output(Output(None, form), sys.stdout.buffer, view, bodies)


def exit_unless_proper(outcomes: Mapping[str, int]) -> None:
    """The exit code is 1 if any record was not a sound puzzle."""
    if not all_sound(outcomes):
        raise typer.Exit(1)


class StderrHandler(logging.Handler):
    """Passes on what the library logs."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())
