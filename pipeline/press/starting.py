"""Starts the jobs that may use shared storage, each in the way that suits where its files are."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.errors import PressError
from pipeline.formats.delivery import spool_for
from pipeline.formats.sources import is_literal
from pipeline.jobs import lifecycle
from pipeline.jobs.actions.answer import AnswerSettings
from pipeline.jobs.actions.book import BOOK, BookSettings
from pipeline.jobs.actions.import_ import IMPORT, ImportSettings
from pipeline.jobs.actions.shared.answer import SHARED_RATE, SHARED_SOLVE, SharedAnswerSettings
from pipeline.jobs.actions.shared.book import SHARED_BOOK, SharedBookSettings
from pipeline.jobs.actions.shared.import_ import SHARED_IMPORT, SharedImportSettings
from pipeline.jobs.actions.shared.plan import MOST_FILES, RATE_BYTES, batch_bytes
from pipeline.jobs.backend import Backend
from pipeline.storage import is_url
from pipeline.store.job_transaction import JobRow

if TYPE_CHECKING:
    from pipeline.press.files import Request
    from pipeline.storage.base import Storage

_ANSWERING = {action.name: action for action in (SHARED_SOLVE, SHARED_RATE)}
_NOT_SHARED = "Only a job whose {} in shared storage can be detached: see --shared."


def start_answering(backend: Backend, request: "Request", detach: bool) -> JobRow:
    action, output, engine = _ANSWERING[request.action], request.output, request.engine
    settings = AnswerSettings.of(
        request.inputs,
        request.kind,
        action.plain.batch_size(engine),
        engine=engine,
        format=output.form,
        out=output.name,
    )
    storage = backend.storage()
    files = _shared_files(storage, settings.inputs) if storage else []
    out_place = storage.place_of(output.name) if storage and output.name else None
    if detach and (not files or out_place is None):
        raise PressError(_NOT_SHARED.format("inputs and --out are"))
    settings = replace(settings, spool=spool_for(output) if out_place is None else None)
    if not storage:
        return lifecycle.start(backend, action.plain, settings)
    shared = _bulk_settings(storage, files, out_place, action.batch_bytes(engine))
    return lifecycle.start(backend, action, SharedAnswerSettings(**asdict(settings), **shared))


def start_import(backend: Backend, settings: ImportSettings) -> JobRow:
    if not (storage := backend.storage()):
        return lifecycle.start(backend, IMPORT, settings)
    shared = _bulk_settings(storage, _shared_files(storage, settings.inputs), None, RATE_BYTES)
    return lifecycle.start(
        backend, SHARED_IMPORT, SharedImportSettings(**asdict(settings), **shared)
    )


def require_writable_by_book(backend: Backend, out: str, detach: bool) -> None:
    storage = backend.storage()
    if storage and storage.place_of(out) is not None:
        return
    if is_url(out):
        raise PressError(f"{out}: only workers write books to S3, beneath --shared.")
    if detach:
        raise PressError(_NOT_SHARED.format("--out is"))


def start_book(backend: Backend, settings: BookSettings, *, supervised: bool = False) -> JobRow:
    storage = backend.storage()
    out_place = storage.place_of(settings.out) if storage else None
    if not is_url(settings.out):
        Path(settings.out).mkdir(parents=True, exist_ok=True)
    if not storage:
        return lifecycle.start(backend, BOOK, settings, supervised=supervised)
    shared = SharedBookSettings(**asdict(settings), shared_root=storage.name, out_place=out_place)
    return lifecycle.start(backend, SHARED_BOOK, shared, supervised=supervised)


def _shared_files(storage: "Storage", inputs: Sequence[str]) -> list[list[Any]]:
    """Describes the inputs if the workers can read them all, and otherwise gives none."""
    files = []
    for name in inputs:
        place = None if name == "-" or is_literal(name) else storage.place_of(name)
        if place is None or not (info := storage.info(place)):
            return []
        files.append([place, *info])
        if len(files) > MOST_FILES:
            raise PressError(f"A job on shared storage may read {MOST_FILES:,} files.")
    return files


def _bulk_settings(
    storage: "Storage", files: list[list[Any]], out_place: str | None, sizes: tuple[int, int]
) -> dict[str, Any]:
    where = {"shared_root": storage.name, "files": files, "out_place": out_place}
    return where | {"batch_bytes": batch_bytes(*sizes)}
