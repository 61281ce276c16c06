"""The one way to say which stored puzzles are meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.model.geometry import geometry_of
from pipeline.model.levels import parse_level
from pipeline.model.ranges import RangeLike, parse_range
from pipeline.model.steps import parse_technique
from pipeline.model.symmetry import parse_symmetry

# As an id may be misread from a printed page.
_LOOK_ALIKES = str.maketrans("OIL", "011", "- ")


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A puzzle matches if it meets every field that is set.

    A range is a pair, one number, or text such as `"2.6-3.2"`, `"30-"` or `"-24"`.
    """

    id: str | Sequence[str] = ()
    kind: str | None = None
    level: str | Sequence[str] = ()
    rating: RangeLike | None = None
    minutes: RangeLike | None = None
    clues: RangeLike | None = None
    symmetry: str | None = None
    needs: str | Sequence[str] = ()
    avoids: str | Sequence[str] = ()
    job: int | None = None
    tag: str | None = None
    imported: bool | None = None
    used: bool | None = None
    book: str | None = None


def several(names: str | Sequence[str]) -> list[str]:
    """Names given alone, in a sequence, or joined by commas."""
    given = [names] if isinstance(names, str) else names
    return [name for group in given for name in group.split(",")]


def normalised(where: Filter) -> Filter:
    """The same filter in one spelling, or an error that says what is wrong with it."""

    def span(name: str) -> str | None:
        value = getattr(where, name)
        return None if value is None else str(parse_range(name, value))

    return replace(
        where,
        id=tuple(name.upper().translate(_LOOK_ALIKES) for name in several(where.id)),
        kind=where.kind and geometry_of(where.kind).kind,
        level=tuple(str(parse_level(name)) for name in several(where.level)),
        rating=span("rating"),
        minutes=span("minutes"),
        clues=span("clues"),
        symmetry=where.symmetry and str(parse_symmetry(where.symmetry)),
        needs=tuple(sorted(str(parse_technique(name)) for name in several(where.needs))),
        avoids=tuple(sorted(str(parse_technique(name)) for name in several(where.avoids))),
    )


def for_print(where: Filter) -> Filter:
    """Imported puzzles may not be the user's to print, so they must be asked for."""
    asked = where.imported is not None or where.tag or where.id or where.job
    return where if asked else replace(where, imported=False)
