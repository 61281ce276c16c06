"""What the forms of a book and of a feed share: they stand for a spec, and can load one."""

import re
from calendar import day_name
from collections.abc import Mapping
from typing import Any, ClassVar

from babel import Locale

from pipeline.errors import PressError
from pipeline.press.books import LANGUAGES, USUAL_WEEK
from pipeline.press.uploads import plain_name
from pipeline.web.desk import Desk
from pipeline.web.forms.fields import Choice, Date, Field, File, Table, Tick, Whole
from pipeline.web.forms.form import Control, Form, Location, Sent
from pipeline.web.forms.rows import DAYS, Row, Rows

FONTS = ".ttf,.otf,.ttc"

SPEC_FIELDS: dict[str, Field] = {
    "title": Field("Title"),
    "author": Field("Author"),
    "series": Field(
        "Name of the series", "the title", "Every edition of a series has the same puzzles."
    ),
    "language": Choice(
        "Language", choices={code: str(Locale(code).english_name) for code in LANGUAGES}
    ),
    "own_language": Field("Another language", "sv", "Its code. It needs a translation."),
    "translations": File("Translation", accept=".po"),
    "phrases": Table("Your own phrases", 'easy = "Gentle"'),
    "font": File("Font", accept=FONTS),
    "bold_font": File("Bold font", accept=FONTS),
    "numbers": Tick("Large grids show 10 to 16, not A to G"),
    "seed": Whole("Seed", "random"),
    "start": Date("First day"),
    "end": Date("Last day"),
    "spec": File("Load a spec", accept=".toml"),
}

_WEEK = USUAL_WEEK.split(",")
_NAMED_ROW = re.compile(r"(sections|week)\[(\d+)\](?:\.(\w+))?(?: \(.*?\))?:? (.*)", re.DOTALL)
# These say that a form adds to a series or corrects it, whatever spec is loaded into it.
_OF_A_SERIES = ("purpose", "of", "series", "corrects", "rename")
_DATES = {"from": "start", "to": "end"}


class SpecForm(Form):
    # These fields are not keys of a spec, or not as they stand.
    OWN: ClassVar[tuple[str, ...]] = ("own_language", "spec")

    def __init__(self, desk: Desk, sent: Sent | None = None) -> None:
        super().__init__(desk, sent)
        typed = DAYS.typed_in(self.typed)
        self.days: list[Row] = [*typed, *({"level": level} for level in _WEEK[len(typed) :])][:7]
        if self.text("of"):
            self._follow_series(self.text("of"))

    @property
    def action(self) -> str:
        """Names the button that was pressed."""
        return self.text("do") or "build"

    @property
    def day_names(self) -> list[str]:
        return list(day_name)

    def cell(self, rows: Rows, number: int, key: str) -> Control:
        text = self._rows_of(rows)[number - 1].get(key, "9x9" if key == "kind" else "")
        return self._control(rows.id_of(key, number), rows.name_of(key), rows.fields[key], [text])

    def keys(self) -> dict[str, Any]:
        """Gives the spec that the form stands for, with the ids of its uploads."""
        values = self.values()
        keys = {name: value for name, value in values.items() if name not in self.OWN}
        if "title" not in keys:
            self.refuse("title", "Give it a title.")
        return keys | ({"language": values["own_language"]} if "own_language" in values else {})

    def dated_keys(self) -> dict[str, Any]:
        for name in ("start", "end"):
            if not self.text(name):
                self.refuse(name, "Choose a date.")
        return {"week": [None if day["level"] == "none" else DAYS.read(day) for day in self.days]}

    def fill(self, keys: Mapping[str, Any]) -> None:
        """Puts a spec in the place of all that was typed. A key that no field has is refused."""
        keys = {"title": "Sudoku", **keys}
        week = keys.pop("week", None) or _WEEK
        days = week.split(",") if isinstance(week, str) else week
        if not isinstance(days, list) or len(days) != 7:
            raise PressError("The week of the spec needs 7 days, from Monday.")
        if str(keys.get("language", "en")).lower() not in LANGUAGES:
            keys["own_language"] = keys.pop("language")
        if unknown := [key for key in keys if key not in self.FIELDS or key == "spec"]:
            raise PressError(
                f"The spec has the key {unknown[0]!r}, which this form does not. "
                "Books and feeds each have a form of their own."
            )
        rows = [DAYS.write(_as_day(day)) for day in days]
        given = ((key, value) for key, value in keys.items() if value is not None)
        self.typed = {key: self.FIELDS[key].write(value) for key, value in given}
        self.days = rows

    def keep_uploads(self) -> None:
        super().keep_uploads()
        if upload := self.typed.pop("spec", [""])[-1]:
            about = {name: self.typed.get(name, []) for name in _OF_A_SERIES if self.text("of")}
            with self.noting("spec"):
                self.fill(self.desk.uploads.spec_in(upload))
            self.typed |= about | {"do": ["preview"]}  # Nobody has seen it in the form yet.

    def place(self, location: Location, message: str) -> tuple[str, str]:
        if found := _NAMED_ROW.fullmatch(message):
            what, number, key, rest = found.groups()
            location = what, int(number) - 1, key or ("tag" if "origin, tag" in rest else "level")
            message = f"It {rest}" if rest.startswith("lacks") else rest
        match location:
            case (str(what), int(index), *inner) if what in ("sections", "week"):
                return self._row_id(what, index, str(inner[0]) if inner else "level"), message
            case ("phrases", str(phrase), *_):
                return "phrases", f"{phrase!r}: {message}"
        key, colon, rest = message.partition(": ")
        if "week" in (key, *location):
            return DAYS.id_of("level", 1), rest if key == "week" else message
        if colon and key in _DATES:
            return _DATES[key], rest
        if "Upload a Japanese font" in message:
            return "font", rest
        if key == "language" or location[:1] == ("language",):
            own = "own_language" if self.text("own_language") else "language"
            return own, rest if key == "language" else message
        if not location and key not in self.FIELDS and (holder := self._holder_of(message)):
            return holder, message
        return super().place(location, message)

    def _follow_series(self, name: str) -> None:
        """A page may have been open while its series was renamed or released."""
        present = self.desk.series.present_name(name)
        if self.text("series") == name:
            self.typed["series"] = [present or ""]
        self.typed["of"] = [present or ""]
        if not present:
            self.typed |= {"purpose": [], "corrects": []}

    def _rows_of(self, rows: Rows) -> list[Row]:
        return self.days

    def _row_id(self, what: str, index: int, key: str) -> str:
        return DAYS.id_of(key if key in DAYS.fields else "level", index + 1)

    def _holder_of(self, message: str) -> str | None:
        """Finds the field that a message begins with, or that has the file that it begins with."""
        named = re.split("[:,]", message)[0]
        for name, field in self.FIELDS.items():
            files = map(plain_name, self.typed.get(name, []) if isinstance(field, File) else [])
            if named == name or named in files:
                return name
        return None


def _as_day(day: object) -> Mapping[str, Any]:
    if isinstance(day, dict):
        return {"level": ""} | day
    level = str(day or "").strip().lower()
    return {"level": "none" if level in ("", "-") else level}
