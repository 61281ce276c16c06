"""Gives `query`, `export` and `stats` the options with which they choose puzzles."""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Any

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.model import filters
from pipeline.model.filters import FILTER_FIELDS, Filter, FilterField

# Any other type of field is taken as it is declared.
_OPTION_TYPES: dict[object, object] = {filters.Names: list[str] | None, filters.Span: str | None}


def _selection(
    sort: Annotated[
        str | None,
        text_option(
            "--sort",
            "KEY",
            "id, rating, minutes, clues, added, or number in a book; -KEY for falling.",
        ),
    ] = None,
    after: Annotated[
        str | None, text_option("--after", "ID", "Go on after the puzzle with this id.")
    ] = None,
    limit: Annotated[int | None, text_option("--limit", "N", "Give at most so many.")] = None,
    sample: Annotated[int | None, text_option("--sample", "N", "Pick so many at random.")] = None,
    seed: options.Seed = None,
    volume: options.Volume = None,
    edition: options.Edition = None,
) -> None:
    """Only the signature is used. It lists the options that sort and limit the matches."""


def _option_for(field: FilterField) -> inspect.Parameter:
    flag, about = f"--{field.name}", field.about
    if field.type == filters.Flag:
        option: object = typer.Option(f"{flag}/--{field.hint}", help=about)
    else:
        option = text_option(
            flag, field.hint, about + " May be repeated." * (field.type == filters.Names)
        )
    annotation = Annotated[_OPTION_TYPES.get(field.type, field.type), option]  # type: ignore[valid-type]
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def with_filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of a filter for its `where`, and of a selection for any `how`."""
    own = inspect.signature(command).parameters
    selecting = dict(inspect.signature(_selection).parameters) if "how" in own else {}

    @wraps(command)
    def run(**given: Any) -> None:
        def taken(names: Iterable[str]) -> dict[str, Any]:
            return {name: value for name in names if (value := given.pop(name)) is not None}

        where, how = Filter(**taken(field.name for field in FILTER_FIELDS)), taken(selecting)
        command(where=where, **given, **({"how": how} if selecting else {}))

    kept = [parameter for name, parameter in own.items() if name not in ("where", "how")]
    everything = [*map(_option_for, FILTER_FIELDS), *selecting.values(), *kept]
    everything = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in everything]
    run.__signature__ = inspect.Signature(everything)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in everything}
    return run
