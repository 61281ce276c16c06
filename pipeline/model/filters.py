"""The one way to say which stored puzzles are meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.model.ranges import RangeLike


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


def for_print(where: Filter) -> Filter:
    """Imported puzzles may not be the user's to print, so they must be asked for."""
    asked = where.imported is not None or where.tag or where.id or where.job
    return where if asked else replace(where, imported=False)
