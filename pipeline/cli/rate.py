from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.api.grids import RATE_BATCH, with_unreadable
from pipeline.cli import options
from pipeline.cli.answering import Answer, print_answers, print_job, send_to_workers
from pipeline.cli.output import chosen
from pipeline.cli.progress import conclude, watching
from pipeline.errors import PressError
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.formats.tabular import Format, View
from pipeline.model.records import Rating, field_names
from pipeline.parallel import in_order, thread_count
from pipeline.settings import broker_from
from pipeline.stages.rate import rate_grids

if TYPE_CHECKING:
    from pipeline.api.site import Site
    from pipeline.jobs.runners import Runner
    from pipeline.store.jobs import JobRow


def _line(record: Rating) -> str:
    if record.rating is None:
        return record.status
    rating = f"{record.rating}{'+' if record.lower_bound else ''}"
    return f"{rating}\t{record.level}\t{record.technique or '-'}\t{record.minutes}"


_TABLE = {
    "status": 10,
    "id": 16,
    "clues": 5,
    "rating": 6,
    "level": 10,
    "minutes": 7,
    "technique": 0,
}
VIEW = View(field_names(Rating), _TABLE, _line)


def answer(form: Format, chunk: Chunk, ratings: list[Rating]) -> Answer:
    text = VIEW.body(form, with_unreadable(chunk, ratings, Rating))
    return Answer(chunk, text, all(record.id for record in ratings))


def follow(site: "Site", runner: "Runner", job: "JobRow") -> None:
    from pipeline.jobs.bulk import ratings_in

    form = Format(job.settings["format"])
    print_job(
        site,
        runner,
        job,
        VIEW.header(form),
        lambda chunk, data: answer(form, chunk, ratings_in(data)),
    )


def rate(
    inputs: options.OptionalInputs = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Rate again the stored puzzles of an older rater.")
    ] = False,
    kind: options.Kind = None,
    db: options.Db = None,
    broker: options.Broker = None,
    threads: options.Threads = None,
    form: options.OutputFormat = None,
) -> None:
    """Give each puzzle's rating, level, hardest technique and minutes, in input order.

    Example: sudoku-press rate puzzles.txt --format csv
    """
    if stored == bool(inputs):
        raise PressError("Give either puzzles to rate or --stored.")
    if not inputs:
        with options.open_press(db, broker, threads) as press, watching() as watch:
            job = press.rerate(watch=watch)
        conclude(job)
        return
    form = chosen(form)
    if broker := broker_from(broker):
        from pipeline.api.spreading import input_settings
        from pipeline.jobs import bulk

        settings = input_settings(inputs, kind, bulk.RATE_BATCH)
        send_to_workers(db, broker, "rate", settings | {"format": form}, follow)
        return
    chunks = read_chunks(inputs, kind, RATE_BATCH)
    rated = in_order(lambda chunk: rate_grids(chunk.grids), chunks, thread_count(threads))
    print_answers(VIEW.header(form), (answer(form, *pair) for pair in rated))
