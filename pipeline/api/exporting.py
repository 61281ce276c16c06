"""Writes stored puzzles to files, and enters them in the ledger if they are being published."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from pipeline.formats import writing
from pipeline.model.filters import for_print
from pipeline.model.rows import Rows, as_record
from pipeline.store import ledger, planning, queries
from pipeline.store.connection import Database
from pipeline.store.queries import Selection

# Beyond this, reading the table straight through is much quicker than following an index.
_MOST_BY_INDEX = 100_000


def export(database: Database, path: Path, selection: Selection, style: writing.Style) -> int:
    if selection == Selection(selection.where, seed=selection.seed):
        with database.read() as connection:
            if planning.exceeds(connection, selection.where, _MOST_BY_INDEX):
                selection = replace(selection, sort="added")
    return _write(path, queries.pages(database, selection), style)


def publish(
    database: Database, path: Path, selection: Selection, style: writing.Style, name: str
) -> int:
    """Each export is the next issue of its name. Puzzles are reserved before they are written."""
    where = replace(for_print(selection.where), used=False)
    with database.write() as connection:
        issue = ledger.next_issue(connection, name)
        size = ledger.enter_all(
            connection, issue, queries.statement(connection, replace(selection, where=where))
        )
    try:
        if size:
            _write(path, ledger.pages_of(database, issue), style)
    except BaseException:
        size = 0
        raise
    finally:
        with database.write() as connection:
            (ledger.publish if size else ledger.release)(connection, issue)
    return size


def _write(path: Path, pages: Iterable[Rows], style: writing.Style) -> int:
    total = 0

    def counted() -> Iterator[Rows]:
        nonlocal total
        for page in pages:
            total += len(page)
            yield page

    if writing.format_of(path) in writing.ONE_A_FILE:
        rows = islice(chain.from_iterable(counted()), writing.MOST_FILES + 1)
        writing.write_each(path, list(map(as_record, rows)), style)
    else:
        writing.write_pages(path, counted())
    return total
