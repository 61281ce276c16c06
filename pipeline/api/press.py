"""A store of puzzles, and the work that fills it and draws on it."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from pipeline.api import exporting, importing, spreading
from pipeline.api.grids import one_grid
from pipeline.api.site import Site
from pipeline.engine.identity import ID_LENGTH, puzzle_ids
from pipeline.errors import PressError
from pipeline.formats.writing import Style, format_of
from pipeline.jobs import producer, steering
from pipeline.jobs.order import DEFAULT_BUDGET, Order
from pipeline.jobs.producer import Watcher
from pipeline.jobs.runners import Runner
from pipeline.kinds import KINDS
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter
from pipeline.model.grid import BLANK, Grids
from pipeline.model.ranges import RangeLike
from pipeline.model.records import Audit, Book, Job, Proof, Provenance, Puzzle, Stock, Volume
from pipeline.model.rows import as_record
from pipeline.store import ledger, queries, reports, schema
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
        self._site = Site(db, broker, threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._site.close()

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
        detach: bool = False,
        watch: Watcher | None = None,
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
        self._require_workers_for(detach)
        with self._site.runner(create=True) as runner:
            job_id = producer.start_generation(self._site.database(), runner, order, counts)
            return self._follow(runner, job_id, detach, watch)

    def import_puzzles(
        self,
        inputs: Sequence[str | os.PathLike[str]],
        *,
        kind: str | None = None,
        tag: str | None = None,
        published: str | None = None,
        report: str | os.PathLike[str] | None = None,
        dry_run: bool = False,
        watch: Watcher | None = None,
    ) -> Audit:
        """Checks and rates the puzzles in some files, and stores those that are proper and new."""
        names = [
            os.fspath(n) for n in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
        ]
        settings = importing.settings_for(
            names, kind, tag, published, Path(report) if report else None
        )
        if dry_run:
            return Audit(outcomes=importing.rehearse(self._site, settings), job=None)
        with self._site.runner(create=True) as runner:
            started = importing.begin(self._site, runner, settings)
            importing.run(self._site, runner, started, watch)
        job = self.job(started.id)
        return Audit(outcomes=job.outcomes, job=job)

    def rerate(self, *, watch: Watcher | None = None) -> Job:
        """Rates again the stored puzzles that an older rater graded."""
        with self._site.runner() as runner:
            job_id = producer.start_rerating(self._site.database(), runner)
            return self._follow(runner, job_id, False, watch)

    def job(self, job_id: int) -> Job:
        with self._site.database().read() as connection:
            return reports.report(connection, job_id)

    def jobs(self, *, limit: int = 50) -> list[Job]:
        """The latest jobs, newest first."""
        with self._site.database().read() as connection:
            return reports.latest(connection, limit)

    def resume(self, job_id: int, *, detach: bool = False, watch: Watcher | None = None) -> Job:
        """Goes on with a job that was interrupted or failed, here or on the workers."""
        action = self.job(job_id).action
        if action in ("solve", "rate") or (detach and action == "import"):
            raise PressError(
                f"Job {job_id} reads an input: use `sudoku-press jobs resume {job_id}`."
            )
        if detach and action == "book":
            raise PressError(f"Job {job_id} builds a book here, and cannot be detached.")
        self._require_workers_for(detach)
        with self._site.database().write() as connection:
            steering.set_keeper(connection, job_id, at_desk=False)
            book = action == "book" and steering.reopen(connection, job_id, on_workers=False)
        if book:
            from pipeline.api import book_jobs

            book_jobs.run(self._site, book)
            return self.job(job_id)
        with self._site.runner() as runner:
            job = spreading.reopen(self._site, runner, job_id)
            if action == "import":
                importing.run(self._site, runner, job, watch)
            return self._follow(runner, job_id, detach, watch)

    def cancel(self, job_id: int) -> Job:
        """Stops a job for good. What it has stored is kept."""
        with self._site.database().write() as connection:
            steering.cancel(connection, job_id)
        return self.job(job_id)

    def query(
        self,
        where: Filter | None = None,
        *,
        sort: str | None = None,
        after: str | None = None,
        limit: int | None = None,
        sample: int | None = None,
        seed: int | None = None,
    ) -> Iterator[Puzzle]:
        """Streams the stored puzzles that match. `after` is the last id of the page before."""
        selection = _selection(where, sort, after, limit, sample, seed)
        pages = queries.pages(self._site.database(), selection)
        return (as_record(row) for page in pages for row in page)

    def count(self, where: Filter | None = None) -> int:
        with self._site.database().read() as connection:
            return queries.count(connection, where or Filter())

    def find(self, key: str) -> Provenance | None:
        """Looks up an id, or a puzzle in any disguise."""
        ids = list(normalised(Filter(id=key)).id[:1])
        if len(key) > 2 * ID_LENGTH or BLANK in key:
            grid = one_grid(key, None)
            alike = (k.layout for k in KINDS.values() if k.layout.size == grid.layout.size)
            ids = [puzzle_ids(Grids(layout, grid.data))[0] for layout in alike]
        with self._site.database().read() as connection:
            return next(filter(None, (ledger.provenance(connection, key) for key in ids)), None)

    def export(
        self,
        file: str | os.PathLike[str],
        where: Filter | None = None,
        *,
        sort: str | None = None,
        after: str | None = None,
        limit: int | None = None,
        sample: int | None = None,
        seed: int | None = None,
        publish: str | None = None,
        solved: bool = False,
        numbers: bool = False,
    ) -> int:
        """Writes what `query` would give, in the format of the extension. Returns how many."""
        path, selection = Path(file), _selection(where, sort, after, limit, sample, seed)
        format_of(path)
        if publish is not None:
            return exporting.publish(
                self._site.database(), path, selection, Style(solved, numbers), publish
            )
        return exporting.export(self._site.database(), path, selection, Style(solved, numbers))

    def stats(self) -> list[Stock]:
        """The stock of each level: of classic puzzles, and of any other kind that is stored."""
        with self._site.database().read() as connection:
            return queries.stock(connection)

    def book(
        self,
        spec: str | os.PathLike[str] | None = None,
        *,
        out: str | os.PathLike[str],
        replace: bool = False,
        watch: Watcher | None = None,
        on_volume: Callable[[Volume], None] | None = None,
        **settings: Any,
    ) -> list[Volume]:
        """Builds a series from a TOML spec, from the same keys as keywords, or from both."""
        from pipeline.api.books import build
        from pipeline.publishing.spec import load_spec

        made = []
        for volume in build(self._site, load_spec(spec, settings), Path(out), replace, watch):
            made.append(volume)
            if on_volume:
                on_volume(volume)
        return made

    def proof(self, folder: str | os.PathLike[str]) -> list[Proof]:
        """Proofs a volume's folder, or each volume in a series' folder."""
        from pipeline.api.books import proof

        return list(proof(self._site, Path(folder)))

    def books(self) -> list[Book]:
        """Every volume in the ledger."""
        with self._site.database().read() as connection:
            return ledger.listing(connection)

    def publish(self, title: str, *, volume: int | None = None) -> None:
        """Marks a book as published, so that its puzzles can never be released."""
        with self._site.database().write() as connection:
            for book in ledger.chosen(connection, title, volume):
                ledger.publish(connection, book.id)

    def release(self, title: str, *, volume: int | None = None) -> None:
        """Drops an unpublished book from the ledger, and returns its puzzles to the stock."""
        with self._site.database().write() as connection:
            for book in ledger.chosen(connection, title, volume):
                if book.published:
                    raise PressError(f"Volume {book.volume} of {book.title!r} is published.")
                ledger.release(connection, book.id)

    def upgrade(self) -> None:
        """Brings the database's schema up to date."""
        with closing(Database(self._site.location)) as database:
            schema.upgrade(database)

    def _follow(self, runner: Runner, job_id: int, detach: bool, watch: Watcher | None) -> Job:
        if not detach:
            return producer.see_through(self._site.database(), runner, job_id, watch)
        runner.check()
        return producer.nudge(self._site.database(), runner, job_id)

    def _require_workers_for(self, detach: bool) -> None:
        if detach and not self._site.broker:
            raise PressError("Only a job on workers can be detached: give a broker.")


def _selection(
    where: Filter | None,
    sort: str | None,
    after: str | None,
    limit: int | None,
    sample: int | None,
    seed: int | None,
) -> queries.Selection:
    seed = secrets.randbits(48) if seed is None else seed
    return queries.Selection(where or Filter(), sort, after, limit, sample, seed)
