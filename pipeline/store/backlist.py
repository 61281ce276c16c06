"""Enters in the ledger what an import says was printed elsewhere, once the import has succeeded.

A record goes to the series, volume, number, date and page that its label gives. One without a
number follows the record before it, even if that was rejected.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from dateutil import parser

from pipeline.errors import BadInput, PressError
from pipeline.model.editions import Edition
from pipeline.store.ledger import OUTSIDE, Ledger, Place
from pipeline.store.names import key_of
from pipeline.store.pending import Pending, PendingEntries

# A number may have a word before it, separators between its thousands, or zeros after a point.
_NUMBER = re.compile(
    r"[A-Za-z.#° ]{0,10}0*([1-9][0-9]{0,2}(?:[.,' ][0-9]{3}){1,2}|[1-9][0-9]{0,8})(?:[.,]0{0,2})?"
)
_IN_FIGURES = re.compile(r"[0-9]{1,2}[-/ ][0-9]{1,2}[-/ ][0-9]{2,4}\b")


class _Volume(NamedTuple):
    series: str
    number: int | None


class _Claim(NamedTuple):
    origin: str
    place: Place
    has_own_number: bool


def enter_backlist(ledger: Ledger, pending: PendingEntries, name: str) -> list[str]:
    """Publishes the records, as the series `name` unless they give their own. Returns warnings."""
    reader = _LabelReader(name, _is_day_first(pending))
    claims, seen = defaultdict[_Volume, list[_Claim]](list), set[str]()
    for block in pending.blocks():
        seen.update(ledger.homes_of([each.puzzle_id for each in block if each.puzzle_id]))
        for record in block:
            volume, claim = reader.read(record)
            if record.puzzle_id and record.puzzle_id not in seen:
                seen.add(record.puzzle_id)
                claims[volume].append(claim)
    # Volumes that give their own numbers go first, so that no other takes one of those.
    for volume in sorted(claims, key=lambda volume: volume.number is None):
        issue = _issue_for(ledger, volume, claims[volume])
        ledger.enter(issue, _places(claims[volume], ledger.numbers_of(issue), reader.warnings))
        if key_of(volume.series) != key_of(name):
            # It can then be found under the name that it was imported with, too.
            ledger.editions(issue).record(Edition(title=name.strip(), language=""), [], None)
        ledger.publish(issue)
    pending.clear()
    return reader.warnings


class _LabelReader:
    def __init__(self, name: str, day_first: bool) -> None:
        self._name, self._day_first, self.warnings = name.strip(), day_first, list[str]()
        self._spellings: dict[str, str] = {}
        self._last_numbers: dict[_Volume, int] = {}

    def read(self, record: Pending) -> tuple[_Volume, _Claim]:
        series, volume_number = record.label.get("book", self._name), self._number(record, "volume")
        if volume_number is None and re.fullmatch("[1-9][0-9]{0,8}", series):
            series, volume_number = self._name, int(series)
        volume = _Volume(self._spellings.setdefault(key_of(series), series), volume_number)
        own = self._number(record, "number")
        number = self._last_numbers[volume] = own or self._last_numbers.get(volume, 0) + 1
        place = Place(
            number, record.puzzle_id or "", self._date(record), self._number(record, "page")
        )
        return volume, _Claim(record.origin, place, own is not None)

    def _number(self, record: Pending, part: str) -> int | None:
        if found := _NUMBER.fullmatch(text := record.label.get(part, "")):
            return int(re.sub("[^0-9]", "", found[1]))
        if text:
            self.warnings.append(
                f"{record.origin}: the {part} {text!r} is not a number above 0, and is not kept."
            )
        return None

    def _date(self, record: Pending) -> str | None:
        if (text := record.label.get("date")) and not (date := _date_in(text, self._day_first)):
            self.warnings.append(f"{record.origin}: {text!r} is not a date, and is not kept.")
        return date if text else None


def _issue_for(ledger: Ledger, volume: _Volume, claims: list[_Claim]) -> int:
    """Records with their own numbers join the last volume, if it has room for all of them."""
    try:
        earlier = ledger.outside_issues(volume.series)
    except PressError as error:
        raise BadInput(f"{claims[0].origin}: {error} Nothing was published.") from None
    if volume.number is not None:
        same = (issue.id for issue in earlier if issue.volume == volume.number)
        return next(same, 0) or ledger.create(volume.series, volume.number, OUTSIDE, numbered=True)
    if earlier and earlier[-1].published:
        taken = ledger.numbers_of(earlier[-1].id)
        if all(claim.has_own_number and claim.place.number not in taken for claim in claims):
            return earlier[-1].id
    return ledger.next_issue(volume.series)


def _places(claims: list[_Claim], taken: set[int], warnings: list[str]) -> Iterator[Place]:
    last = max(*taken, *(claim.place.number for claim in claims), 0)
    for origin, place, _ in claims:
        if place.number in taken:
            last += 1
            warnings.append(f"{origin}: number {place.number} is taken, so this is number {last}.")
            yield place._replace(number=last)
        else:
            taken.add(place.number)
            yield place


def _is_day_first(pending: PendingEntries) -> bool:
    """Dates such as 01/02/2027 are read in the order that the others in the file must have."""
    orders, unclear = set[bool](), None
    for record in (record for block in pending.blocks() for record in block):
        if _IN_FIGURES.match(text := record.label.get("date", "")):
            first, second = map(int, re.split("[-/ ]", text)[:2])
            if max(first, second) > 12:
                orders.add(first > 12)
            elif first != second:
                unclear = unclear or record
    if unclear and len(orders) != 1:
        raise BadInput(
            f"{unclear.origin}: {unclear.label['date']} may have the day or the month first. "
            "Write dates such as 2027-01-31. Nothing was published."
        )
    return orders == {True}


def _date_in(text: str, day_first: bool) -> str | None:
    """A date with dots has the day first, and one that begins with the year has the month next."""
    with suppress(ValueError):
        return datetime.fromisoformat(text).date().isoformat()
    day_first = not re.match("[0-9]{4}", text) and (day_first or "." in text)
    with suppress(ValueError, OverflowError):
        # If some part is missing, two defaults for it give two dates.
        defaults = datetime(2000, 1, 1), datetime(2004, 3, 2)
        one, other = (
            parser.parse(text, default=d, dayfirst=day_first, ignoretz=True) for d in defaults
        )
        return one.date().isoformat() if one == other else None
    return None
