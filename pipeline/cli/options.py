"""Declares the options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.errors import PressError
from pipeline.formats.tabular import Format
from pipeline.kinds import KINDS
from pipeline.model.filters import several
from pipeline.model.levels import Level, parse_level
from pipeline.settings import BROKER_VARIABLE, DB_VARIABLE, DEFAULT_DB, SHARED_VARIABLE

if TYPE_CHECKING:
    from pipeline.press.service import Service


def text_option(name: str, metavar: str, about: str) -> object:
    return typer.Option(name, metavar=metavar, help=about, show_default=False)


_INPUT = typer.Argument(
    metavar="INPUT...", help="Files, DIR/, s3:// URLs, - for standard input, or a puzzle itself."
)
Inputs = Annotated[list[str], _INPUT]
OptionalInputs = Annotated[list[str] | None, _INPUT]
Db = Annotated[
    str | None,
    text_option(
        "--db", "URL", f"A SQLAlchemy URL or a file. Default: ${DB_VARIABLE} or {DEFAULT_DB}."
    ),
]
Broker = Annotated[
    str | None,
    text_option(
        "--broker", "URL", f"A Redis URL: work goes to the workers. Default: ${BROKER_VARIABLE}."
    ),
]
Shared = Annotated[
    str | None,
    text_option(
        "--shared",
        "URL",
        f"A folder or s3://bucket/prefix that every worker reaches. Default: ${SHARED_VARIABLE}.",
    ),
]
Out = Annotated[
    str | None,
    text_option("--out", "FILE|DIR/", "Write one file or, with the slash, a folder of parts."),
]
Threads = Annotated[
    int | None, text_option("--threads", "N", "Threads for local work. Default: every core.")
]
OutputFormat = Annotated[
    Format | None,
    typer.Option(
        "--format", case_sensitive=False, help="Default: table on a terminal, line in a pipe."
    ),
]
Kind = Annotated[str | None, text_option("--kind", "KIND", f"One of {', '.join(KINDS)}.")]
Levels = Annotated[
    list[str] | None,
    text_option("--level", "NAME[:COUNT]", f"One of {', '.join(Level)}. May be repeated."),
]
Numbers = Annotated[bool, typer.Option("--numbers", help="Large grids show 10 to 16, not A to G.")]
Count = Annotated[
    int, typer.Option("--count", metavar="N", help="Puzzles for each level that names no count.")
]
Seed = Annotated[
    int | None, text_option("--seed", "S", "The same seed gives the same puzzles. Default: random.")
]
Detach = Annotated[
    bool, typer.Option("--detach", help="Print the job's id and leave it to the workers.")
]
Volume = Annotated[int | None, text_option("--volume", "N", "One volume of --book.")]
Edition = Annotated[
    str | None,
    text_option("--edition", "WORDS", "The edition of --book whose pages count, such as de,6x9."),
]
Clues = Annotated[str | None, text_option("--clues", "A-B", "A range of clue counts.")]
Ratings = Annotated[str | None, text_option("--rating", "A-B", "A range of ratings.")]
Minutes = Annotated[str | None, text_option("--minutes", "A-B", "A range of minutes.")]
Needs = Annotated[
    list[str] | None,
    text_option(
        "--needs", "TECHNIQUE", "One that the solution uses, such as x-wing. May be repeated."
    ),
]
Avoids = Annotated[
    list[str] | None,
    text_option("--avoids", "TECHNIQUE", "One that the solution does not use. May be repeated."),
]


def open_press(
    db: str | None, broker: str | None = "", threads: int | None = None, shared: str | None = None
) -> "Service":
    from pipeline.press.service import Service

    return Service(db, broker=broker, threads=threads, shared=shared)


def level_counts(levels: list[str], default: int) -> list[tuple[Level, int]]:
    pairs = []
    for text in several(levels):
        name, colon, count = text.partition(":")
        if colon and not (count.strip().isdecimal() and len(count) < 20 and int(count)):
            raise PressError(f"--level {text}: the count must be a whole number above 0.")
        pairs.append((parse_level(name), int(count) if colon else default))
    return pairs
