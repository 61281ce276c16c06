"""Making, proofing and looking after books."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pipeline.api.site import Site
from pipeline.errors import PressError
from pipeline.jobs import producer
from pipeline.jobs.order import Order
from pipeline.model.levels import Level
from pipeline.model.records import Job, Proof, Volume
from pipeline.publishing import manifest as manifests
from pipeline.publishing import selection, series
from pipeline.publishing.covers import open_image
from pipeline.publishing.manifest import Manifest
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.proof.checks import faults_of
from pipeline.publishing.spec import BookSpec
from pipeline.store import ledger
from pipeline.store.connection import Database

log = logging.getLogger(__name__)


def require_buildable(spec: BookSpec) -> None:
    plan_book(spec)
    selection.require_feasible(spec)
    if spec.cover_image:
        open_image(spec.cover_image)


def build(
    site: Site, spec: BookSpec, out: Path, replace: bool, watch: producer.Watcher | None
) -> Iterator[Volume]:
    """Whatever can be refused is refused before the database is touched."""
    require_buildable(spec)
    out.mkdir(parents=True, exist_ok=True)

    def generate(order: Order, counts: dict[Level, int]) -> Job:
        with site.runner() as runner:
            job_id = producer.start_generation(site.database(), runner, order, counts)
            return producer.see_through(site.database(), runner, job_id, watch)

    selection.reserve(site.database(create=True), spec, generate, replace)
    return series.build(site.database(), spec, out, site.threads)


def proof(site: Site, folder: Path) -> Iterator[Proof]:
    """Of one volume's folder, or of each in a series' folder."""
    found = [*folder.glob(manifests.FILE), *sorted(folder.glob(f"*/{manifests.FILE}"))]
    if not found:
        raise PressError(f"{folder}: holds no {manifests.FILE}, nor does a folder in it.")
    has_store = Database(site.location).exists
    if not has_store:
        log.warning(
            "There is no database at %s, so the manifest stands in for the store.", site.location
        )
    for volume in (path.parent for path in found):
        manifest = Manifest.read(volume)
        faults = faults_of(
            manifest, *((volume / name).read_bytes() for name in ("interior.pdf", "cover.pdf"))
        )
        if has_store:
            faults += _against_store(site.database(), manifest)
        yield Proof(
            folder=str(volume),
            pages=manifest.pages,
            puzzles=len(manifest.puzzles),
            faults=tuple(faults),
        )


def _against_store(database: Database, manifest: Manifest) -> list[str]:
    with database.read() as connection:
        books = [
            b for b in ledger.volumes_of(connection, manifest.title) if b.volume == manifest.volume
        ]
        stored = ledger.puzzles_of(connection, books[0].id) if books else []
    if len(stored) != len(manifest.puzzles):
        return [f"the ledger of {database.name} has {len(stored)} puzzles for this volume"]
    return [
        f"puzzle {entry.number}: it is not the one in the store"
        for entry, puzzle in zip(manifest.puzzles, stored, strict=True)
        if (entry.id, entry.puzzle, entry.solution) != (puzzle.id, puzzle.puzzle, puzzle.solution)
    ]
