"""Holds the operations that the desk's pages and its API share."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel

from pipeline.errors import NotFound, PressError
from pipeline.model.dates import parse_date
from pipeline.model.filters import Filter
from pipeline.model.printed import PrintedPuzzle
from pipeline.model.records import Job
from pipeline.press.service import Service
from pipeline.web.schemas import BookOrder, FeedOrder, FileOrder, OfDays, OfEdition, Ordered
from pipeline.web.wording import without_flags

Order = TypeVar("Order", BookOrder, FeedOrder)
Value = TypeVar("Value")

_MOST_PICTURES, _MOST_TOKENS = 100, 1000


@dataclass(frozen=True)
class Day:
    puzzle: PrintedPuzzle
    job: int | None  # It made the day's files, if this desk has them.


class Desk:
    def __init__(
        self,
        db: str | None,
        broker: str | None,
        threads: int | None,
        books: Path,
        shared: str | None = None,
    ) -> None:
        self.press = Service(db, broker=broker, threads=threads, shared=shared)
        bench = self.press.workbench(books)
        self.jobs, self.uploads, self.series = bench.jobs, bench.uploads, bench.series
        self.downloads, self.previews = bench.downloads, bench.previews
        self._own_folders = re.compile(re.escape(str(books.absolute())) + r"(/uploads)?/\w{16}/")
        self._pictures, self._started = dict[str, bytes](), dict[str, int]()
        self._starting = threading.Lock()

    def open(self) -> None:
        self.downloads.enter_old_files()
        self.jobs.open()

    def close(self) -> None:
        self.jobs.close()
        self.press.close()

    def words(self, message: str) -> str:
        """Takes flags and the desk's own folders out of a message of the library."""
        return without_flags(self._own_folders.sub("", message))

    def shown(self, job: Job) -> Job:
        return replace(job, errors=tuple(map(self.words, job.errors)))

    def validated(self, model: type[Order], keys: dict[str, Any]) -> Order:
        return model.model_validate(keys, context=self.uploads)

    def spec_of(self, which: OfEdition) -> dict[str, Any]:
        """Gives the keys that build an edition again, with its files as uploads."""
        return self.uploads.with_ids(self.series.keys_of(which.name, which.volume, which.edition))

    def order(self, order: Ordered, token: str | None) -> Job:
        return self._once(token, order, lambda: self.jobs.generate(**order.model_dump()))

    def build(self, order: BookOrder, token: str | None, rename: bool = False) -> Job:
        """With `rename`, the series first takes the book's title as its name."""

        def start() -> Job:
            name, editions = order.series_name, self._corrected_by(order)
            if not rename:
                return self.jobs.book(order, order.replace, editions)
            self.press.rename(name, order.title)
            try:
                return self.jobs.book(
                    order.model_copy(update={"series": ""}), order.replace, editions
                )
            except PressError:
                self.press.rename(order.title, name)
                raise

        return self._once(token, order, start)

    def consequences(self, order: BookOrder) -> list[str]:
        return self.previews.consequences(order, self._corrected_by(order))

    def feed(self, order: FeedOrder, token: str | None) -> Job:
        return self._once(token, order, lambda: self.jobs.feed(order))

    def read_file(self, order: FileOrder, token: str | None) -> Job:
        def start() -> Job:
            file = self.uploads.with_puzzles(order.file, order.kind)
            if order.action == "import":
                return self.jobs.import_(file, order.kind, order.tag, order.published)
            return self.jobs.answer(order.action, file, order.kind)

        return self._once(token, order, start)

    def days(self, which: OfDays) -> dict[str, Day]:
        """Gives the days of a feed within a range, in order."""
        if self.series.named(which.name).type != "feed":
            raise PressError(f"{which.name!r} is not a feed.")
        first, last = (str(parse_date(day)) if day else "" for day in (which.start, which.end))
        jobs = self.series.jobs_by_day(which.name, which.edition)
        return {
            each.date: Day(each, jobs.get(each.date))
            for each in self.press.query(Filter(book=which.name), sort="number")
            if isinstance(each, PrintedPuzzle) and each.date
            if first <= each.date <= (last or each.date)
        }

    def keep_picture(self, png: bytes) -> str:
        """Keeps a preview's picture for a while, and gives its address."""
        _remember(self._pictures, key := sha256(png).hexdigest()[:32], png, _MOST_PICTURES)
        return f"/api/pictures/{key}.png"

    def picture(self, key: str) -> bytes:
        if not (png := self._pictures.get(key)):
            raise NotFound("That picture is no longer kept. Ask for the preview again.")
        return png

    def _corrected_by(self, order: BookOrder) -> list[str]:
        return self.series.built_with(order.series_name, order.corrects) if order.corrects else []

    def _once(self, token: str | None, order: BaseModel, start: Callable[[], Job]) -> Job:
        """The same order with the same token starts one job, however often it is sent."""
        if not token:
            return start()
        key = sha256(f"{token} {order!r}".encode(errors="replace")).hexdigest()
        with self._starting:
            if key not in self._started:
                _remember(self._started, key, start().id, _MOST_TOKENS)
            return self.jobs.job(self._started[key])


def _remember(kept: dict[str, Value], key: str, value: Value, most: int) -> None:
    """The oldest entry makes way for the new one."""
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]


async def _desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk_of)]
