"""Gathers the commands, and turns errors into messages and exit codes."""

import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import wraps
from importlib import import_module
from keyword import iskeyword
from typing import Any

import typer

from pipeline.cli.output import StderrHandler, say
from pipeline.cli.process import die_of, mend_streams, unwind_at_signals
from pipeline.cli.progress import UpgradeHandler
from pipeline.errors import FailedProof, ImpossibleOrder, PressError, Terminated

# Each is a function in the module of its name or, for a group, several.
_COMMANDS = [
    *("validate", "solve", "rate", "explain"),
    *("generate", "import", "query", "show", "export", "stats"),
    *("book", "feed", "themes", "phrases", "proof", "worker", "serve"),
]
_GROUPS = {
    "books": ("Look after the publication ledger.", ["list_", "publish", "release", "rename"]),
    "jobs": (
        "Watch, pause, resume and cancel jobs.",
        ["list_", "show", "pause", "resume", "cancel"],
    ),
    "db": ("Look after the database.", ["upgrade"]),
}
_UPGRADES = UpgradeHandler()


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        with _plain_errors():
            unwind_at_signals()
            command(**options)

    return run


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        try:
            with closing(_UPGRADES):
                yield
        except KeyboardInterrupt:
            raise  # A flush could wait for ever on a reader that has stopped reading.
        except BaseException:
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)  # The reader has seen enough, as with `| head`.
    except OSError as error:
        say(f"Error: {error.filename or 'output'}: {error.strerror}.")
        os._exit(2)  # A normal exit would try to flush the output again.
    except PressError as error:
        say(f"Error: {error}")
        sys.exit(1 if isinstance(error, ImpossibleOrder | FailedProof) else 2)
    except Terminated as terminated:
        die_of(*terminated.args)
    except KeyboardInterrupt:
        say("Interrupted.")
        os._exit(128 + signal.SIGINT)  # This does not wait for threads in the kernel.


def _add(group: typer.Typer, module: str, functions: list[str]) -> typer.Typer:
    for name in functions:
        command = getattr(import_module(f"pipeline.cli.{module}"), name)
        group.command(name.rstrip("_"))(_guarded(command))
    return group


def make_app(wanted: str = "") -> typer.Typer:
    """If `wanted` names a command, only that one is loaded, so that it starts sooner."""
    app = typer.Typer(
        name="sudoku-press",
        help="Generate, check, rate and print Sudoku in bulk, on one machine or many.",
        callback=lambda: None,  # Without it, a lone command would be the whole program.
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    known = [*_COMMANDS, *_GROUPS]
    for name in [wanted] if wanted in known else known:
        if name in _GROUPS:
            about, functions = _GROUPS[name]
            group = _add(typer.Typer(no_args_is_help=True), name, functions)
            app.add_typer(group, name=name, help=about)
        else:
            module = f"{name}_" if iskeyword(name) else name
            _add(app, module, [module])
    return app


def main() -> None:
    mend_streams()
    command = "".join(sys.argv[1:2])
    # A batch is many small objects with no cycles among them, and a book is many more.
    gc.set_threshold(1_000_000 if command == "book" else 100_000)
    atexit.register(gc.freeze)  # Nor is it worth looking for any on the way out.
    # Once glibc has freed so large a block, it keeps a batch's buffers and does not map each anew.
    bytes(8 << 20)
    logging.basicConfig(handlers=[StderrHandler()], level=logging.CRITICAL)
    logging.getLogger("pipeline").setLevel(logging.WARNING)
    progress = logging.getLogger("pipeline.progress")
    progress.setLevel(logging.INFO)
    progress.handlers, progress.propagate = [_UPGRADES], False
    with _plain_errors():  # This one is for the help and for loading, outside any command.
        make_app(command)(prog_name="sudoku-press")
