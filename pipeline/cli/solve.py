from typing import Annotated

import typer

from pipeline.api.grids import solutions, solve_batch, with_unreadable
from pipeline.cli import options
from pipeline.cli.answering import Answer, print_answers
from pipeline.cli.output import Format, View, chosen, fields_of
from pipeline.engine.geometry import geometry_of
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.jobs.threads import in_order, thread_count
from pipeline.records import Solution
from pipeline.stages import solve as stage

VIEW: View[Solution] = View(
    fields_of(Solution), {"status": 10, "solution": 0}, lambda r: r.solution or r.status
)


def answer(form: Format, chunk: Chunk, lines: bytes) -> Answer:
    all_proper = len(lines) == len(chunk.grids.data) + len(chunk.grids)
    if form is Format.LINE and not chunk.causes:
        return Answer(chunk, lines, all_proper)  # as the kernel wrote them
    records = with_unreadable(chunk, solutions(chunk.grids, lines), Solution)
    return Answer(chunk, VIEW.body(form, records), all_proper)


def solve(
    inputs: options.Inputs,
    engine: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(stage.ENGINES)}.")
    ] = "native",
    kind: options.Kind = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Solve puzzles and prove them unique, in input order.

    Example: sudoku-press solve puzzles.txt > solutions.txt
    """
    engine, form = stage.parse_engine(engine), chosen(form)
    chunks = read_chunks(inputs, geometry_of(kind or "9x9"), solve_batch(engine))
    solved = in_order(lambda chunk: stage.solve(chunk.grids, engine), chunks, thread_count(threads))
    print_answers(VIEW.header(form), (answer(form, *pair) for pair in solved))
