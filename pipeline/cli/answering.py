"""What the commands that answer each puzzle of an input have in common."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

import typer

from pipeline.cli.output import say
from pipeline.formats.entries import Chunk
from pipeline.formats.resumable import ResumableOutput

if TYPE_CHECKING:
    from pipeline.api.site import Site
    from pipeline.jobs.runners import Runner
    from pipeline.store.jobs import JobRow


class Answer(NamedTuple):
    chunk: Chunk
    text: bytes
    all_proper: bool


class Printer:
    """Prints answers in order, and remembers enough for a resumed job to go on."""

    def __init__(self, header: bytes, state: dict[str, Any] | None = None) -> None:
        state = state or {"mark": None, "started": False, "all_proper": True}
        self._output = ResumableOutput(sys.stdout.buffer, state["mark"])
        self._header = b"" if state["started"] else header
        self._started, self._all_proper = state["started"], state["all_proper"]

    def print(self, answer: Answer) -> dict[str, Any]:
        for problem in answer.chunk.problems():
            say(problem)
        self._output.write(self._header + answer.text)
        self._header, self._started = b"", True
        self._all_proper &= answer.all_proper and not answer.chunk.causes
        return self.state()

    def state(self) -> dict[str, Any]:
        return {
            "mark": self._output.mark(),
            "started": self._started,
            "all_proper": self._all_proper,
        }

    def finish(self) -> None:
        if not self._all_proper:
            raise typer.Exit(1)


def print_answers(header: bytes, answers: Iterable[Answer]) -> None:
    """Exits with 1 if any puzzle was not proper."""
    printer = Printer(header)
    for answer in answers:
        printer.print(answer)
    printer.finish()


def print_job(
    site: "Site",
    runner: "Runner",
    job: "JobRow",
    header: bytes,
    read: Callable[[Chunk, bytes], Answer],
) -> None:
    """The same, for answers that come from a job's batches."""
    from pipeline.api.spreading import spread

    printer = Printer(header, job.bookmark["output"])
    if job.done and job.state == "running":
        say(f"Job {job.id} goes on after record {job.done:,}.")
    spread(site, runner, job, lambda _, chunk, payload: printer.print(read(chunk, payload)))
    printer.finish()


def send_to_workers(
    db: str | None,
    broker: str,
    action: str,
    settings: dict[str, Any],
    follow: Callable[["Site", "Runner", "JobRow"], None],
) -> None:
    from pipeline.api.site import Site
    from pipeline.api.spreading import begin

    with closing(Site(db, broker, None)) as site, site.runner(create=True) as runner:
        follow(site, runner, begin(site, runner, action, settings, Printer(b"").state()))
