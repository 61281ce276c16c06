"""Describes each series of the catalogue for a desk, with the jobs that made its files there."""

import json
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal

from pipeline.errors import NotFound, PressError
from pipeline.jobs.actions import action_of
from pipeline.model.editions import Edition
from pipeline.model.records import Book
from pipeline.store import Store
from pipeline.store.editions import is_same
from pipeline.store.ledger import FEED, OUTSIDE
from pipeline.store.names import key_of

SeriesType = Literal["book", "feed", "outside"]

_TYPES: dict[str, SeriesType] = {FEED: "feed", OUTSIDE: "outside"}


@dataclass(frozen=True, kw_only=True)
class SeriesEdition:
    """An edition of one volume, or of a feed."""

    name: str
    title: str
    language: str
    printer: str | None
    trim: str | None
    binding: str | None
    large_print: bool
    isbn: str | None
    pages: int | None
    published: bool
    job: int | None


@dataclass(frozen=True, kw_only=True)
class SeriesVolume:
    """A volume with its editions. A feed is all one volume."""

    volume: int
    puzzles: int
    published: bool
    editions: list[SeriesEdition]


@dataclass(frozen=True, kw_only=True)
class Series:
    """A series of books, a feed, or puzzles that were printed elsewhere."""

    name: str
    type: SeriesType
    puzzles: int
    published: bool
    first_date: str | None
    last_date: str | None
    volumes: list[SeriesVolume]


_TRAITS = [each.name for each in fields(SeriesEdition) if each.name not in ("name", "job")]


class SeriesList:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Series]:
        return self._described(self._store.catalogue.books())

    def latest(self, count: int) -> list[Series]:
        names = self._store.catalogue.latest_names(count)
        return self._described(
            [book for name in names for book in self._store.catalogue.books(name)]
        )

    def named(self, name: str) -> Series:
        return self._described(self._books_of(name))[0]

    def names(self) -> list[str]:
        return self._store.catalogue.names()

    def present_name(self, name: str) -> str | None:
        """Follows a series that may have been renamed. It gives None for one that is released."""
        with self._store.catalogue.reading() as ledger:
            issues = ledger.issues_of(name) or ledger.issues_once_of(name)
        return next((issue.title for issue in issues if not issue.draft), None)

    def require_known(self, name: str) -> None:
        """The title of an edition will do too."""
        if unknown := self._store.catalogue.unknown(name):
            raise NotFound(unknown)

    def is_other(self, name: str, own: str) -> bool:
        """Tells whether a name is that of a series other than `own`."""
        return key_of(name) != key_of(own) and bool(self._store.catalogue.books(name))

    def has_edition(self, name: str, volume: int, edition: Edition) -> bool:
        books = (book for book in self._store.catalogue.books(name) if book.volume == volume)
        return any(is_same(each, edition) for book in books for each in book.editions)

    def made_by(self, job_id: int) -> str | None:
        """Names the series that a job builds or imports, unless that is released."""
        settings = self._store.jobs.get(job_id).settings
        name = (settings.get("claim") or [settings.get("published")])[0]
        return self.present_name(name) if name else None

    def keys_of(self, name: str, volume: int | None, edition: str | None) -> dict[str, Any]:
        """Gives the spec that builds an edition again: by default, the last volume's first."""
        book, found = self._edition(name, volume, edition)
        keys = (found and found.spec) or self._recovered_keys(book, found)
        is_own_title = key_of(keys.get("title", "Sudoku")) == key_of(book.title)
        keys = {"title": "Sudoku"} | {key: value for key, value in keys.items() if key != "series"}
        return keys if is_own_title else keys | {"series": book.title}

    def built_with(self, name: str, edition: str) -> list[str]:
        """Names an edition and those of the other volumes that the same build made."""
        editions = [each for book in self._store.catalogue.books(name) for each in book.editions]
        builds = {_build_of(each) for each in editions if str(each) == edition}
        return [edition, *(str(e) for e in editions if e.folder and _build_of(e) in builds)]

    def jobs_by_day(self, name: str, edition: str | None) -> dict[str, int]:
        """Gives the job that made the files of each day of a feed, if a desk has them."""
        jobs, chosen = self._jobs_by_folder(), self._edition(name, None, edition)[1]
        with self._store.catalogue.reading() as ledger:
            days = {issue.id: issue.day for issue in ledger.issues_of(name)}
            editions = ledger.editions_of_series(name)
        return {
            days[each.publication_id]: jobs[each.edition.folder]
            for each in editions
            if each.edition.folder in jobs and each.edition == chosen
        }

    def _books_of(self, name: str) -> list[Book]:
        if not (books := self._store.catalogue.books(name)):
            raise NotFound(self._store.catalogue.unknown(name) or f"{name!r} is not a series.")
        return books

    def _edition(
        self, name: str, volume: int | None, edition: str | None
    ) -> tuple[Book, Edition | None]:
        """A volume whose build has not finished has no edition."""
        books = [book for book in self._books_of(name) if volume in (None, book.volume)]
        for book in reversed(books):
            for each in book.editions:
                if edition in (None, str(each)):
                    return book, each
        if edition or not books:
            raise NotFound(f"{name!r} has no such volume or edition.")
        return books[-1], None

    def _recovered_keys(self, book: Book, edition: Edition | None) -> dict[str, Any]:
        """The first release kept no spec, but the ledger has what decided the puzzles."""
        with self._store.catalogue.reading() as ledger:
            issues = [issue for issue in ledger.issues_of(book.title) if not issue.draft]
        if issues[0].contents == OUTSIDE:
            raise PressError(f"{book.title!r} was printed elsewhere, so it has no spec.")
        keys: dict[str, Any] = {"title": edition.title if edition else book.title}
        if issues[0].contents == FEED:
            return keys | {"start": issues[0].day, "end": issues[-1].day}
        first, *_ = sections = json.loads(issues[0].contents)
        if "week" in first:
            return keys | {"start": first["from"], "end": first["to"], "week": first["week"]}
        return keys | {"sections": sections, "volumes": issues[-1].volume}

    def _described(self, books: list[Book]) -> list[Series]:
        contents, jobs = self._store.catalogue.contents_by_series(), self._jobs_by_folder()
        return [
            _series(list(volumes), _TYPES.get(contents.get(key_of(name), ""), "book"), jobs)
            for name, volumes in groupby(books, attrgetter("title"))
        ]

    def _jobs_by_folder(self) -> dict[str | None, int]:
        rows = (row for action in ("book", "feed") for row in self._store.jobs.find(action=action))
        return {str(at): row.id for row in rows if (at := action_of(row).desk_folder(row))}


def _build_of(edition: Edition) -> str | None:
    """Gives the folder that a build was given. A volume has a folder of its own within that."""
    if edition.folder and edition.pages:
        return posixpath.dirname(edition.folder)
    return edition.folder


def _series(books: list[Book], type_: SeriesType, jobs: Mapping[str | None, int]) -> Series:
    def described(edition: Edition) -> SeriesEdition:
        traits = {name: getattr(edition, name) for name in _TRAITS}
        return SeriesEdition(name=str(edition), job=jobs.get(_build_of(edition)), **traits)

    return Series(
        name=books[0].title,
        type=type_,
        puzzles=sum(book.puzzles for book in books),
        published=any(book.published for book in books),
        first_date=min(filter(None, (book.first_date for book in books)), default=None),
        last_date=max(filter(None, (book.last_date for book in books)), default=None),
        volumes=[
            SeriesVolume(
                volume=book.volume,
                puzzles=book.puzzles,
                published=book.published,
                editions=list(map(described, book.editions)),
            )
            for book in books
        ],
    )
