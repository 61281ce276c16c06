from typing import Annotated, Any

import typer

from pipeline.cli import options
from pipeline.cli.filtering import with_filter_options
from pipeline.cli.options import text_option
from pipeline.cli.output import say
from pipeline.model.filters import Filter

_FORMATS = (
    ".txt, .sdm, .csv, .jsonl, .parquet, .xlsx, .opensudoku, .fpuzzles; "
    "or .ipuz, .pdf, .svg, .png for a file a puzzle."
)


@with_filter_options
def export(
    where: Filter,
    how: dict[str, Any],
    file: Annotated[str, typer.Argument(metavar="FILE", help=_FORMATS)],
    publish: Annotated[
        str | None,
        text_option("--publish", "NAME", "Take only unused puzzles, and mark them used."),
    ] = None,
    solved: Annotated[bool, typer.Option("--solved", help="Pictures show the solution.")] = False,
    numbers: options.Numbers = False,
    db: options.Db = None,
) -> None:
    """Write stored puzzles in the format of the file's extension.

    Example: sudoku-press export week.csv --level medium --limit 7 --publish "Daily Post"
    """
    with options.open_press(db) as press:
        written = press.export(file, where, publish=publish, solved=solved, numbers=numbers, **how)
    say(f"Puzzles exported: {written:,}.")
    if publish and written < (wanted := how.get("limit") or how.get("sample") or 1):
        say(f"That is {wanted - written:,} short: no more unused puzzles match.")
        raise typer.Exit(1)
