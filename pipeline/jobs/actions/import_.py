"""The import action gives every record of an input a verdict, and stores the new puzzles.

Workers check and rate. The producer stores, in input order, so that timing never decides which of
two copies counts as the duplicate.
"""

import logging
import os.path
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from pipeline.errors import PressError
from pipeline.formats.entries import Chunk
from pipeline.formats.resumable import ResumableOutput
from pipeline.formats.tabular import Format, View
from pipeline.jobs.actions.action import Commit
from pipeline.jobs.actions.streaming import (
    RATE_BATCH,
    InputAction,
    InputCheckpoint,
    InputSettings,
    InputStream,
)
from pipeline.jobs.payloads import decode, encode, grids_from
from pipeline.jobs.retry import with_retries
from pipeline.kinds import kind_named
from pipeline.model.records import Verdict, field_names
from pipeline.model.rows import Row, as_row
from pipeline.model.rules import find_clashes
from pipeline.parallel import in_order
from pipeline.stages.check import Proper, check
from pipeline.stages.rate import rate
from pipeline.store import Store
from pipeline.store.batches import Batch
from pipeline.store.job_transaction import JobRow, JobTransaction

if TYPE_CHECKING:
    from pipeline.jobs.producer import Producer

_REPORT: View[Verdict] = View(field_names(Verdict), {})

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ImportSettings(InputSettings):
    tag: str | None
    published: str | None  # The puzzles enter the ledger under this title.
    report: str | None
    issue: int | None = None  # This is the id of the publication that they enter.


@dataclass(frozen=True, kw_only=True)
class ImportCheckpoint(InputCheckpoint):
    outcomes: dict[str, int] = field(default_factory=dict)
    # These puzzles are stored, but the report does not have them yet.
    new_ids: list[str] = field(default_factory=list)


class Checked(NamedTuple):
    """A proper puzzle of the input. It has no row if it was already in the store."""

    proper: Proper
    row: Row | None


def import_settings(
    inputs: Sequence[str],
    kind: str | None,
    tag: str | None,
    published: str | None,
    report: Path | None,
) -> ImportSettings:
    absolute = report and str(report.absolute())
    settings = ImportSettings.of(
        inputs, kind, RATE_BATCH, tag=tag, published=published, report=absolute
    )
    if (
        report
        and report.exists()
        and any(os.path.lexists(n) and report.samefile(n) for n in inputs)
    ):
        raise PressError(f"{report}: the report would overwrite an input.")
    return settings


def run_check(store: Store, batch: Batch) -> Commit:
    payload = encode(check(grids_from(batch.notes, batch.payload)))
    return lambda job: job.batches.hand_on(batch, "rate", batch.notes, payload)


def run_rate(store: Store, batch: Batch) -> Commit:
    results = [item if isinstance(item, str) else Proper(*item) for item in decode(batch.payload)]
    passed = [result for result in results if isinstance(result, Proper)]
    known = store.stock.known_ids(proper.id for proper in passed)
    fresh = [proper for proper in passed if proper.id not in known]
    rows = map(as_row, rate(kind_named(batch.notes["kind"]), fresh))
    answer = [
        item if isinstance(item, str) else Checked(item, None if item.id in known else next(rows))
        for item in results
    ]
    payload = encode(answer)
    return lambda job: job.batches.answer(batch, payload)


class Import(InputAction[ImportSettings, ImportCheckpoint]):
    name = "import"
    settings_type, checkpoint_type = ImportSettings, ImportCheckpoint
    stages = MappingProxyType({"check": run_check, "rate": run_rate})

    def begin(self, job: JobTransaction, settings: ImportSettings) -> None:
        if settings.published:
            ledger = job.ledger()
            settings = replace(settings, issue=(issue := ledger.next_issue(settings.published)))
            ledger.publish(issue)
            job.change(settings=asdict(settings))
        with _report(settings.report, None) as report:
            job.save_checkpoint(ImportCheckpoint(**report.progress()))

    def run(self, producer: "Producer") -> None:
        with _report(self.settings(producer.job).report, self.checkpoint(producer.job)) as report:

            def deliver(chunk: Chunk, payload: bytes) -> dict[str, Any]:
                results = [
                    item if isinstance(item, str) else Checked(Proper(*item[0]), item[1])
                    for item in decode(payload)
                ]
                judged = list(_judge(chunk, results))
                report.add(chunk, with_retries(lambda: self._store(producer, chunk, judged)))
                return report.progress() | {"new_ids": []}

            InputStream(self, producer).run(deliver)

    def details(self, job: JobRow) -> dict[str, Any]:
        outcomes = self.checkpoint(job).outcomes
        return super().details(job) | {"outcomes": dict(sorted(outcomes.items()))}

    def _store(
        self, producer: "Producer", chunk: Chunk, judged: list[tuple[Verdict, Row | None]]
    ) -> list[Verdict]:
        """Stores a chunk's puzzles. If a resumed job does so again, it gets the same verdicts."""
        settings, verdicts = self.settings(producer.job), [verdict for verdict, _ in judged]
        first_copies = {verdict.id: row for verdict, row in reversed(judged) if row}
        elsewhere: dict[str, str] = {}
        with producer.store.jobs.changing(producer.job.id) as job:
            new = job.add_puzzles(list(first_copies.values()), chunk.source, settings.tag)
            if settings.issue:
                elsewhere = job.ledger().enter_unused(settings.issue, _sound_ids(verdicts))
            saved = self.checkpoint(producer.require_owner_of(job))
            new.update(saved.new_ids)
            job.save_checkpoint(replace(saved, new_ids=sorted(new)))
        for key, title in elsewhere.items():
            log.warning("%s is already in %s.", key, title)
        return [
            replace(v, cause=f"already in {elsewhere[v.id]}") if v.id in elsewhere else v
            for v in _with_new(verdicts, new)
        ]


IMPORT = Import()


def import_without_storing(
    store: Store | None, settings: ImportSettings, threads: int
) -> dict[str, int]:
    """A dry run gives the same verdicts as an import, but stores nothing, not even a job."""
    seen = set[str]()
    with _report(settings.report, None) as report:
        for chunk, results in in_order(lambda c: check(c.grids), settings.chunks(), threads):
            checked = [Checked(r, None) if isinstance(r, Proper) else r for r in results]
            verdicts = [verdict for verdict, _ in _judge(chunk, checked)]
            new = set(_sound_ids(verdicts)) - seen
            seen |= new
            if store:
                new -= store.stock.known_ids(new)
            report.add(chunk, list(_with_new(verdicts, new)))
    return dict(sorted(report.outcomes.items()))


def _judge(chunk: Chunk, results: Sequence[Checked | str]) -> Iterator[tuple[Verdict, Row | None]]:
    """A sound puzzle counts as a duplicate until the store has taken its row."""
    readable = zip(chunk.grids.with_layouts(), results, strict=True)
    for place, line in enumerate(chunk.lines):
        verdict = Verdict(source=chunk.source, line=line, outcome="unreadable", status="unreadable")
        if place in chunk.causes:
            yield replace(verdict, cause=chunk.causes[place]), None
            continue
        (layout, puzzle), result = next(readable)
        if isinstance(result, str):
            cause = "; ".join(map(str, find_clashes(layout, puzzle))) or None
            yield replace(verdict, puzzle=puzzle, outcome=result, status=result, cause=cause), None
            continue
        verdict = replace(verdict, puzzle=puzzle, status="unique", id=result.proper.id)
        if chunk.solutions.get(place, result.proper.solution) == result.proper.solution:
            yield replace(verdict, outcome="duplicate"), result.row
        else:
            cause = f"its solution is {result.proper.solution}"
            yield replace(verdict, outcome="wrong-solution", cause=cause), None


def _sound_ids(verdicts: Iterable[Verdict]) -> list[str]:
    return [verdict.id for verdict in verdicts if verdict.id and verdict.outcome == "duplicate"]


def _with_new(verdicts: list[Verdict], new: set[str]) -> Iterator[Verdict]:
    """The first copy of each new id is the new one."""
    for verdict in verdicts:
        if verdict.id in new and verdict.outcome == "duplicate":
            new.remove(verdict.id)
            verdict = replace(verdict, outcome="new")
        yield verdict


@dataclass
class _Report:
    """Counts the verdicts, and writes them to a file if one was asked for."""

    outcomes: Counter[str]
    output: ResumableOutput | None = None
    form: Format = Format.CSV

    def add(self, chunk: Chunk, verdicts: list[Verdict]) -> None:
        for problem in chunk.problems():
            log.warning("%s", problem)
        self.outcomes.update(verdict.outcome for verdict in verdicts)
        if self.output:
            self.output.write(_REPORT.body(self.form, verdicts))

    def progress(self) -> dict[str, Any]:
        return {"output": self.output and self.output.position, "outcomes": dict(self.outcomes)}


@contextmanager
def _report(path: str | None, saved: ImportCheckpoint | None) -> Iterator[_Report]:
    """Starts a report afresh or, given a checkpoint, goes on with it."""
    outcomes = Counter(saved.outcomes if saved else {})
    if not path:
        yield _Report(outcomes)
        return
    form = Format.JSONL if path.lower().endswith(".jsonl") else Format.CSV
    with Path(path).open("ab" if saved else "wb") as file:
        output = ResumableOutput(file, saved.output if saved else None)
        output.write(b"" if saved else _REPORT.header(form))
        yield _Report(outcomes, output, form)
