"""Checks, previews and proofs books. Only the calls that need the PDF libraries load this."""

import logging
import posixpath
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from pipeline.errors import PressError
from pipeline.jobs.backend import Backend
from pipeline.model.records import Proof
from pipeline.publishing import manifest as manifests
from pipeline.publishing import selection
from pipeline.publishing.covers import open_image
from pipeline.publishing.manifest import Manifest
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.preview import preview
from pipeline.publishing.printers import PRINTERS
from pipeline.publishing.proof.checks import faults_of
from pipeline.publishing.spec import BookSpec, load_spec
from pipeline.storage import is_url, storage_of
from pipeline.storage.files import read_file
from pipeline.store import Store

__all__ = [
    "PRINTERS",
    "BookSpec",
    "load_spec",
    "preview",
    "proof",
    "require_buildable",
    "spec_template",
]

# The proof compares these between a manifest and the store. Ratings may have changed since.
_PRINTED = attrgetter("id", "puzzle", "solution", "regions", "cages")

log = logging.getLogger(__name__)


def spec_template() -> bytes:
    """Gives a spec whose comments explain every key."""
    return Path(manifests.__file__).with_name("template.toml").read_bytes()


def require_buildable(spec: BookSpec) -> None:
    """Raises any error that can be known from the spec alone."""
    plan_book(spec)
    selection.require_feasible(spec)
    if spec.cover_image:
        open_image(spec.cover_image)


def proof(backend: Backend, folder: str) -> Iterator[Proof]:
    """Proofs one volume's folder, or each volume in a series' folder."""
    if not (volumes := _volumes_in(folder)):
        raise PressError(f"{folder}: holds no {manifests.FILE}, nor does a folder in it.")
    if not (store := backend.store_if_any()):
        log.warning(
            "There is no database at %s, so the manifest stands in for the store.", backend.location
        )
    for volume in volumes:
        manifest = Manifest.read(volume)
        faults = faults_of(
            manifest, *(read_file(f"{volume}/{name}") for name in ("interior.pdf", "cover.pdf"))
        )
        if store:
            faults += _against_store(store, manifest)
        yield Proof(
            folder=volume,
            pages=manifest.pages,
            puzzles=len(manifest.puzzles),
            faults=tuple(faults),
        )


def _volumes_in(folder: str) -> list[str]:
    if not is_url(folder):
        top = Path(folder)
        found = [*top.glob(manifests.FILE), *sorted(top.glob(f"*/{manifests.FILE}"))]
        return [str(path.parent) for path in found]
    storage, place = storage_of(folder)
    places = [place, *(posixpath.join(place, name) for name in storage.names_in(place))]
    return [storage.name_of(p) for p in places if storage.info(posixpath.join(p, manifests.FILE))]


def _against_store(store: Store, manifest: Manifest) -> list[str]:
    _, stored = store.catalogue.volume(manifest.title, manifest.volume) or (None, [])
    if len(stored) != len(manifest.puzzles):
        return [f"the ledger of {store.name} has {len(stored)} puzzles for this volume"]
    return [
        f"puzzle {entry.number}: it is not the one in the store"
        for entry, puzzle in zip(manifest.puzzles, stored, strict=True)
        if _PRINTED(entry) != _PRINTED(puzzle)
    ]
