"""Import as an audit: every record of an input gets a verdict."""

import logging
import os.path
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.api import spreading
from pipeline.api.site import Site
from pipeline.errors import PressError
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.formats.resumable import ResumableOutput
from pipeline.formats.tabular import Format, View
from pipeline.jobs import importing
from pipeline.jobs.bulk import RATE_BATCH
from pipeline.jobs.importing import Checked
from pipeline.jobs.patience import patiently
from pipeline.jobs.producer import Watcher
from pipeline.jobs.runners import Runner
from pipeline.model.records import Verdict, field_names
from pipeline.model.rows import Row
from pipeline.model.rules import find_clashes
from pipeline.parallel import in_order
from pipeline.stages.check import Proper, check
from pipeline.store import ledger, puzzles
from pipeline.store.connection import Database
from pipeline.store.jobs import JobRow

_REPORT: View[Verdict] = View(field_names(Verdict), {})

log = logging.getLogger(__name__)


class _Tally:
    """Counts verdicts, and writes them to the report if there is one."""

    def __init__(self, stack: ExitStack, report: str | None, state: dict[str, Any] | None) -> None:
        self.outcomes = Counter(state["outcomes"] if state else {})
        self._format = Format.JSONL if (report or "").lower().endswith(".jsonl") else Format.CSV
        self._output = None
        if report:
            file = stack.enter_context(Path(report).open("ab" if state else "wb"))  # noqa: SIM115
            self._output = ResumableOutput(file, state and state["mark"])
            self._output.write(b"" if state else _REPORT.header(self._format))

    def add(self, chunk: Chunk, verdicts: list[Verdict]) -> None:
        for problem in chunk.problems():
            log.warning("%s", problem)
        self.outcomes.update(verdict.outcome for verdict in verdicts)
        if self._output:
            self._output.write(_REPORT.body(self._format, verdicts))

    def state(self) -> dict[str, Any]:
        return {"mark": self._output and self._output.mark(), "outcomes": dict(self.outcomes)}


def settings_for(
    inputs: Sequence[str],
    kind: str | None,
    tag: str | None,
    published: str | None,
    report: Path | None,
) -> dict[str, Any]:
    settings = spreading.input_settings(inputs, kind, RATE_BATCH)
    if (
        report
        and report.exists()
        and any(os.path.lexists(n) and report.samefile(n) for n in inputs)
    ):
        raise PressError(f"{report}: the report would overwrite an input.")
    return settings | {
        "tag": tag,
        "published": published,
        "report": report and str(report.absolute()),
    }


def begin(site: Site, runner: Runner, settings: dict[str, Any]) -> JobRow:
    with ExitStack() as stack:
        state = _Tally(stack, settings["report"], None).state()
    if settings["published"]:
        with site.database().write() as connection:
            issue = ledger.next_issue(connection, settings["published"])
            ledger.publish(connection, issue)
        settings = settings | {"issue": issue}
    return spreading.begin(site, runner, "import", settings, state)


def run(site: Site, runner: Runner, job: JobRow, watch: Watcher | None) -> None:
    with ExitStack() as stack:
        tally = _Tally(stack, job.settings["report"], job.bookmark["output"])

        def deliver(number: int, chunk: Chunk, answer: bytes) -> dict[str, Any]:
            judged = list(_judge(chunk, importing.results_in(answer)))
            tally.add(
                chunk, patiently(lambda: _store(site.database(), job, number, chunk.source, judged))
            )
            return tally.state()

        spreading.spread(site, runner, job, deliver, watch)


def rehearse(site: Site, settings: dict[str, Any]) -> dict[str, int]:
    """The same verdicts with nothing stored, not even a job or a new database."""
    chunks = read_chunks(settings["names"], settings["kind"], RATE_BATCH)
    has_store, seen = Database(site.location).exists, set[str]()
    with ExitStack() as stack:
        tally = _Tally(stack, settings["report"], None)
        for chunk, results in in_order(lambda chunk: check(chunk.grids), chunks, site.threads):
            checked = [Checked(r, None) if isinstance(r, Proper) else r for r in results]
            verdicts = [verdict for verdict, _ in _judge(chunk, checked)]
            new = {v.id for v in verdicts if v.id and v.outcome == "duplicate"} - seen
            seen |= new
            if has_store:
                with site.database().read() as connection:
                    new -= puzzles.known_ids(connection, new)
            tally.add(chunk, list(_with_new(verdicts, new)))
    return dict(sorted(tally.outcomes.items()))


def _judge(chunk: Chunk, results: Sequence[Checked | str]) -> Iterator[tuple[Verdict, Row | None]]:
    """A sound puzzle is a duplicate until the store takes its row."""
    readable = zip(chunk.grids, results, strict=True)
    for place, line in enumerate(chunk.lines):
        verdict = Verdict(source=chunk.source, line=line, outcome="unreadable", status="unreadable")
        if place in chunk.causes:
            yield replace(verdict, cause=chunk.causes[place]), None
            continue
        puzzle, result = next(readable)
        if isinstance(result, str):
            clashes = "; ".join(map(str, find_clashes(chunk.grids.layout, puzzle))) or None
            yield (
                replace(verdict, puzzle=puzzle, outcome=result, status=result, cause=clashes),
                None,
            )
            continue
        verdict = replace(verdict, puzzle=puzzle, status="unique", id=result.proper.id)
        if chunk.solutions.get(place, result.proper.solution) == result.proper.solution:
            yield replace(verdict, outcome="duplicate"), result.row
        else:
            cause = f"its solution is {result.proper.solution}"
            yield replace(verdict, outcome="wrong-solution", cause=cause), None


def _store(
    database: Database,
    job: JobRow,
    number: int,
    source: str,
    judged: list[tuple[Verdict, Row | None]],
) -> list[Verdict]:
    rows: dict[str, Row] = {}
    for _, row in judged:
        if row:
            rows.setdefault(row[0], row)
    verdicts = [verdict for verdict, _ in judged]
    with database.write() as connection:
        new = importing.store_once(
            connection, job.id, number, list(rows.values()), source, job.settings["tag"]
        )
        if issue := job.settings.get("issue"):
            sound = [v.id for v in verdicts if v.id and v.outcome == "duplicate"]
            elsewhere = ledger.enter_unused(connection, issue, sound)
            verdicts = [
                replace(v, cause=f"already in {elsewhere[v.id]}") if v.id in elsewhere else v
                for v in verdicts
            ]
            for key, title in elsewhere.items():
                log.warning("%s is already in %s.", key, title)
    return list(_with_new(verdicts, new))


def _with_new(verdicts: list[Verdict], new: set[str]) -> Iterator[Verdict]:
    """The first copy of each new id is the new one."""
    for verdict in verdicts:
        if verdict.id in new and verdict.outcome == "duplicate":
            new.remove(verdict.id)
            verdict = replace(verdict, outcome="new")
        yield verdict
