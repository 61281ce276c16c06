"""Import as an audit: every record of an input gets a verdict."""

import logging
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
from pipeline.formats.resumable import ResumableOutput
from pipeline.formats.tabular import Format, View, fields_of
from pipeline.jobs import importing
from pipeline.jobs.bulk import RATE_BATCH
from pipeline.jobs.patience import patiently
from pipeline.jobs.producer import Watcher
from pipeline.jobs.runners import Runner
from pipeline.records import Verdict
from pipeline.store.jobs import JobRow
from pipeline.store.puzzles import NewPuzzle

_REPORT: View[Verdict] = View(fields_of(Verdict), {})

log = logging.getLogger(__name__)


def begin(
    site: Site,
    runner: Runner,
    inputs: Sequence[str],
    *,
    kind: str | None,
    tag: str | None,
    report: Path | None,
) -> JobRow:
    settings = spreading.input_settings(inputs, kind, RATE_BATCH)
    settings |= {"tag": tag, "report": report and str(report.absolute())}
    mark = None
    if report:
        if report.exists() and any(
            Path(name).exists() and report.samefile(name) for name in inputs
        ):
            raise PressError(f"{report}: the report would overwrite an input.")
        with report.open("wb") as file:
            output = ResumableOutput(file)
            output.write(_REPORT.header(_format_of(report)))
            mark = output.mark()
    return spreading.begin(site, runner, "import", settings, {"mark": mark, "outcomes": {}})


def run(site: Site, runner: Runner, job: JobRow, watch: Watcher | None) -> None:
    outcomes = Counter(job.bookmark["output"]["outcomes"])
    with ExitStack() as stack:
        output = None
        if report := job.settings["report"]:
            file = stack.enter_context(Path(report).open("ab"))
            output = ResumableOutput(file, job.bookmark["output"]["mark"])

        def deliver(number: int, chunk: Chunk, answer: bytes) -> dict[str, Any]:
            for problem in chunk.problems():
                log.warning("%s", problem)
            verdicts = _settle(site, job, number, chunk, importing.results_in(answer))
            outcomes.update(verdict.outcome for verdict in verdicts)
            if output:
                output.write(_REPORT.body(_format_of(Path(report)), verdicts))
            return {"mark": output and output.mark(), "outcomes": dict(outcomes)}

        spreading.spread(site, runner, job, deliver, watch)


def _settle(
    site: Site, job: JobRow, number: int, chunk: Chunk, results: list[importing.Checked | str]
) -> list[Verdict]:
    """Stores what is new in a chunk, and gives each record its verdict."""
    pairs = list(_judge(chunk, results))
    rows: dict[str, NewPuzzle] = {}
    for _, row in pairs:
        if row:
            rows.setdefault(row.id, row._replace(source=chunk.source, tag=job.settings["tag"]))

    def store() -> set[str]:
        with site.database().write() as connection:
            return importing.store_once(connection, job.id, number, list(rows.values()))

    new, verdicts = patiently(store), []
    for verdict, row in pairs:
        is_new = row and row.id in new
        verdicts.append(replace(verdict, outcome="new") if is_new else verdict)
        if row:
            new.discard(row.id)
    return verdicts


def _judge(
    chunk: Chunk, results: list[importing.Checked | str]
) -> Iterator[tuple[Verdict, NewPuzzle | None]]:
    """A proper puzzle is a duplicate until the store takes its row."""
    readable = zip(chunk.grids, results, strict=True)
    for place, line in enumerate(chunk.lines):
        verdict = Verdict(source=chunk.source, line=line, outcome="unreadable", status="unreadable")
        if place in chunk.causes:
            yield replace(verdict, cause=chunk.causes[place]), None
            continue
        puzzle, result = next(readable)
        if isinstance(result, str):
            yield replace(verdict, puzzle=puzzle, outcome=result, status=result), None
        else:
            verdict = replace(verdict, puzzle=puzzle, status="unique", id=result.proper.id)
            yield replace(verdict, outcome="duplicate"), result.row


def _format_of(report: Path) -> Format:
    return Format.JSONL if report.suffix.lower() in (".jsonl", ".ndjson") else Format.CSV
