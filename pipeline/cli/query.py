import sys
from typing import Annotated, Any

import typer

from pipeline.cli import options
from pipeline.cli.filtering import with_filter_options
from pipeline.cli.output import print_records, say
from pipeline.formats.tabular import View
from pipeline.model.filters import Filter
from pipeline.model.printed import PrintedPuzzle
from pipeline.model.records import Puzzle, field_types

_SCREENFUL = 20
_TABLE = {"id": 16, "kind": 5, "level": 10, "rating": 6, "minutes": 7, "clues": 5, "puzzle": 0}
VIEW: View[Puzzle] = View(field_types(Puzzle), _TABLE, lambda record: record.puzzle)
_PLACE = {"volume": 6, "number": 6, "page": 4, "date": 10}
_PRINTED: View[Puzzle] = View(
    field_types(PrintedPuzzle), _PLACE | _TABLE, lambda record: record.puzzle
)


@with_filter_options
def query(
    where: Filter,
    how: dict[str, Any],
    count: Annotated[bool, typer.Option("--count", help="Print only how many match.")] = False,
    db: options.Db = None,
    form: options.OutputFormat = None,
) -> None:
    """Print stored puzzles: all that match, or the first 20 on a terminal.

    Example: sudoku-press query --level hard --needs x-wing --unused --limit 5 --format jsonl
    """
    view = VIEW if where.book is None else _PRINTED
    with options.open_press(db) as press:
        if count:
            print(press.count(where, volume=how.get("volume"), edition=how.get("edition")))
        elif {"limit", "sample"} & set(how) or not sys.stdout.isatty():
            print_records(view, form, press.query(where, **how))
        else:
            found = list(press.query(where, limit=_SCREENFUL + 1, **how))
            print_records(view, form, found[:_SCREENFUL])
            if len(found) > _SCREENFUL:
                say(f"There are more: add --after {found[_SCREENFUL - 1].id}, or --limit N.")
