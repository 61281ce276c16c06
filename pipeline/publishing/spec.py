"""Reads and checks a book's specification, which comes from a TOML file, flags or Python."""

import json
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from pipeline.errors import PressError
from pipeline.formats.sources import as_text, open_bytes, require_readable
from pipeline.kinds import CLASSIC, Kind, kind_named
from pipeline.kinds.filters import normalised
from pipeline.model import filters
from pipeline.model.filters import FILTER_FIELDS, Filter, for_print
from pipeline.model.layout import Layout
from pipeline.publishing.printers import KDP, PRINTERS, Printer, kdp_cost

MOST_PUZZLES = 5000  # This is the limit for one volume.
FILE_KEYS = ("font", "bold_font", "cover_image")
_LARGEST_FILE = 1 << 20


def _tidy(text: str) -> str:
    """Composes accents, collapses white space, and leaves one newline between paragraphs."""
    paragraphs = re.split(r"\n\s*\n", unicodedata.normalize("NFC", text).strip())
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Line = Annotated[
    str, Field(max_length=200), AfterValidator(lambda text: " ".join(_tidy(text).split()))
]
# Prose is saved with empty lines between its paragraphs, so that it reads back the same.
Prose = Annotated[
    str,
    Field(max_length=20_000),
    AfterValidator(_tidy),
    PlainSerializer(lambda text: text.replace("\n", "\n\n"), when_used="json"),
]

# A section takes every field of a filter but these, since the ledger decides them.
_FILTER_KEYS = [each for each in FILTER_FIELDS if each.name not in ("used", "book")]
_KEY_TYPES: dict[object, tuple[object, object]] = {
    filters.Names: (str | list[str], []),
    filters.Span: (str | float | tuple[float, float] | None, None),
}


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, ser_json_inf_nan="strings")


_key_definitions: dict[str, Any] = {
    each.name: _KEY_TYPES.get(each.type, (each.type, None)) for each in _FILTER_KEYS
}
_FilterKeys: Any = create_model("FilterKeys", __base__=_Model, **_key_definitions)


class Section(_FilterKeys):  # type: ignore[misc]
    """A part of a book that holds `count` puzzles, all of which match a filter."""

    count: int = Field(ge=1, le=MOST_PUZZLES, strict=True)
    title: Line = ""
    puzzles_per_page: Literal[1, 2, 4, 6] | None = None
    answers_per_page: Literal[1, 2, 4, 6, 9, 12] | None = None

    kind: str = "9x9"

    @field_validator(*(each.name for each in _FILTER_KEYS))
    @classmethod
    def _known(cls, value: Any, info: Any) -> Any:
        try:
            normalised(Filter(**{info.field_name: value}))
        except PressError as error:
            raise ValueError(str(error).removeprefix(f"{info.field_name}: ")) from None
        return value

    @property
    def layout(self) -> Layout:
        return kind_named(self.kind).layout

    @property
    def filter(self) -> Filter:
        values = {each.name: getattr(self, each.name) for each in _FILTER_KEYS}
        return for_print(normalised(Filter(**values)))

    @property
    def heading(self) -> str:
        levels = " and ".join(level.capitalize() for level in self.filter.level)
        kind = "" if kind_named(self.kind) is CLASSIC else kind_named(self.kind).caption
        return self.title or f"{levels} {kind}".strip() or "Puzzles"


class BookSpec(_Model):
    """The description of a book. `book --init` writes a file that explains every key."""

    title: Line = "Sudoku"
    subtitle: Line = ""
    author: Line = ""
    isbn: list[str] = []
    copyright: Annotated[Prose, Field(max_length=1500)] = ""
    introduction: Prose = ""
    blurb: Annotated[Prose, Field(max_length=1500)] = ""

    volumes: int = Field(1, ge=1, le=999, strict=True)
    seed: int | None = None
    hints: bool = False
    numbers: bool = False
    repeats: bool = False

    printer: Annotated[Literal["kdp", "ingram", "lulu", "home"], BeforeValidator(_lower)] = "home"
    trim: str | None = None
    paper: Annotated[Literal["white", "cream"], BeforeValidator(_lower)] = "white"
    spine: float | None = Field(None, gt=0, le=4)
    large_print: bool = False

    font: Path | None = None
    bold_font: Path | None = None
    cover_image: Path | None = None
    cover_colour: str | None = None

    sections: list[Section] = Field(min_length=1, max_length=100)

    @property
    def rules(self) -> Printer:
        return PRINTERS[self.printer]

    @property
    def kinds(self) -> list[Kind]:
        """Returns the kinds of the sections, without duplicates."""
        return list(dict.fromkeys(kind_named(section.kind) for section in self.sections))

    @property
    def trim_name(self) -> str:
        return re.sub(r"\s", "", (self.trim or self.rules.default_trim).lower().replace("×", "x"))

    def as_keys(self) -> dict[str, Any]:
        """Gives the keys that `load_spec` turns back into this spec, in any folder."""
        files = {key: str(path.absolute()) for key in FILE_KEYS if (path := getattr(self, key))}
        text = self.model_dump_json(exclude_defaults=True, exclude=set(FILE_KEYS))
        return {**json.loads(text), **files}

    def print_cost(self, pages: int) -> float | None:
        """Returns the cost of one copy in US dollars, or None if the printer has no formula."""
        return kdp_cost(pages, self.trim_name) if self.rules is KDP else None

    @field_validator("title")
    @classmethod
    def _not_blank(cls, title: str) -> str:
        if not title:
            raise ValueError("must not be empty")
        return title

    @field_validator("isbn", mode="before")
    @classmethod
    def _check_digits(cls, value: Any) -> list[str]:
        numbers = [
            str(number).strip() for number in (value if isinstance(value, list) else [value])
        ]
        for number in numbers:
            digits = re.sub("[- ]", "", number)
            if not re.fullmatch("[0-9]{13}", digits):
                raise ValueError(f"{number!r} is not an ISBN of 13 digits")
            if sum(int(digit) * (3 if i % 2 else 1) for i, digit in enumerate(digits)) % 10:
                raise ValueError(f"{number!r} has a wrong check digit")
        return numbers

    @field_validator("cover_colour")
    @classmethod
    def _hexadecimal(cls, colour: str | None) -> str | None:
        if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
            raise ValueError("must be like #1d4e89")
        return colour

    @field_validator(*FILE_KEYS)
    @classmethod
    def _exists(cls, path: Path | None) -> Path | None:
        if path and not path.is_file():
            raise ValueError(f"no such file: {path}")
        return path

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.trim_name not in self.rules.trims:
            trims = ", ".join(self.rules.trims)
            raise ValueError(f"trim: {self.printer} has no {self.trim!r}. Choose from: {trims}")
        if self.isbn and len(self.isbn) < self.volumes:
            raise ValueError(f"isbn: each of the {self.volumes} volumes needs its own")
        if sum(section.count for section in self.sections) > MOST_PUZZLES:
            raise ValueError(f"sections: a volume may have {MOST_PUZZLES:,} puzzles")
        return self


def load_spec(file: str | os.PathLike[str] | None, settings: dict[str, Any]) -> BookSpec:
    """Reads a spec, with `settings` overriding the file. Its paths are relative to its folder."""
    keys = _read(Path(file)) if file else {}
    try:
        return BookSpec.model_validate(keys | settings)
    except ValidationError as error:
        first = error.errors()[0]
        key = "".join(
            f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in first["loc"][:3]
        )
        cause = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
        where = [file if not (first["loc"] and first["loc"][0] in settings) else None, key[1:]]
        parts = [*filter(None, where), cause.removeprefix("Value error, ").rstrip(".")]
        raise PressError(": ".join(map(str, parts)) + ".") from None


def _read(file: Path) -> dict[str, Any]:
    require_readable(str(file.absolute()))
    with open_bytes(str(file.absolute())) as stream:
        text = as_text(stream).read(_LARGEST_FILE).removeprefix("\ufeff")
    if len(text) == _LARGEST_FILE:
        raise PressError(f"{file}: a spec may have {_LARGEST_FILE:,} characters.")
    try:
        keys = _lower_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise PressError(f"{file}: not valid TOML: {error}.") from None
    if isinstance(keys.get("sections"), list):
        keys["sections"] = [_lower_keys(s) if isinstance(s, dict) else s for s in keys["sections"]]
    for key in FILE_KEYS:
        if isinstance(keys.get(key), str):
            keys[key] = file.parent / Path(keys[key]).expanduser()
    return keys


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}
