"""Writes stored puzzles to files, and enters them in the ledger if they are being published."""

import logging
import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from pipeline.formats import writing
from pipeline.kinds.filters import own_fields
from pipeline.model.filters import for_print, is_given
from pipeline.model.records import Puzzle
from pipeline.model.rows import Rows, as_record
from pipeline.storage.staging import Staging
from pipeline.store import Store
from pipeline.store.queries import Selection

# Beyond this, reading the table straight through is much quicker than following an index.
_MOST_BY_INDEX = 100_000
_PICTURES = (".pdf", ".svg", ".png")
_UNFINISHED = (
    "Issue %s of %r is still being written, or its export was killed. "
    "If it was, free its puzzles with `sudoku-press books release %s --volume %s`."
)

log = logging.getLogger(__name__)


def export(store: Store, file: str, selection: Selection, style: writing.Style) -> int:
    is_unordered = selection == Selection(selection.where, seed=selection.seed)
    if is_unordered and store.stock.count(selection) > _MOST_BY_INDEX:
        selection = replace(selection, sort="added")
    is_named = is_given(selection.where.id) or selection.where.book is not None
    if writing.format_of(file) in _PICTURES and not is_named:
        selection = replace(selection, is_for_print=True)
    own = _own_fields(store, file, selection)
    return _write(file, store.stock.rows(selection), style, own, selection.where.book is not None)


def _own_fields(store: Store, file: str, selection: Selection) -> list[str]:
    if writing.format_of(file) not in writing.TABLES:
        return []
    return own_fields(selection.where, lambda where: store.stock.count(Selection(where)) > 0)


def publish(store: Store, file: str, selection: Selection, style: writing.Style, name: str) -> int:
    """Each export is the next issue of its name.

    Its puzzles are reserved before they are written, and published before the files take their
    names. So no puzzle that is free is ever in a finished file.
    """
    unused = replace(selection, where=replace(for_print(selection.where), used=False))
    own = _own_fields(store, file, unused)
    with store.catalogue.issuing(name, unused) as issue, Staging(file) as staging:
        for volume in issue.unfinished:
            log.warning(_UNFINISHED, volume, name, shlex.quote(name), volume)
        if issue.size:
            _write(staging.name, issue.rows(), style, own)
            issue.publish()
            issue.is_kept = True
            try:
                staging.move_in()
            except BaseException:
                issue.is_kept = not staging.take_back()
                raise
    return issue.size


def _write(
    file: str, blocks: Iterable[Rows], style: writing.Style, own: list[str], printed: bool = False
) -> int:
    total = 0

    def counted() -> Iterator[Rows]:
        nonlocal total
        for block in blocks:
            total += len(block)
            yield block

    if (extension := writing.format_of(file)) in writing.ONE_A_FILE:
        rows = islice(chain.from_iterable(counted()), writing.MOST_FILES + 1)
        writing.write_each(file, list(map(as_record, rows)), _drawing(extension, style))
    else:
        writing.write_rows(file, counted(), printed, own)
    return total


def _drawing(extension: str, style: writing.Style) -> Callable[[Puzzle], bytes]:
    if extension != ".pdf":
        return partial(writing.as_file, extension, style)
    from pipeline.publishing.pieces import single_puzzle
    from pipeline.publishing.spec import Spec
    from pipeline.publishing.typography import Typography

    return partial(single_puzzle, Typography(Spec()), solved=style.solved, numbers=style.numbers)
