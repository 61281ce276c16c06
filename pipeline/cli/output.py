"""Results go to standard output; messages go to standard error."""

import logging
import sys
from collections.abc import Iterable
from itertools import islice

import typer

from pipeline.formats.tabular import Format, Record, View, printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def chosen(asked: Format | None) -> Format:
    return asked or (Format.TABLE if sys.stdout.isatty() else Format.LINE)


def print_records(view: View[Record], asked: Format | None, records: Iterable[Record]) -> None:
    form, rest = chosen(asked), iter(records)
    some = list(islice(rest, 1000))  # A request that fails then prints no header.
    sys.stdout.buffer.write(view.header(form))
    while some:
        sys.stdout.buffer.write(view.body(form, some))
        some = list(islice(rest, 1000))
    sys.stdout.flush()


def exit_unless(all_proper: bool) -> None:
    """The exit code is 1 if any record was not a sound puzzle."""
    if not all_proper:
        raise typer.Exit(1)


class StderrHandler(logging.Handler):
    """Passes on what the library logs."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())
