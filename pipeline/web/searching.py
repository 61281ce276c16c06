"""Finds the puzzles that a search asks for, a page at a time or as one file."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from pipeline.errors import NotFound, PressError
from pipeline.formats.writing import ONE_A_FILE
from pipeline.model.filters import Filter
from pipeline.model.printed import PrintedPuzzle
from pipeline.model.records import Provenance, Puzzle
from pipeline.press.downloads import Download, file_name
from pipeline.press.service import Service, default_sort
from pipeline.web.limits import LONGEST_ID, LONGEST_PAGE, MOST_EXPORTED, MOST_IN_A_WORKBOOK
from pipeline.web.schemas import Export, Paging, RequestModel, Search, Text

_MOST_BY_EXTENSION = dict.fromkeys(ONE_A_FILE, 1) | {".xlsx": MOST_IN_A_WORKBOOK}


@dataclass(frozen=True)
class PuzzlePage:
    """Some of the puzzles that match."""

    items: list[PrintedPuzzle | Puzzle]
    next: str | None
    previous: str | None
    total: int
    skipped: int | None


class Cursor(RequestModel):
    """A place among the matches of a search. The page lies after an id, or else before one."""

    search: dict[str, Any] = Field({})
    limit: int = Field(default=100, ge=1, le=LONGEST_PAGE)
    after: Text | None = None
    before: Text | None = None
    skipped: int | None = Field(0, ge=0, lt=2**31)  # So many matches come before the page.

    @classmethod
    def of(cls, query: Paging) -> Self:
        """An id alone is a cursor too, and means the puzzles after that one."""
        if len(query.cursor or "") <= LONGEST_ID:
            after = query.cursor or None
            return cls(search=query.given, after=after, skipped=None if after else 0)
        try:
            cursor = cls.model_validate_json(urlsafe_b64decode(f"{query.cursor}=="))
        except ValueError:
            raise PressError("cursor: it is not one that this desk gave.") from None
        if others := [key for key, value in query.given.items() if cursor.search.get(key) != value]:
            raise PressError(f"cursor: it belongs to a search with another {others[0]}.")
        return cursor

    def __str__(self) -> str:
        data = self.model_dump_json(exclude_defaults=True).encode()
        return urlsafe_b64encode(data).decode().rstrip("=")


def printed_puzzle(press: Service, search: Search) -> Provenance | None:
    """Finds the one puzzle that a search names by its number or its date, if it does so."""
    if not (search.number or search.date):
        return None
    if not search.book:
        raise PressError("book: name the book that the puzzle is in.")
    place = {key: getattr(search, key) or None for key in ("volume", "number", "date", "edition")}
    if not (found := press.find_printed(search.book, **place)):
        key, value = ("number", search.number) if search.number else ("date", search.date)
        raise NotFound(f"{key}: {search.book!r} has no puzzle with the {key} {value}.")
    return found


def page_of(press: Service, query: Paging) -> PuzzlePage:
    cursor = Cursor.of(query)
    limit = query.limit or cursor.limit
    search = Search.model_validate(cursor.search)
    where, within = _selected(press, search)
    sort, skipped = (search.sort or default_sort(where)).lower(), cursor.skipped
    is_printed_order = sort.removeprefix("-") == "number"
    if is_printed_order and skipped is not None:  # A book may show one id several times.
        rows = press.query(where, sort=sort, limit=skipped + limit + 1, **within)
        found = list(islice(rows, skipped, None))
        has_previous, has_next = skipped > 0, len(found) > limit
    elif cursor.before:
        backwards = sort[1:] if sort.startswith("-") else f"-{sort}"
        rows = press.query(where, sort=backwards, after=cursor.before, limit=limit + 1, **within)
        found = list(rows)
        has_previous, has_next, found = len(found) > limit, True, found[:limit][::-1]
    else:
        found = list(press.query(where, sort=sort, after=cursor.after, limit=limit + 1, **within))
        has_previous, has_next = bool(cursor.after), len(found) > limit
    items, skipped = found[:limit], skipped if has_previous else 0

    def moved(by: int, **place: str) -> str:
        there = None if skipped is None else max(0, skipped + by)
        return str(Cursor(search=cursor.search, limit=limit, skipped=there, **place))

    return PuzzlePage(
        items=items,
        next=moved(len(items), after=items[-1].id) if items and has_next else None,
        previous=moved(-limit, before=items[0].id) if items and has_previous else None,
        total=(press.count_places if is_printed_order else press.count)(where, **within),
        skipped=skipped,
    )


def export(press: Service, query: Export, folder: Path) -> Download:
    """Writes the matching puzzles into a folder. Too many are refused, and never cut short."""
    most = _MOST_BY_EXTENSION.get(f".{query.format}", MOST_EXPORTED)
    where, within = _selected(press, query)
    if not (matches := press.count(where, **within)):
        raise NotFound("No puzzle matches.")
    if min(query.limit or matches, matches) > most:
        raise PressError(
            f"limit: a download of {query.format} holds {most:,} at most, and {matches:,} "
            "puzzles match. Narrow the search, or ask for fewer."
        )
    file, limit = folder / f"puzzles.{query.format}", min(query.limit or most, most)
    press.export(
        file,
        where,
        sort=query.sort or None,
        limit=limit,
        solved=query.solved,
        numbers=query.numbers,
        **within,
    )
    words = [query.book, query.kind, *query.level[:3], *query.id[:1], query.number, query.date]
    contents = "solution" if query.solved and most == 1 else "puzzle" + "s" * (matches > 1)
    return Download(file, file_name(*words, f"{contents}.{query.format}"))


def _selected(press: Service, search: Search) -> tuple[Filter, dict[str, Any]]:
    where, within = search.where, {"volume": search.volume, "edition": search.edition or None}
    if found := printed_puzzle(press, search):
        return replace(where, id=found.record.id), within | {"volume": found.volume}
    return where, within
