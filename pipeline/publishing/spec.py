"""The spec of a book, and what it shares with that of a feed."""

import json
import re
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pipeline.errors import PressError
from pipeline.kinds import Kind, kind_named
from pipeline.model.dates import parse_date
from pipeline.model.editions import Edition
from pipeline.publishing.phrases import Phrases, parse_language, phrases_for
from pipeline.publishing.printers import BINDINGS, LARGE_TYPE, LEAST_TYPE, Printer, printer_for
from pipeline.publishing.sections import (
    MOST_PUZZLES,
    AnswersPerPage,
    Choice,
    Line,
    Model,
    Month,
    Prose,
    PuzzlesPerPage,
    Section,
    Week,
)

FILE_KEYS = ("font", "bold_font", "cover_image", "translations")


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _date(value: Any) -> date:
    try:
        day = parse_date(value)
    except PressError as error:
        raise ValueError(str(error)) from None
    if not 1900 <= day.year <= 2999:
        raise ValueError("the year must be from 1900 to 2999")
    return day


Date = Annotated[date, BeforeValidator(_date)]
Wording = Annotated[Prose, Field(max_length=1500)]


class Spec(Model):
    """The keys that books and feeds have in common."""

    title: Line = "Sudoku"
    series: Line = ""
    author: Line = ""
    seed: int | None = None
    numbers: bool = False

    language: Annotated[str, Field(max_length=20), AfterValidator(parse_language)] = "en"
    phrases: dict[str, Wording | list[Wording]] = Field(default={}, max_length=500)
    translations: Path | None = None
    font: Path | None = None
    bold_font: Path | None = None

    start: Date | None = None
    end: Date | None = None
    week: Week | None = None

    @property
    def series_name(self) -> str:
        return self.series or self.title

    @property
    def words(self) -> Phrases:
        words = phrases_for(self.language, self.translations, self.phrases)
        if self.translations:
            words.require_kinds(self.kinds, self.translations)
        return words

    @property
    def least_type(self) -> float:
        return LEAST_TYPE

    @property
    def own_words(self) -> dict[str, str]:
        """Gives the user's text that is printed, by its key."""
        return {"title": self.title, "author": self.author}

    @property
    def choices(self) -> list[Choice]:
        return [day for day in self.week or [] if day]

    @property
    def kinds(self) -> list[Kind]:
        """Lists the kinds of its puzzles, without duplicates."""
        return list(dict.fromkeys(kind_named(choice.kind) for choice in self.choices))

    @property
    def largest_kind(self) -> Kind:
        return max(self.kinds, key=lambda kind: kind.layout.width)

    @property
    def days(self) -> list[date]:
        """Lists the dates that have a puzzle."""
        if not (self.start and self.end and self.week):
            return []
        dates = (self.start + timedelta(n) for n in range((self.end - self.start).days + 1))
        return [day for day in dates if self.week[day.weekday()]]

    @property
    def files(self) -> dict[str, Path]:
        return {key: path for key in FILE_KEYS if (path := getattr(self, key, None))}

    def as_keys(self) -> dict[str, Any]:
        """Gives the keys that `load_spec` turns back into this spec, in any folder."""
        derived = ["sections"] if self.week else []
        text = self.model_dump_json(exclude_defaults=True, exclude={*FILE_KEYS, *derived})
        keys: dict[str, Any] = json.loads(text)
        return keys | {key: str(path.absolute()) for key, path in self.files.items()}

    @field_validator("title")
    @classmethod
    def _not_blank(cls, title: str) -> str:
        if not title:
            raise ValueError("must not be empty")
        return title

    @field_validator(*FILE_KEYS, check_fields=False)
    @classmethod
    def _exists(cls, path: Path | None) -> Path | None:
        if path and not path.is_file():
            raise ValueError(f"no such file: {path}")
        return path

    @model_validator(mode="after")
    def _has_days_and_words(self) -> Self:
        dating = {"from": self.start, "to": self.end, "week": self.week}
        if any(dating.values()):
            if missing := [key for key, value in dating.items() if not value]:
                raise ValueError(f"{missing[0]}: needed, since `from`, `to` and `week` go together")
            if self.start and self.end and (self.end - self.start).days >= MOST_PUZZLES:
                raise ValueError(f"to: a range may have {MOST_PUZZLES:,} days")
            if not self.days:
                raise ValueError(f"to: no day from {self.start} to {self.end} has a puzzle")
        try:
            phrases_for(self.language, self.translations, self.phrases)
        except PressError as error:
            raise ValueError(str(error)) from None
        return self


class BookSpec(Spec):
    """The description of a book. `book --init` writes a file that explains every key."""

    subtitle: Line = ""
    isbn: list[str] = Field([])
    copyright: Wording = ""
    introduction: Prose = ""
    blurb: Wording = ""

    volumes: int = Field(1, ge=1, le=999, strict=True)
    hints: bool = False
    repeats: bool = False

    printer: Annotated[Literal["kdp", "ingram", "lulu", "home"], BeforeValidator(_lower)] = "home"
    binding: Annotated[Literal["paperback", "hardcover"], BeforeValidator(_lower)] = "paperback"
    trim: str | None = None
    paper: Annotated[Literal["white", "cream"], BeforeValidator(_lower)] = "white"
    spine: float | None = Field(None, gt=0, le=4)
    large_print: bool = False
    puzzles_per_page: PuzzlesPerPage = None
    answers_per_page: AnswersPerPage = None

    cover_image: Path | None = None
    cover_colour: str | None = None

    sections: list[Section] = Field([], max_length=100)

    @property
    def rules(self) -> Printer:
        return printer_for(self.printer, self.binding)

    @property
    def least_type(self) -> float:
        return LARGE_TYPE if self.large_print else LEAST_TYPE

    @property
    def own_words(self) -> dict[str, str]:
        keys = ("subtitle", "copyright", "introduction", "blurb")
        titles = {f"sections[{n}].title": each.title for n, each in enumerate(self.sections, 1)}
        return super().own_words | {key: getattr(self, key) for key in keys} | titles

    @property
    def choices(self) -> list[Choice]:
        return super().choices or [*self.sections]

    @property
    def trim_name(self) -> str:
        return re.sub(r"\s", "", (self.trim or self.rules.default_trim).lower().replace("×", "x"))

    def print_cost(self, pages: int) -> float | None:
        """Returns the cost of one copy in US dollars, or None if the printer has no formula."""
        return self.rules.cost(pages, self.trim_name)

    def isbn_of(self, volume: int) -> str | None:
        return self.isbn[volume - 1] if self.isbn else None

    def edition_of(self, volume: int) -> Edition:
        return Edition(
            title=self.title,
            language=self.language,
            printer=self.printer,
            trim=self.trim_name,
            binding=self.binding,
            large_print=self.large_print,
            isbn=self.isbn_of(volume),
        )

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

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.week:
            if self.sections or self.volumes > 1:
                raise ValueError(
                    "week: a dated book is one volume, and its months are its sections"
                )
            self.__dict__["sections"] = self._months()
        if not self.sections:
            raise ValueError("sections: give at least one, or else `from`, `to` and `week`")
        if (self.printer, self.binding) not in BINDINGS:
            raise ValueError(f"binding: a {self.binding} can be made only for kdp")
        if self.trim_name not in self.rules.trims:
            trims = ", ".join(self.rules.trims)
            raise ValueError(f"trim: {self.rules.name} has no {self.trim!r}. Choose from: {trims}")
        if self.isbn and len(self.isbn) < self.volumes:
            raise ValueError(f"isbn: each of the {self.volumes} volumes needs its own")
        if sum(section.count for section in self.sections) > MOST_PUZZLES:
            raise ValueError(f"sections: a volume may have {MOST_PUZZLES:,} puzzles")
        return self

    def _months(self) -> list[Month]:
        return [
            Month(first_day=first, count=len(list(days)), kind=self.largest_kind.name)
            for first, days in groupby(self.days, lambda day: day.replace(day=1))
        ]
