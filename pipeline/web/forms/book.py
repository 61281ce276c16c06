"""The form of a book."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from pipeline.errors import PressError
from pipeline.press.books import BINDINGS, MARKETS, PRINTERS, THEMES
from pipeline.press.uploads import plain_name
from pipeline.web.desk import Desk
from pipeline.web.forms import book_mistakes
from pipeline.web.forms.book_fields import BOOK_FIELDS, CUSTOM_TRIM, PRICES, THEME_NAMES
from pipeline.web.forms.fields import Choice, Field, Radios
from pipeline.web.forms.form import Control, Location, Sent
from pipeline.web.forms.rows import MOST_ROWS, SECTIONS, Row, Rows
from pipeline.web.forms.spec import SpecForm
from pipeline.web.limits import MOST_VOLUMES
from pipeline.web.wording import trim_name

FIRST_BOOK: Sent = ImmutableMultiDict(
    [("title", "My Sudoku Book"), ("printer", "kdp"), ("trim", "6x9"), ("volumes", "1")]
    + [("level", level) for level in ("easy", "medium", "hard")]
    + [("kind", "9x9"), ("count", "40")] * 3
)


class BookForm(SpecForm):
    FIELDS = BOOK_FIELDS
    OWN = (*SpecForm.OWN, *PRICES, "arrangement", "own_theme", "custom_trim", "isbn", "rename")

    def __init__(self, desk: Desk, sent: Sent | None = None) -> None:
        super().__init__(desk, sent)
        self.sections: list[Row] = SECTIONS.typed_in(self.typed)
        self._file_spine()

    @property
    def printer(self) -> str:
        return name if (name := self.text("printer").lower()) in PRINTERS else "home"

    @property
    def is_dated(self) -> bool:
        return self.text("arrangement") == "days"

    @property
    def volumes(self) -> int:
        count = self.FIELDS["volumes"].read(self.typed.get("volumes", []))
        return max(1, min(count, MOST_VOLUMES)) if isinstance(count, int) else 1

    @property
    def other_spines(self) -> dict[str, str]:
        others = (f"spine_{name}" for name in PRINTERS if name != self.printer)
        return {name: self.text(name) for name in others if self.text(name)}

    @property
    def isbns(self) -> list[str]:
        """Gives one text for each volume, and any more that were typed. A list may be pasted."""
        texts = [part.strip() for t in self.typed.get("isbn", []) for part in re.split("[,;\n]", t)]
        while texts and not texts[-1]:
            texts.pop()
        return [*texts, *[""] * (self.volumes - len(texts))][:MOST_VOLUMES]

    @property
    def used_rows(self) -> list[int]:
        """Gives the number of each row that is a section of the book."""
        return [n for n, row in enumerate(self.sections, 1) if not self.is_left_out(row)]

    def is_left_out(self, row: Row) -> bool:
        return not SECTIONS.read(row).get("count")

    def add_section(self) -> None:
        if len(self.sections) < MOST_ROWS:
            last = self.sections[-1] if self.sections else {}
            self.sections.append({"kind": last.get("kind", "9x9"), "level": "hard", "count": "20"})

    def remove_section(self, number: int) -> None:
        del self.sections[number - 1 : number]

    def binding_control(self) -> Control:
        field = self.FIELDS["binding"]
        assert isinstance(field, Choice)
        offered = {k: v for k, v in field.choices.items() if (self.printer, k) in BINDINGS}
        return self.control("binding", replace(field, choices=offered))

    def trim_control(self) -> Control:
        """Offers only what the printer takes in the chosen binding."""
        rules = BINDINGS.get((self.printer, self.text("binding")), PRINTERS[self.printer])
        choices = {"": f"Usual ({trim_name(rules.default_trim)})"}
        choices |= {trim: trim_name(trim) for trim in rules.trims}
        choices |= {CUSTOM_TRIM: "Another size"} if rules.custom_trims else {}
        return self.control("trim", Choice("Trim size", choices=choices))

    def theme_control(self) -> Control:
        own = {upload: plain_name(upload) for upload in self.typed.get("own_theme", [])}
        control = self.control("theme", Radios("Theme", choices=THEME_NAMES | own))
        return replace(control, texts=[self._theme])

    def isbn_controls(self) -> list[Control]:
        is_lone = len(self.isbns) == 1
        return [
            self._control(
                f"isbn-{n}", "isbn", Field("ISBN" if is_lone else f"ISBN of volume {n}"), [text]
            )
            for n, text in enumerate(self.isbns, 1)
        ]

    def keep_uploads(self) -> None:
        before = self.text("own_theme")
        super().keep_uploads()
        if self.text("own_theme") not in ("", before):
            self.typed["theme"] = self.typed["own_theme"]

    def keys(self) -> dict[str, Any]:
        keys, values = super().keys(), self.values()
        keys |= {"theme": self._theme, "corrects": self.text("corrects") or None}
        if keys.get("trim") == CUSTOM_TRIM:
            keys["trim"] = self.text("custom_trim")
            if not keys["trim"]:
                self.refuse("custom_trim", "Type the size, such as 5.5x8.25 or 130x200mm.")
        if "hide" in keys:
            keys["hide"] = [name for name in keys["hide"] if name != "nothing"]
        if prices := {market: values[key] for key, market in PRICES.items() if key in values}:
            keys["price"] = prices
        if any(isbns := self.isbns[: self.volumes]):
            keys["isbn"] = list(filter(None, self.isbns if all(isbns) else isbns))
        if self.is_dated:
            return keys | self.dated_keys()
        if not (sections := [SECTIONS.read(self.sections[n - 1]) for n in self.used_rows]):
            where = SECTIONS.id_of("count", 1) if self.sections else "arrangement"
            self.refuse(where, "Give at least one section a count of puzzles.")
        return {k: v for k, v in keys.items() if k not in ("start", "end")} | {"sections": sections}

    def fill(self, keys: Mapping[str, Any]) -> None:
        keys = {"arrangement": "days" if keys.get("week") else "sections", **keys}
        sections, isbns = keys.pop("sections", []), keys.pop("isbn", [])
        if not isinstance(sections, list) or not all(isinstance(each, dict) for each in sections):
            raise PressError("Each section of the spec must begin with [[sections]].")
        if len(sections) > MOST_ROWS:
            raise PressError(f"A book may have {MOST_ROWS} sections.")
        if any(not section.get("count") for section in sections):
            raise PressError("Each section of the spec needs a count.")
        rows = [SECTIONS.write({"level": ""} | section) for section in sections]
        if isinstance(theme := keys.get("theme"), dict):
            theme = self.desk.uploads.add_theme(theme)
        if isinstance(theme, str) and "." in theme:
            keys |= {"theme": theme, "own_theme": theme}
        if (trim := str(keys.get("trim", ""))) and not any(
            trim in each.trims for each in BINDINGS.values()
        ):
            keys |= {"trim": CUSTOM_TRIM, "custom_trim": trim}
        if keys.get("hide") == []:
            keys["hide"] = ["nothing"]
        prices = _price_fields(keys.pop("price", {}))
        super().fill(keys | prices)
        self.typed["isbn"] = list(map(str, isbns if isinstance(isbns, list) else [isbns]))
        self.sections = rows

    def place(self, location: Location, message: str) -> tuple[str, str]:
        return book_mistakes.place(self, location, message) or super().place(location, message)

    @property
    def _theme(self) -> str:
        """An own theme that has been removed gives way to the usual one."""
        theme = self.text("theme")
        is_removed = "." in theme and theme != self.text("own_theme")
        return THEMES[0] if is_removed or not theme else theme

    def _rows_of(self, rows: Rows) -> list[Row]:
        return self.sections if rows is SECTIONS else self.days

    def _row_id(self, what: str, index: int, key: str) -> str:
        if what == "week":
            return super()._row_id(what, index, key)
        number = self.used_rows[index]
        if key == "tag":  # The message is the same for each of these.
            filled = filter(self.sections[number - 1].get, ("tag", "job", "id", "imported"))
            key = next(filled, key)
        return SECTIONS.id_of(key if key in SECTIONS.fields else "level", number)

    def _file_spine(self) -> None:
        """A spine belongs to the printer that it was typed for, and is kept for that one."""
        typed_for = self.text("spine_for") or self.printer
        self.typed[f"spine_{typed_for}"] = self.typed.get("spine", [])
        self.typed["spine"] = self.typed.get(f"spine_{self.printer}", [])


def _price_fields(prices: object) -> dict[str, object]:
    """A spec may have one price in dollars, and may name a market by its currency."""
    markets = {each.currency.lower(): name for name, each in MARKETS.items()}
    given = prices if isinstance(prices, dict) else {"us": prices}
    return {f"price_{markets.get(key.lower(), key.lower())}": value for key, value in given.items()}
