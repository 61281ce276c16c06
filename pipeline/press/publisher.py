"""The methods of `Press` that make books and feeds, and that look after the ledger."""

import os
from collections.abc import Callable
from dataclasses import replace as with_changes
from datetime import date as Date
from pathlib import Path
from typing import Any

from pipeline.errors import PressError, file_errors
from pipeline.jobs import lifecycle
from pipeline.jobs.actions.feed import FEED
from pipeline.jobs.producer import Producer, Watcher
from pipeline.model.dates import parse_date
from pipeline.model.printed import Feed, NearMatch
from pipeline.model.records import Book, Job, Proof, Provenance, Volume
from pipeline.press import finding, starting
from pipeline.press.base import Connected
from pipeline.press.grids import GridLike
from pipeline.storage import is_url
from pipeline.storage.files import output_name
from pipeline.store.job_transaction import JobRow


class Publisher(Connected):
    def book(
        self,
        spec: str | os.PathLike[str] | None = None,
        *,
        out: str | os.PathLike[str],
        replace: bool = False,
        overwrite: bool = False,
        watch: Watcher | None = None,
        on_volume: Callable[[Volume], None] | None = None,
        **settings: Any,
    ) -> list[Volume]:
        """Builds a series from a TOML spec, from the same keys as keywords, or from both."""
        made: list[Volume] = []

        def add(volume: Volume) -> None:
            """The job keeps absolute paths, but the caller gets `out` back as it was given."""
            folder = volume.folder if is_url(str(out)) else Path(out, Path(volume.folder).name)
            made.append(with_changes(volume, folder=str(folder)))
            if on_volume:
                on_volume(made[-1])

        job = self._start_book(spec, out, replace, overwrite, settings, detach=False)
        Producer(self._backend, job, watch, on_volume=add).run()
        return made

    def start_book(
        self,
        spec: str | os.PathLike[str] | None = None,
        *,
        out: str | os.PathLike[str],
        replace: bool = False,
        overwrite: bool = False,
        **settings: Any,
    ) -> Job:
        """Leaves to the workers what `book` would do. `out` must be in shared storage."""
        self._require_workers_for(detach=True)
        job = self._start_book(spec, out, replace, overwrite, settings, detach=True)
        return Producer(self._backend, job).detach()

    def feed(
        self,
        spec: str | os.PathLike[str] | None = None,
        *,
        out: str | os.PathLike[str],
        overwrite: bool = False,
        watch: Watcher | None = None,
        **settings: Any,
    ) -> Feed:
        """Makes and publishes a puzzle for each date. `from` and `to` are `start` and `end`."""
        from pipeline.press.books import FeedSpec, feed_settings, load

        with file_errors(out):
            checked = load(FeedSpec, spec, settings)
            wanted = feed_settings(self._backend, checked, _folder(out), overwrite)
            if not is_url(wanted.out):
                Path(wanted.out).mkdir(parents=True, exist_ok=True)
        job = Producer(self._backend, lifecycle.start(self._backend, FEED, wanted), watch).run()
        first, last = (day.isoformat() for day in (checked.days[0], checked.days[-1]))
        return Feed(
            title=checked.title, folder=str(out), days=job.done, first_date=first, last_date=last
        )

    def proof(self, folder: str | os.PathLike[str]) -> list[Proof]:
        """Proofs the folder of a volume or a feed, or each volume in a series' folder."""
        from pipeline.press.proofs import proof

        with file_errors(folder):
            return list(proof(self._backend, os.fspath(folder)))

    def books(self) -> list[Book]:
        """Lists every volume and feed in the ledger, with its editions."""
        return self._backend.store().catalogue.books()

    def publish(self, title: str, *, volume: int | None = None) -> None:
        """Marks a series as published, so that its puzzles are not released by mistake."""
        self._backend.store().catalogue.publish(title, volume)

    def release(
        self,
        title: str,
        *,
        volume: int | None = None,
        start: str | Date | None = None,
        force: bool = False,
        on_release: Callable[[list[Book]], None] | None = None,
    ) -> None:
        """Drops a series from the ledger, and returns its puzzles to the stock.

        What is published needs `force`. `start` spares the earlier days of a feed. `on_release` is
        first called with what would go, and can stop that by raising an error.
        """

        def approve(books: list[Book]) -> None:
            if (published := [book for book in books if book.published]) and not force:
                raise PressError(
                    f"Volume {published[0].volume} of {published[0].title!r} is published, so its "
                    f"{published[0].puzzles:,} puzzles stay used. To undo that, give --force."
                )
            if on_release:
                on_release(books)

        since = None if start is None else parse_date(start).isoformat()
        self._backend.store().catalogue.release(title, volume, since, approve)

    def rename(self, old: str, new: str) -> None:
        """Gives a series another name. It keeps its puzzles, and its editions keep their titles."""
        self._backend.store().catalogue.rename(old, new)

    def find(self, key: str) -> Provenance | None:
        """Looks up an id, or a puzzle in any disguise."""
        return finding.find(self._backend.store(), key)

    def find_printed(
        self,
        book: str,
        *,
        volume: int | None = None,
        number: int | None = None,
        date: str | Date | None = None,
        edition: str | None = None,
    ) -> Provenance | None:
        """Looks up a puzzle by its number or its date in a series or a feed."""
        if number is None and date is None:
            raise PressError("Give the puzzle's number or its date.")
        day = None if date is None else parse_date(date).isoformat()
        return self._backend.store().catalogue.printed_at(book, volume, number, day, edition)

    def nearest(self, puzzle: GridLike) -> list[NearMatch]:
        """Lists the printed puzzles that differ from a grid in two cells at most, nearest first."""
        return finding.nearest(self._backend.store(), puzzle)

    def _start_book(
        self,
        spec: str | os.PathLike[str] | None,
        out: str | os.PathLike[str],
        replace: bool,
        overwrite: bool,
        keys: dict[str, Any],
        detach: bool,
    ) -> JobRow:
        from pipeline.press.books import book_settings, load_spec

        with file_errors(out):
            checked, folder = load_spec(spec, keys), _folder(out)
            starting.require_writable_by_book(self._backend, folder, detach)
            wanted = book_settings(
                self._backend,
                checked,
                folder,
                replace=replace,
                overwrite=overwrite,
                downloadable=False,
            )
            return starting.start_book(self._backend, wanted)


def _folder(out: str | os.PathLike[str]) -> str:
    return str(out) if is_url(output_name(out)) else str(Path(out).absolute())
