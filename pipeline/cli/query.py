import sys
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.cli.output import print_records, say
from pipeline.filters import Filter
from pipeline.formats.tabular import View, fields_of
from pipeline.records import Puzzle

_SCREENFUL = 20
_TABLE = {"id": 16, "level": 10, "rating": 6, "minutes": 7, "clues": 5, "puzzle": 0}
VIEW: View[Puzzle] = View(fields_of(Puzzle), _TABLE, lambda record: record.puzzle)


def query(
    ids: Annotated[list[str] | None, text_option("--id", "ID", "May be repeated.")] = None,
    levels: Annotated[list[str] | None, text_option("--level", "NAME", "May be repeated.")] = None,
    kind: options.Kind = None,
    rating: options.Ratings = None,
    minutes: options.Minutes = None,
    needs: options.Needs = None,
    clues: options.Clues = None,
    symmetry: Annotated[str | None, text_option("--symmetry", "NAME", "As generated.")] = None,
    job: Annotated[int | None, text_option("--job", "ID", "The job that stored them.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"Default: all, or {_SCREENFUL} on a terminal."),
    ] = None,
    db: options.Db = None,
    form: options.OutputFormat = None,
) -> None:
    """Print stored puzzles.

    Example: sudoku-press query --level hard --clues 22-26 --limit 5 --format jsonl
    """
    where = Filter(
        id=ids or (),
        level=levels or (),
        kind=kind,
        rating=rating,
        minutes=minutes,
        clues=clues,
        symmetry=symmetry,
        needs=needs or (),
        job=job,
    )
    with options.open_press(db) as press:
        if limit is not None or not sys.stdout.isatty():
            print_records(VIEW, form, press.query(where, limit=limit))
            return
        found = list(press.query(where, limit=_SCREENFUL + 1))
    print_records(VIEW, form, found[:_SCREENFUL])
    if len(found) > _SCREENFUL:
        say(f"These are the first {_SCREENFUL}. Use --limit or a pipe for more.")
