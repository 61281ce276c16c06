"""Proofs the folders of books and feeds, and compares them with the ledger."""

import logging
import posixpath
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from pipeline.errors import PressError
from pipeline.jobs.backend import Backend
from pipeline.model.records import Proof
from pipeline.publishing.feeds.manifest import PIECES, FeedManifest, file_names
from pipeline.publishing.manifest import FILE, Manifest
from pipeline.publishing.overwriting import holder_of, is_of_feed
from pipeline.publishing.proof.checks import faults_of
from pipeline.publishing.proof.feeds import faults_of_day
from pipeline.storage import is_url, storage_of
from pipeline.storage.files import read_file
from pipeline.store import Store
from pipeline.store.ledger import Ledger

# The proof compares these between a manifest and the store. Ratings may have changed since.
_PRINTED = attrgetter("id", "puzzle", "solution", "regions", "cages")

log = logging.getLogger(__name__)


def proof(backend: Backend, folder: str) -> Iterator[Proof]:
    """Proofs the folder of a volume or a feed, or each volume in a series' folder."""
    if not (found := _folders_in(folder)):
        raise PressError(f"{folder}: holds no {FILE}, nor does a folder in it.")
    if not (store := backend.store_if_any()):
        log.warning(
            "There is no database at %s, so the manifest stands in for the store.", backend.location
        )
    for each in found:
        yield (_of_feed if is_of_feed(read_file(f"{each}/{FILE}")) else _of_volume)(store, each)


def _of_volume(store: Store | None, folder: str) -> Proof:
    manifest = Manifest.read(folder)
    faults = faults_of(
        manifest, *(read_file(f"{folder}/{name}") for name in ("interior.pdf", "cover.pdf"))
    )
    if store:
        with store.catalogue.reading() as ledger:
            faults += _volume_against(ledger, manifest, store.name)
    return Proof(
        folder=folder, pages=manifest.pages, puzzles=len(manifest.puzzles), faults=tuple(faults)
    )


def _of_feed(store: Store | None, folder: str) -> Proof:
    manifest, (storage, place), faults = FeedManifest.read(folder), storage_of(folder), []
    present = set(storage.names_in(place))
    for day in manifest.puzzles:
        names = present.intersection(file_names(day.date))
        faults += faults_of_day(
            day, {name: storage.read(posixpath.join(place, name)) for name in names}
        )
    if store:
        with store.catalogue.reading() as ledger:
            faults += _feed_against(ledger, manifest, store.name)
    days = len(manifest.puzzles)
    return Proof(folder=folder, pages=days * len(PIECES), puzzles=days, faults=tuple(faults))


def _volume_against(ledger: Ledger, manifest: Manifest, database: str) -> list[str]:
    issues = ledger.issues_of(manifest.series_name)
    named = (book for book in issues if book.volume == manifest.volume)
    book = holder_of(ledger, manifest) or next(named, None)
    stored = ledger.puzzles_of(book.id) if book else []
    pairs = zip(manifest.puzzles, stored, strict=False)
    wrong = [entry.number for entry, puzzle in pairs if _PRINTED(entry) != _PRINTED(puzzle)]
    if len(stored) == len(manifest.puzzles) and len(wrong) <= len(stored) // 2:
        return [f"puzzle {number}: it is not the one in the store" for number in wrong]
    return [_why_absent(ledger, manifest.ids, database)]


def _feed_against(ledger: Ledger, manifest: FeedManifest, database: str) -> Iterator[str]:
    for day in manifest.puzzles:
        issue = ledger.holder_of(manifest.series_name, [day.id], 1, day.date)
        if not issue:
            yield f"{day.date}: {_why_absent(ledger, [day.id], database)}"
        elif _PRINTED(ledger.puzzles_of(issue.id)[0]) != _PRINTED(day):
            yield f"{day.date}: its puzzle is not the one in the store"
        elif (last := day.previous) and not ledger.holder_of(issue.title, [last.id], 1, last.date):
            yield f"{day.date}: its panel has the solution for {last.date}, which was released"


def _why_absent(ledger: Ledger, ids: list[str], database: str) -> str:
    if not ledger.has_puzzle(ids[0]):
        return f"its puzzles are not in {database}, so it was made with another database"
    titles = sorted({title for _, title in ledger.homes_of(ids).values()})
    fate = f"some are now in {', '.join(map(repr, titles[:3]))}" if titles else "may be used again"
    return f"its puzzles were released from the ledger, and {fate}: do not print it"


def _folders_in(folder: str) -> list[str]:
    if not is_url(folder):
        top = Path(folder)
        found = [*top.glob(FILE), *sorted(top.glob(f"*/{FILE}"))]
        return [str(path.parent) for path in found]
    storage, place = storage_of(folder)
    places = [place, *(posixpath.join(place, name) for name in storage.names_in(place))]
    return [storage.name_of(p) for p in places if storage.info(posixpath.join(p, FILE))]
