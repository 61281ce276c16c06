"""Finds the field of a book's form that a message is about, where no key of a spec names it."""

import re
from typing import TYPE_CHECKING

from pipeline.press.books import MARKETS
from pipeline.press.uploads import plain_name
from pipeline.web.forms.book_fields import CUSTOM_TRIM, PRICES
from pipeline.web.forms.form import Location
from pipeline.web.forms.rows import SECTIONS

if TYPE_CHECKING:
    from pipeline.web.forms.book import BookForm

_CLASH = re.compile(r"' (was built with other|is published with other|is a feed|is being built)")


def place(form: "BookForm", location: Location, message: str) -> tuple[str, str] | None:
    """Gives the field's id, and the message without the name of its key."""
    if _CLASH.search(message):
        return _field_of_clash(form, message), message
    if message.startswith("This book has"):
        return _field_of_length(form), message
    key, _, cause = message.partition(": ")
    if location and key not in form.FIELDS:
        key, cause = str(location[0]), message
    match key:
        case "sections" if len(location) < 2:
            return _field_of_length(form), cause
        case "theme" if "." in form.text("theme"):
            name = plain_name(form.text("theme"))
            return "own_theme", cause if cause.startswith(name) else f"{name}: {cause}"
        case "isbn":
            return f"isbn-{_volume_of_isbn(form.isbns, cause)}", cause
        case "price":
            named = (name for name, market in PRICES.items() if MARKETS[market].currency in cause)
            return next(named, "price_us"), cause
        case "trim" if form.text("trim") == CUSTOM_TRIM:
            return "custom_trim", cause
        case "trim" if " has no " in cause:
            return key, f"{cause.partition('. Choose')[0]}. Choose another size from the list."
        case "week" if "one volume" in cause:
            return "volumes", cause
    if key in SECTIONS.fields and not form.text(key) and not location:
        rows = (number for number in form.used_rows if form.sections[number - 1].get(key))
        return next(((SECTIONS.id_of(key, number), cause) for number in rows), None)
    return None


def _field_of_clash(form: "BookForm", message: str) -> str:
    """Whoever is editing a book means that book, and needs to say only that it may be replaced."""
    if form.text("purpose") and "was built" in message:
        return "replace"
    return "series" if form.text("series") else "title"


def _field_of_length(form: "BookForm") -> str:
    return "end" if form.is_dated else SECTIONS.id_of("count", form.used_rows[0])


def _volume_of_isbn(isbns: list[str], cause: str) -> int:
    """Gives the last volume whose ISBN is quoted, or else the first that has none."""
    quoted = [number for number, isbn in enumerate(isbns, 1) if isbn and repr(isbn) in cause]
    return quoted[-1] if quoted else isbns.index("") + 1 if "" in isbns else 1
