"""Checks a filter and puts it in one spelling. It lies here because it needs the kinds' names."""

from dataclasses import replace

from pipeline.kinds import kind_named
from pipeline.model.filters import Filter, several
from pipeline.model.levels import parse_level
from pipeline.model.ranges import parse_range
from pipeline.model.steps import parse_technique
from pipeline.model.symmetry import parse_symmetry

# These are the ways in which an id may be misread from a printed page.
_LOOK_ALIKES = str.maketrans("OIL", "011", "- ")


def normalised(where: Filter) -> Filter:
    """Returns the same filter in one spelling, or raises an error that says what is wrong."""

    def span(name: str) -> str | None:
        value = getattr(where, name)
        return None if value is None else str(parse_range(name, value))

    return replace(
        where,
        id=tuple(name.upper().translate(_LOOK_ALIKES) for name in several(where.id)),
        kind=where.kind and kind_named(where.kind).name,
        level=tuple(str(parse_level(name)) for name in several(where.level)),
        rating=span("rating"),
        minutes=span("minutes"),
        clues=span("clues"),
        symmetry=where.symmetry and str(parse_symmetry(where.symmetry)),
        needs=tuple(sorted(str(parse_technique(name)) for name in several(where.needs))),
        avoids=tuple(sorted(str(parse_technique(name)) for name in several(where.avoids))),
    )
