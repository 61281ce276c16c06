"""Checks a filter and puts it in one spelling. It lies here because it needs the kinds' names."""

import operator
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pipeline.errors import PressError
from pipeline.kinds import KINDS, kind_named
from pipeline.model.filters import (
    ANY_ID,
    FILTER_FIELDS,
    Filter,
    FilterField,
    Names,
    Span,
    is_given,
    several,
)
from pipeline.model.levels import parse_level
from pipeline.model.ranges import parse_range
from pipeline.model.steps import parse_technique
from pipeline.model.symmetry import parse_symmetry

# These are the ways in which an id may be misread from a printed page.
_LOOK_ALIKES = str.maketrans("OIL", "011", "- ")


def _techniques(names: Names) -> tuple[str, ...]:
    return tuple(sorted(str(parse_technique(name)) for name in several(names)))


def _tag(tag: str | None) -> str | None:
    """Python keeps the bytes of an argument that are not UTF-8 as lone surrogates."""
    if any("\ud800" <= character <= "\udfff" for character in tag or ""):
        raise PressError(f"{tag!r} is not text in UTF-8.")
    return tag


# Every range is put in one spelling too. Any other field is left as it is.
_SPELLINGS: dict[str, Callable[[Any], object]] = {
    "id": lambda ids: tuple(name.upper().translate(_LOOK_ALIKES) for name in several(ids)),
    "kind": lambda name: name and kind_named(name).name,
    "level": lambda names: tuple(str(parse_level(name)) for name in several(names)),
    "symmetry": lambda name: name and str(parse_symmetry(name)),
    "tag": _tag,
    "needs": _techniques,
    "avoids": _techniques,
    "job": operator.index,
    "book": lambda title: unicodedata.normalize("NFC", title),
}


def normalised(where: Filter) -> Filter:
    """Returns the same filter in one spelling, or raises an error that says what is wrong."""
    if not isinstance(where, Filter):
        raise PressError(f"Expected a Filter, not {where!r}.")
    return Filter(
        **{each.name: _spelled(each, getattr(where, each.name)) for each in FILTER_FIELDS}
    )


def own_fields(where: Filter, has_any: Callable[[Filter], bool]) -> list[str]:
    """Names the optional fields for which a table of the matching puzzles needs columns."""
    wanted = normalised(where).kind
    kinds = (kind for kind in KINDS.values() if kind.own_fields and wanted in (None, "", kind.name))
    return [
        name
        for kind in kinds
        if has_any(replace(where, kind=kind.name))
        for name in kind.own_fields
    ]


def _spelled(field: FilterField, value: Any) -> Any:
    if field.name == "id" and (value is None or not is_given(value)):
        return ANY_ID
    if value is None:
        return () if field.type == Names else None
    try:
        if field.type == Span:
            return str(parse_range(field.name, value))
        return _SPELLINGS[field.name](value) if field.name in _SPELLINGS else value
    except (TypeError, AttributeError, ValueError):
        raise PressError(f"{field.name}: {value!r} is not a value that this field takes.") from None
