"""Runs the program in a process of its own, forked from one that has loaded the large libraries.

That saves about a second a run. The program's own modules are still imported afresh each time.
"""

import atexit
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

_LIBRARIES = [
    *(
        "typer",
        "pydantic.main",
        "charset_normalizer",
        "tenacity",
        "fsspec",
        "psycopg",
        "celery.app",
    ),
    *("sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql", "alembic.command"),
    *("fpdf", "fontTools.subset", "pypdf", "pypdfium2", "babel.dates", "babel.messages.pofile"),
]
_SECONDS = 120

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, *_LIBRARIES])


def run_forked(command, stdin):
    """Does what `subprocess.run` does with text and captured output."""
    (its_input, feed), (out, its_out), (err, its_err) = (_context.Pipe(False) for _ in range(3))
    ends = its_input, its_out, its_err
    process = _context.Process(target=_program, args=(command, dict(os.environ), Path.cwd(), ends))
    process.start()
    for end in ends:
        end.close()
    with ThreadPoolExecutor(3) as pool:
        pool.submit(_write, feed, stdin)
        texts = pool.map(_read, (out, err))
        process.join(_SECONDS)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(command, _SECONDS)
        return subprocess.CompletedProcess(command, process.exitcode, *texts)


def _write(end, text):
    with end, suppress(BrokenPipeError), open(end.fileno(), "w", closefd=False) as file:
        file.write(text)


def _read(end):
    with end, open(end.fileno(), closefd=False) as file:
        return file.read()


def _program(command, environment, folder, ends):
    for number, end in enumerate(ends):
        os.dup2(end.fileno(), number)
        end.close()
    modes = enumerate(("r", "w", "w"))
    sys.stdin, sys.stdout, sys.stderr = (open(n, mode, closefd=False) for n, mode in modes)  # noqa: SIM115
    sys.stderr.reconfigure(errors="backslashreplace", line_buffering=True)
    sys.argv = command
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    from pipeline.cli.main import main

    try:
        main()
    finally:
        atexit._run_exitfuncs()  # A forked process would skip these.
