"""The options with which `query` and `export` choose puzzles."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.model.filters import Filter

Names = list[str] | None


def _choice(
    id: Annotated[Names, text_option("--id", "ID", "May be repeated.")] = None,
    level: Annotated[Names, text_option("--level", "NAME", "May be repeated.")] = None,
    kind: options.Kind = None,
    rating: options.Ratings = None,
    minutes: options.Minutes = None,
    clues: options.Clues = None,
    symmetry: Annotated[str | None, text_option("--symmetry", "NAME", "Of the clues.")] = None,
    needs: options.Needs = None,
    avoids: Annotated[Names, text_option("--avoids", "TECHNIQUE", "One that it does not.")] = None,
    job: Annotated[int | None, text_option("--job", "ID", "The job that stored them.")] = None,
    tag: Annotated[str | None, text_option("--tag", "TEXT", "As given to `import`.")] = None,
    imported: Annotated[
        bool | None, typer.Option("--imported/--generated", help="By origin.")
    ] = None,
    used: Annotated[
        bool | None, typer.Option("--used/--unused", help="In the ledger or not.")
    ] = None,
    book: Annotated[str | None, text_option("--book", "TITLE", "In any volume of it.")] = None,
    sort: Annotated[
        str | None,
        text_option("--sort", "KEY", "id, rating, minutes, clues or added; -KEY for falling."),
    ] = None,
    after: Annotated[
        str | None, text_option("--after", "ID", "The last of the page before.")
    ] = None,
    limit: Annotated[int | None, text_option("--limit", "N", "At most so many.")] = None,
    sample: Annotated[int | None, text_option("--sample", "N", "So many at random.")] = None,
    seed: options.Seed = None,
) -> None:
    """Only its signature is used."""


def choosing(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command those options in place of its arguments `where` and `how`."""
    shared, own = inspect.signature(_choice).parameters, inspect.signature(command).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        how = {name: value for name in shared if (value := given.pop(name)) is not None}
        where = Filter(
            **{field.name: how.pop(field.name) for field in fields(Filter) if field.name in how}
        )
        command(where=where, how=how, **given)

    kept = [parameter for name, parameter in own.items() if name not in ("where", "how")]
    everything = [p.replace(kind=p.KEYWORD_ONLY) for p in [*shared.values(), *kept]]
    run.__signature__ = inspect.Signature(everything)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in everything}
    return run
