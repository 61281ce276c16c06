"""A filter is the one way to say which stored puzzles are meant.

Its fields are declared here alone. The flags of the command line, the parameters of the API and the
keys of a book's section are all made from this list, and `store/conditions.py` gives each its SQL.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from pipeline.model.ranges import RangeLike

# A field has one of these types, and each front end says how it takes each of them.
Names = str | Sequence[str]
Span = RangeLike | None
Text = str | None
Number = int | None
Flag = bool | None


class _Unset(tuple[str, ...]):
    """This stands for any id. An empty list that was really given matches nothing."""


ANY_ID = _Unset()


def is_given(ids: Names) -> bool:
    return not isinstance(ids, _Unset)


class FilterField(NamedTuple):
    name: str
    type: object
    hint: str  # It stands for the value in help or, for a flag, is the word for False.
    about: str


def _about(hint: str, about: str) -> dict[str, Any]:
    return {"hint": hint, "about": about}


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A puzzle matches if it meets every field that is set.

    A range is a pair, one number, or text such as `"2.6-3.2"`, `"30-"` or `"-24"`.
    """

    id: Names = field(default=ANY_ID, metadata=_about("ID", "It has one of these ids."))
    kind: Text = field(default=None, metadata=_about("KIND", "It is of this kind, such as 6x6."))
    level: Names = field(default=(), metadata=_about("NAME", "It has one of these levels."))
    rating: Span = field(default=None, metadata=_about("A-B", "Its rating is in this range."))
    minutes: Span = field(default=None, metadata=_about("A-B", "Its minutes are in this range."))
    clues: Span = field(
        default=None, metadata=_about("A-B", "Its count of clues is in this range.")
    )
    symmetry: Text = field(default=None, metadata=_about("NAME", "Its clues have this symmetry."))
    needs: Names = field(default=(), metadata=_about("TECHNIQUE", "It uses all of these."))
    avoids: Names = field(default=(), metadata=_about("TECHNIQUE", "It uses none of these."))
    job: Number = field(default=None, metadata=_about("ID", "This job stored it."))
    tag: Text = field(default=None, metadata=_about("TEXT", "It was imported with this tag."))
    imported: Flag = field(default=None, metadata=_about("generated", "It was imported, or not."))
    used: Flag = field(default=None, metadata=_about("unused", "It is in the ledger, or not."))
    book: Text = field(default=None, metadata=_about("NAME", "It is in this series or feed."))


FILTER_FIELDS = [FilterField(each.name, each.type, **each.metadata) for each in fields(Filter)]


def several(names: str | Sequence[str]) -> list[str]:
    """Lists names that were given alone, in a sequence, or joined by commas."""
    given = [names] if isinstance(names, str) else names
    return [name for group in given for name in group.split(",")]


def for_print(where: Filter) -> Filter:
    """Imported puzzles may not be the user's to print, so they must be asked for."""
    asked = where.imported is not None or where.tag or where.id or where.job
    return where if asked else replace(where, imported=False)
