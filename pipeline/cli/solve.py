from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.api.grids import solutions, solve_batch, with_unreadable
from pipeline.cli import options
from pipeline.cli.answering import Answer, print_answers, print_job, send_to_workers
from pipeline.cli.output import chosen
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.formats.tabular import Format, View
from pipeline.model.records import Solution, field_names
from pipeline.parallel import in_order, thread_count
from pipeline.settings import broker_from
from pipeline.stages import solve as stage

if TYPE_CHECKING:
    from pipeline.api.site import Site
    from pipeline.jobs.runners import Runner
    from pipeline.store.jobs import JobRow

VIEW: View[Solution] = View(
    field_names(Solution), {"status": 10, "solution": 0}, lambda r: r.solution or r.status
)


def answer(form: Format, chunk: Chunk, lines: bytes) -> Answer:
    all_proper = len(lines) == len(chunk.grids.data) + len(chunk.grids)
    if form is Format.LINE and not chunk.causes:
        return Answer(chunk, lines, all_proper)  # as the kernel wrote them
    records = with_unreadable(chunk, solutions(chunk.grids, lines), Solution)
    return Answer(chunk, VIEW.body(form, records), all_proper)


def follow(site: "Site", runner: "Runner", job: "JobRow") -> None:
    form = Format(job.settings["format"])
    print_job(site, runner, job, VIEW.header(form), lambda chunk, lines: answer(form, chunk, lines))


def solve(
    inputs: options.Inputs,
    engine: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(stage.ENGINES)}.")
    ] = "native",
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Solve puzzles and prove them unique, in input order.

    Example: sudoku-press solve puzzles.txt > solutions.txt
    """
    engine, form = stage.parse_engine(engine), chosen(form)
    if broker := broker_from(broker):
        from pipeline.api.spreading import input_settings
        from pipeline.jobs import bulk

        settings = input_settings(inputs, kind, bulk.solve_batch(engine))
        send_to_workers(db, broker, "solve", settings | {"engine": engine, "format": form}, follow)
        return
    chunks = read_chunks(inputs, kind, solve_batch(engine))
    solved = in_order(lambda chunk: stage.solve(chunk.grids, engine), chunks, thread_count(threads))
    print_answers(VIEW.header(form), (answer(form, *pair) for pair in solved))
