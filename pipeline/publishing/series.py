"""Builds the volumes of a series, in parallel."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pipeline.errors import PressError
from pipeline.model.records import Volume
from pipeline.parallel import in_order
from pipeline.publishing.manifest import Manifest
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.volume import make_volume
from pipeline.store import Store

_DAY = 86_400


def build(store: Store, spec: BookSpec, out: Path, processes: int) -> Iterator[Volume]:
    """Builds volumes that are already in the ledger, and yields each once it is written."""
    manuscripts = (manuscript_of(store, spec, volume) for volume in range(1, spec.volumes + 1))
    for manuscript, manifest in _make_in_parallel(manuscripts, out, min(processes, spec.volumes)):
        yield record_volume(store, manifest, str(_folder(out, manuscript)))


def record_volume(store: Store, manifest: Manifest, folder: str) -> Volume:
    """Notes in the ledger the pages of a volume that has been written."""
    with store.catalogue.changing() as ledger:
        pages = [(entry.page, entry.answer_page) for entry in manifest.puzzles]
        for book in ledger.chosen(manifest.title, manifest.volume):
            ledger.record_pages(book.id, pages)
    return Volume(
        title=manifest.title,
        volume=manifest.volume,
        folder=folder,
        puzzles=len(manifest.puzzles),
        pages=manifest.pages,
        print_cost=manifest.print_cost,
    )


def manuscript_of(store: Store, spec: BookSpec, volume: int) -> Manuscript:
    if not (found := store.catalogue.volume(spec.title, volume)):
        raise PressError(f"Volume {volume} was released while it was being built.")
    book, puzzles = found
    date = datetime.fromtimestamp(book.created_at // _DAY * _DAY, UTC)
    return Manuscript(spec, volume, book.numbered, date, puzzles)


def folder_name(volume: int) -> str:
    return f"volume-{volume:02}"


def _make_in_parallel(
    manuscripts: Iterable[Manuscript], out: Path, processes: int
) -> Iterator[tuple[Manuscript, Manifest]]:
    # The processes are forked, because a spawned process would run the caller's script again.
    context = multiprocessing.get_context("fork")
    pool = partial(ProcessPoolExecutor, mp_context=context, initializer=_exit_with_parent)
    return in_order(partial(_make, out), manuscripts, processes, pool)


def _make(out: Path, manuscript: Manuscript) -> Manifest:
    return make_volume(manuscript, _folder(out, manuscript))


def _folder(out: Path, manuscript: Manuscript) -> Path:
    return out / folder_name(manuscript.volume)


def _exit_with_parent() -> None:
    """Makes a child process ignore Ctrl-C, and exit when its parent does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
