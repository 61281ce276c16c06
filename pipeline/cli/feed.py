from typing import Annotated

from pipeline.cli import options, specs
from pipeline.cli.options import text_option
from pipeline.cli.output import print_records, say
from pipeline.cli.progress import watching
from pipeline.errors import PressError
from pipeline.formats.tabular import View
from pipeline.model.printed import Feed
from pipeline.model.records import field_types

_TABLE = {"days": 4, "first_date": 10, "last_date": 10, "folder": 0}
_VIEW: View[Feed] = View(field_types(Feed), _TABLE, lambda made: made.folder)


def feed(
    spec: specs.SpecFile = None,
    out: Annotated[str | None, text_option("--out", "DIR", "Gets the files of every day.")] = None,
    title: specs.Title = None,
    series: specs.Series = None,
    start: specs.Start = None,
    end: specs.End = None,
    week: specs.Week = None,
    kind: options.Kind = None,
    author: Annotated[str | None, text_option("--author", "TEXT", "In the credit line.")] = None,
    credit: Annotated[str | None, text_option("--credit", "TEXT", "The whole credit line.")] = None,
    columns: Annotated[
        int | None, text_option("--columns", "N", "The width of the puzzle. Default: 2.")
    ] = None,
    column_width: Annotated[
        float | None, text_option("--column-width", "MM", "Default: 46.")
    ] = None,
    column_gap: Annotated[float | None, text_option("--column-gap", "MM", "Default: 4.")] = None,
    language: specs.Language = None,
    font: specs.Font = None,
    bold_font: specs.BoldFont = None,
    numbers: options.Numbers = False,
    seed: options.Seed = None,
    overwrite: specs.Overwrite = False,
    init: specs.Init = False,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Make a newspaper's puzzle, solution and panel for each date, as PDF, SVG and PNG.

    Example: sudoku-press feed --title "Daily Sudoku" --from 2027-01-01 --to 2027-12-31
    --week easy,easy,medium,medium,hard,hard,expert --out daily
    """
    if init:
        specs.write_template(spec, "feed")
        return
    if out is None:
        raise PressError("Name a folder to write with --out.")
    settings = specs.with_kind(week, kind) | specs.given(
        title=title,
        series=series,
        start=start,
        end=end,
        author=author,
        credit=credit,
        columns=columns,
        column_width=column_width,
        column_gap=column_gap,
        language=language,
        font=font,
        bold_font=bold_font,
        numbers=numbers or None,
        seed=seed,
    )
    with options.open_press(db, broker, threads) as press, watching() as watch:
        made = press.feed(spec, out=out, overwrite=overwrite, watch=watch, **settings)
    days = f"{made.days:,} day{'s' * (made.days != 1)}"
    say(f"{made.folder}: {days} from {made.first_date} to {made.last_date}. Proof passed.")
    print_records(_VIEW, form, [made])
