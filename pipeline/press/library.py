"""`Press` is a store of puzzles, with the work that fills it and draws on it."""

import logging
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, BinaryIO

from pipeline.errors import NotFound, PressError, file_errors
from pipeline.formats.lines import as_line
from pipeline.formats.writing import Style, format_of
from pipeline.jobs import lifecycle
from pipeline.jobs.actions import action_of
from pipeline.jobs.actions.book import BOOK
from pipeline.jobs.actions.feed import FEED
from pipeline.jobs.actions.generate import GENERATE
from pipeline.jobs.actions.import_ import import_settings, import_without_storing
from pipeline.jobs.actions.rerate import RERATE, RerateSettings
from pipeline.jobs.producer import Producer, Watcher
from pipeline.jobs.reports import as_job
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter
from pipeline.model.ranges import RangeLike
from pipeline.model.records import (
    Audit,
    Explanation,
    Job,
    Puzzle,
    Stock,
    Tally,
)
from pipeline.model.rows import as_record
from pipeline.press import exporting, starting
from pipeline.press.files import Request, answer_here, names_of
from pipeline.press.grids import explain
from pipeline.press.publisher import Publisher
from pipeline.stages.order import DEFAULT_BUDGET, Order
from pipeline.storage.files import output_name
from pipeline.store import Store
from pipeline.store.queries import Selection

log = logging.getLogger(__name__)


class Press(Publisher):
    """A store of puzzles. `db` is a file path or a SQLAlchemy URL.

    With a Redis URL for `broker`, work goes to the workers. Without one, it runs on `threads`
    threads. `shared` is a folder or an S3 URL that the workers reach too. All four default as they
    do on the command line.
    """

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
        avoids: str | Sequence[str] = (),
        budget: int = DEFAULT_BUDGET,
        detach: bool = False,
        watch: Watcher | None = None,
    ) -> Job:
        """Stores exactly so many new puzzles of each level, unless the job ends `short`."""
        order = Order.of(
            levels,
            seed=seed,
            kind=kind,
            symmetry=symmetry,
            clues=clues,
            rating=rating,
            minutes=minutes,
            needs=needs,
            avoids=avoids,
            budget=budget,
        )
        self._require_workers_for(detach)
        job = lifecycle.start(self._backend, GENERATE, order)
        return (
            Producer(self._backend, job).detach()
            if detach
            else Producer(self._backend, job, watch).run()
        )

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
        names = names_of(inputs)
        settings = import_settings(
            names, kind, tag, published, output_name(report) if report else None
        )
        with file_errors(report):
            if dry_run:
                store, threads = self._backend.store_if_any(), self._backend.threads
                return Audit(outcomes=import_without_storing(store, settings, threads), job=None)
            started = starting.start_import(self._backend, settings)
            job = Producer(self._backend, started, watch).run()
        return Audit(outcomes=job.outcomes, job=job)

    def solve_files(
        self,
        inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        out: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,
        engine: str = "native",
        kind: str | None = None,
        detach: bool = False,
        watch: Watcher | None = None,
    ) -> Audit:
        """Solves the puzzles in some files, as the `solve` command does.

        `out` is a file, a folder whose name is text that ends with a slash, or an open stream.
        """
        return self._answer(Request.of("solve", inputs, out, format, kind, engine), detach, watch)

    def rate_files(
        self,
        inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        out: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,
        kind: str | None = None,
        detach: bool = False,
        watch: Watcher | None = None,
    ) -> Audit:
        """Rates the puzzles in some files, as the `rate` command does. See `solve_files`."""
        return self._answer(Request.of("rate", inputs, out, format, kind), detach, watch)

    def rerate(self, *, watch: Watcher | None = None) -> Job:
        """Rates again the stored puzzles that an older rater rated."""
        self._backend.store()  # A missing database is refused, and not made.
        job = lifecycle.start(self._backend, RERATE, RerateSettings())
        return Producer(self._backend, job, watch).run()

    def job(self, job_id: int) -> Job:
        """Reports on a job as it stands."""
        return as_job(self._backend.store().jobs.status(job_id))

    def jobs(self, *, limit: int = 50) -> list[Job]:
        """Reports on the latest jobs, newest first."""
        return list(map(as_job, self._backend.store().jobs.latest(limit)))

    def pause(self, job_id: int) -> Job:
        """Stops a running job for now, whichever process or workers are running it."""
        lifecycle.pause(self._backend.store(), job_id)
        return self.job(job_id)

    def cancel(self, job_id: int) -> Job:
        """Stops a job and drops its unfinished work. What it has stored is kept."""
        lifecycle.cancel(self._backend, job_id)
        return self.job(job_id)

    def resume(
        self,
        job_id: int,
        *,
        detach: bool = False,
        watch: Watcher | None = None,
        output: BinaryIO | None = None,
    ) -> Job:
        """Goes on with a job that is paused, stalled, failed or cancelled, here or on the workers.

        A solve or rate job that writes to a stream needs an `output`: the file of its answers so
        far, open for appending.
        """
        self.job(job_id)  # This refuses a job that is damaged.
        action = action_of(row := self._backend.store().jobs.get(job_id))
        if detach and not action.can_detach(row):
            raise PressError(
                f"Job {job_id} cannot be detached: the workers cannot finish it alone."
            )
        if action.needs_output(row) and output is None:
            raise PressError(
                f"Job {job_id} writes answers: give an `output`, "
                f"or use `sudoku-press jobs resume {job_id}`."
            )
        self._require_workers_for(detach)
        job = lifecycle.resume(self._backend, job_id)
        if detach:
            return Producer(self._backend, job).detach()
        try:
            with file_errors():
                return Producer(self._backend, job, watch, output=output).run()
        except PressError:
            # A book that fails or is stopped is reported in the job, as a generation job is.
            if (
                row.action in (BOOK.name, FEED.name)
                and (ended := self.job(job_id)).state != "running"
            ):
                return ended
            raise

    def query(
        self,
        where: Filter | None = None,
        *,
        sort: str | None = None,
        after: str | None = None,
        limit: int | None = None,
        sample: int | None = None,
        seed: int | None = None,
        volume: int | None = None,
        edition: str | None = None,
    ) -> Iterator[Puzzle]:
        """Streams the stored puzzles that match. `after` is the last id that was seen.

        If the filter names a book, each is a `PrintedPuzzle`, and `volume` and `edition` apply.
        """
        selection = self._selection(
            where, volume, edition, sort=sort, after=after, limit=limit, sample=sample, seed=seed
        )
        blocks = self._backend.store().stock.rows(selection)
        return (as_record(row) for block in blocks for row in block)

    def count(
        self, where: Filter | None = None, *, volume: int | None = None, edition: str | None = None
    ) -> int:
        """Counts the stored puzzles that match."""
        return self._backend.store().stock.count(self._selection(where, volume, edition))

    def explain(self, puzzle_id: str, *, hint: bool = False) -> Explanation:
        """Lists the steps behind a stored puzzle's rating, as the function `explain` does."""
        if not (found := self.find(puzzle_id)):
            raise NotFound(f"No stored puzzle has the id {puzzle_id!r}.")
        return explain(as_line(found.record), hint=hint, kind=found.record.kind)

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
        volume: int | None = None,
        edition: str | None = None,
    ) -> int:
        """Writes what `query` would give, in the format of the extension. Returns how many."""
        format_of(name := output_name(file))
        selection = self._selection(
            where, volume, edition, sort=sort, after=after, limit=limit, sample=sample, seed=seed
        )
        store, style = self._backend.store(), Style(solved, numbers)
        with file_errors(name):
            if publish is None:
                return exporting.export(store, name, selection, style)
            return exporting.publish(store, name, selection, style, publish)

    def stats(self) -> list[Stock]:
        """Counts each level of the classic kind, and of any other kind that is stored."""
        return self._backend.store().stock.by_level()

    def stats_by(self, field: str, where: Filter | None = None) -> list[Tally]:
        """Counts the stored puzzles that match for each value of a field, such as `rating`."""
        return self._backend.store().stock.tally(field, self._selection(where, None, None).where)

    def upgrade(self) -> None:
        """Brings the database's schema up to date."""
        with closing(Store(self._backend.location)) as store:
            store.upgrade()

    def _answer(self, request: Request, detach: bool, watch: Watcher | None) -> Audit:
        self._require_workers_for(detach)
        with file_errors(request.output.name):
            if not self._backend.broker:
                return Audit(outcomes=answer_here(request, self._backend.threads), job=None)
            started = starting.start_answering(self._backend, request, detach)
            producer = Producer(self._backend, started, watch, output=request.stream)
            job = producer.detach() if detach else producer.run()
        return Audit(outcomes=job.outcomes, job=job)

    def _selection(
        self,
        where: Filter | None,
        volume: int | None,
        edition: str | None,
        seed: int | None = None,
        **how: Any,
    ) -> Selection:
        book = normalised(where := where or Filter()).book
        if book is not None and (unknown := self._backend.store().catalogue.unknown(book)):
            log.warning("%s", unknown)
            edition = None
        seed = secrets.randbits(48) if seed is None else seed
        return Selection(where, seed=seed, volume=volume, edition=edition, **how)
