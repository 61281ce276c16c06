"""What the commands `solve` and `rate` share."""

import sys
from contextlib import nullcontext
from typing import NamedTuple

from pipeline.cli.options import open_press
from pipeline.cli.output import chosen, exit_unless_proper
from pipeline.cli.progress import watching
from pipeline.formats.tabular import Format
from pipeline.press.files import Request, answer_here
from pipeline.settings import broker_from


class Servers(NamedTuple):
    """The options that say where work runs."""

    db: str | None
    broker: str | None
    threads: int | None
    shared: str | None


def answer(
    action: str,
    inputs: list[str],
    out: str | None,
    form: Format | None,
    kind: str | None,
    engine: str,
    detach: bool,
    servers: Servers,
) -> None:
    if out is None:
        request = Request.of(action, inputs, sys.stdout.buffer, chosen(form), kind, engine)
    else:
        request = Request.of(action, inputs, out, form, kind, engine)
    if not detach and not broker_from(servers.broker):
        exit_unless_proper(answer_here(request, servers.threads))  # SQL is never loaded.
        return
    # Progress would get in the way of answers on the same terminal.
    with open_press(*servers) as press, watching() if out else nullcontext() as watch:
        audit = press.answer(request, detach=detach, watch=watch)
    if detach and audit.job:
        print(audit.job.id)
    else:
        exit_unless_proper(audit.outcomes)
