"""A group of fields that a form repeats: once for each section, or for each day of the week."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from pipeline.errors import PressError
from pipeline.web.forms.fields import Choice, Field, Lines, Whole, WholeChoice
from pipeline.web.forms.filters import KIND_NAMES, LEVEL_RANGES, LEVELS, NARROWING, OF_THE_STOCK

Row = dict[str, str]

MOST_ROWS = 100


@dataclass(frozen=True)
class Rows:
    """A browser sends all of a row's fields, filled or not, so their order tells rows apart."""

    prefix: str
    fields: Mapping[str, Field]
    plain: tuple[str, ...] = ()  # The names of these have no prefix.

    def name_of(self, key: str) -> str:
        return key if key in self.plain else f"{self.prefix}_{key}"

    def id_of(self, key: str, number: int) -> str:
        return f"{self.prefix}-{number}-{key}"

    def typed_in(self, typed: Mapping[str, list[str]]) -> list[Row]:
        columns = [typed.get(self.name_of(key), []) for key in self.fields]
        if max(map(len, columns)) > MOST_ROWS:
            raise PressError(f"A book may have {MOST_ROWS} sections.")
        return [
            dict(zip(self.fields, row, strict=True)) for row in zip_longest(*columns, fillvalue="")
        ]

    def read(self, row: Row) -> dict[str, Any]:
        values = ((key, field.read([row.get(key, "")])) for key, field in self.fields.items())
        return {key: value for key, value in values if value is not None}

    def write(self, keys: Mapping[str, Any]) -> Row:
        if unknown := [key for key in keys if key not in self.fields]:
            raise PressError(f"A {self.prefix} of the spec has the unknown key {unknown[0]!r}.")
        return {key: self.fields[key].write(v)[0] for key, v in keys.items() if v is not None}


def _counts(*counts: int) -> dict[str, str]:
    return {str(count): str(count) for count in counts}


PUZZLES_PER_PAGE = WholeChoice("Puzzles a page", choices={"": "Best fit"} | _counts(1, 2, 4, 6))
ANSWERS_PER_PAGE = WholeChoice(
    "Answers a page", choices={"": "Best fit"} | _counts(1, 2, 4, 6, 9, 12, 15, 16, 20, 24, 30)
)

_KIND = Choice("Kind", choices=KIND_NAMES)
_AS_THE_BOOK = {"": "As the book"}
_IMPORTED = {"": "Usual", "false": "Generated", "true": "Imported"}
_FILTERS = NARROWING | OF_THE_STOCK | {"imported": Choice("Origin", choices=_IMPORTED)}

SECTIONS = Rows(
    "section",
    {
        "kind": _KIND,
        "level": Choice("Level", choices=LEVELS | LEVEL_RANGES | {"": "Any level"}),
        "count": Whole("Puzzles", "none"),
        "title": Field("Heading"),
        "shapes": Choice("Shapes", choices=_AS_THE_BOOK | {"true": "Shapes", "false": "Digits"}),
        **{
            key: replace(field, choices={**field.choices, **_AS_THE_BOOK})
            for key, field in (
                ("puzzles_per_page", PUZZLES_PER_PAGE),
                ("answers_per_page", ANSWERS_PER_PAGE),
            )
        },
        **_FILTERS,
        "reprint": Lines("Reprint from", hint="Your own series, one on each line."),
    },
    plain=("kind", "level", "count"),
)
DAYS = Rows(
    "day",
    {
        "kind": _KIND,
        "level": Choice("Level", choices=LEVELS | {"": "Any level", "none": "No puzzle"}),
        **_FILTERS,
    },
)
