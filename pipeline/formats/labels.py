"""Reads a record's *label*: what a file itself says of where the puzzle was printed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

Label = dict[str, str]

_NAMES = {
    "book": ("book", "booktitle", "series", "publication"),
    "volume": ("volume", "vol"),
    "number": ("number", "no", "nr", "num", "#", "puzzlenumber", "puzzleno"),
    "date": ("date", "publicationdate", "datepublished"),
    "page": ("page",),
}
_LONGEST = 200


@lru_cache(16)
def label_columns(names: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    """Gives each part of a label that a table has, with the position of its column."""
    plain = [re.sub(r"[\s._-]", "", name.lower()) for name in names]
    found = {part: [plain.index(n) for n in known if n in plain] for part, known in _NAMES.items()}
    return tuple((part, columns[0]) for part, columns in found.items() if columns)


def label_of(values: Iterable[tuple[str, object]]) -> Label:
    """Blank values are left out. So is any character that SQL would not take as text."""
    texts = ((part, "" if value is None else str(value)[:_LONGEST]) for part, value in values)
    return {part: plain for part, text in texts if (plain := _as_line(part, text))}


def _as_line(part: str, text: str) -> str:
    text = text if part == "book" else unicodedata.normalize("NFKC", text)  # Digits may be wide.
    return " ".join(re.sub("[\0\ud800-\udfff]", "", text).split())
