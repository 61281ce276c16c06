"""The options that `book` and `feed` share, each of which sets a key of the spec."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline.cli.options import text_option
from pipeline.cli.output import say
from pipeline.errors import PressError

SpecFile = Annotated[Path | None, typer.Argument(metavar="[SPEC.toml]", help="Flags override it.")]
Title = Annotated[str | None, text_option("--title", "TEXT", "As it is printed.")]
Series = Annotated[
    str | None, text_option("--series", "NAME", "Its name in the ledger. Default: the title.")
]
Language = Annotated[
    str | None, text_option("--language", "CODE", "en (the default), de, fr, es, it, pt, nl or ja.")
]
Font = Annotated[Path | None, text_option("--font", "FILE", "For all text. Japanese needs one.")]
BoldFont = Annotated[Path | None, text_option("--bold-font", "FILE", "For the headings.")]
Start = Annotated[str | None, text_option("--from", "DATE", "The first day, such as 2027-01-01.")]
End = Annotated[str | None, text_option("--to", "DATE", "The last day.")]
Week = Annotated[
    str | None, text_option("--week", "L1,...,L7", "A level a day from Monday, or none.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Write over the files of something that is published.")
]
Init = Annotated[bool, typer.Option("--init", help="Write a commented spec, and stop.")]


def given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def with_kind(week: str | None, kind: str | None) -> dict[str, Any]:
    """Gives the key for `--week`, with the kind for each day that has a puzzle."""
    if kind and not week:
        raise PressError("--kind goes with --week; in a spec, set it for each day.")
    if not (week and kind):
        return given(week=week)
    days = [day.strip().lower() for day in week.split(",")]
    return {
        "week": [day if day in ("", "-", "none") else {"level": day, "kind": kind} for day in days]
    }


def write_template(spec: Path | None, command: str) -> None:
    from pipeline.press.books import spec_template

    with (spec or Path(f"{command}.toml")).open("xb") as file:
        file.write(spec_template(of_feed=command == "feed"))
    run = f"sudoku-press {command} {file.name} --out my-{command}"
    say(f"Wrote {file.name}. Edit it, then run: {run}")
