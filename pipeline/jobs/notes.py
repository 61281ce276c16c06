"""A job of a desk has no terminal, so the warnings of its readers and typesetters go to a file."""

import logging
from itertools import count
from pathlib import Path

MOST_NOTES = 1000

_FILE = "notes.txt"
_SOURCES = ("pipeline.formats", "pipeline.publishing")


def keep_notes(folder: Path) -> None:
    """Sends this process's first warnings to a file in the job's folder."""
    handler = logging.FileHandler(folder / _FILE, encoding="utf-8", errors="replace", delay=True)
    noted = count()
    handler.addFilter(lambda _: next(noted) < MOST_NOTES)
    for name in _SOURCES:
        logging.getLogger(name).addHandler(handler)


def notes_in(folder: Path) -> list[str]:
    """A job that is resumed may note something again, and it is listed once."""
    if not (file := folder / _FILE).is_file():
        return []
    return list(dict.fromkeys(file.read_text("utf-8", "replace").splitlines()))
