"""A store of puzzles, and the work that fills it and draws on it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Self

from pipeline.engine.levels import Level
from pipeline.engine.ranges import RangeLike
from pipeline.errors import PressError
from pipeline.filters import Filter
from pipeline.jobs import producer
from pipeline.jobs.order import DEFAULT_BUDGET, Order
from pipeline.jobs.runners import LocalRunner, Runner
from pipeline.jobs.threads import thread_count
from pipeline.records import Job, Puzzle, Stock
from pipeline.settings import BROKER_VARIABLE, DB_VARIABLE, DEFAULT_DB
from pipeline.store import queries, schema
from pipeline.store.connection import Database


class Press:
    """`db` is a file path or a SQLAlchemy URL. With a Redis URL for `broker`, work goes to the
    workers; without one it runs on `threads` threads. Both default as on the command line."""

    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        broker: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._location = os.fspath(db or os.environ.get(DB_VARIABLE) or DEFAULT_DB)
        self._broker = os.environ.get(BROKER_VARIABLE) if broker is None else broker
        self._threads = thread_count(threads)
        self._opened: Database | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def generate(
        self,
        levels: Mapping[str, int],
        *,
        seed: int | None = None,
        kind: str = "9x9",
        symmetry: str = "rotate180",
        clues: RangeLike | None = None,
        rating: RangeLike | None = None,
        minutes: RangeLike | None = None,
        needs: str | Sequence[str] = (),
        budget: int = DEFAULT_BUDGET,
        watch: Callable[[Job], None] | None = None,
    ) -> Job:
        """Stores exactly so many new puzzles of each level, unless the job ends `short`."""
        order = Order.of(
            seed=seed,
            kind=kind,
            symmetry=symmetry,
            clues=clues,
            rating=rating,
            minutes=minutes,
            needs=needs,
            budget=budget,
        )
        counts = order.checked_counts(levels)
        database = self._database(create=True)
        with closing(self._runner(database)) as runner:
            job_id = producer.start_generation(database, runner, order, counts)
            return producer.see_through(database, runner, job_id, watch)

    def rerate(self, *, watch: Callable[[Job], None] | None = None) -> Job:
        """Rates again the stored puzzles that an older rater graded."""
        database = self._database()
        with closing(self._runner(database)) as runner:
            job_id = producer.start_rerating(database, runner)
            return producer.see_through(database, runner, job_id, watch)

    def query(self, where: Filter | None = None, *, limit: int | None = None) -> Iterator[Puzzle]:
        """Streams the stored puzzles that match, in order of id."""
        return queries.find(self._database(), where or Filter(), limit)

    def stats(self) -> list[Stock]:
        """The stock of each level."""
        with self._database().read() as connection:
            return queries.stock(connection)

    def book(self, title: str, levels: Mapping[str, int], out: Path) -> Path:
        """Generates puzzles and writes a book of them."""
        from pipeline.books.volume import write_volume

        job = self.generate(levels)
        if job.state != "done":
            raise PressError("The puzzles for this book could not be generated.")
        puzzles = sorted(
            self.query(Filter(job=job.id)), key=lambda p: (list(Level).index(p.level), p.minutes)
        )
        write_volume(out, title, puzzles)
        return out

    def upgrade(self) -> None:
        """Brings the database's schema up to date."""
        with closing(Database(self._location)) as database:
            schema.upgrade(database)

    def _database(self, *, create: bool = False) -> Database:
        self._opened = self._opened or schema.open_database(self._location, create=create)
        return self._opened

    def _runner(self, database: Database) -> Runner:
        if not self._broker:
            return LocalRunner(database, self._threads)
        from pipeline.jobs.broker import ClusterRunner

        return ClusterRunner(self._broker)
