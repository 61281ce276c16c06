import os
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.options import text_option
from pipeline.cli.output import say
from pipeline.errors import PressError
from pipeline.settings import TOKEN_VARIABLE


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="To listen on.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, text_option("--token", "TEXT", f"A password. Default: ${TOKEN_VARIABLE}.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        text_option("--allow-host", "NAME", "A name by which users reach it. May be repeated."),
    ] = None,
    books: Annotated[
        str, typer.Option(metavar="DIR", help="Where books are built.")
    ] = "sudoku-press-books",
    db: options.Db = None,
    broker: options.Broker = None,
    shared: options.Shared = None,
    threads: options.Threads = None,
) -> None:
    """Serve the web desk and the JSON API.

    Example: sudoku-press serve --port 8000
    """
    from pipeline.web.desk import Desk
    from pipeline.web.guard import Access
    from pipeline.web.server import listen, run

    if "://" in books:
        raise PressError("The desk keeps its books in a folder, so --books cannot be a URL.")
    access = Access(token or os.environ.get(TOKEN_VARIABLE, ""), allow_host or [])
    with listen(host, port, access) as listener:
        desk = Desk(db, broker, threads, Path(books), shared)
        shown = f"[{host}]" if ":" in host else host
        say(f"The desk is at http://{shown}:{listener.getsockname()[1]}/. Ctrl-C stops it.")
        run(listener, desk, access)
