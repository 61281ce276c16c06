"""Decides whether a build may write where the files of a book or a feed already are."""

import json
import logging
import shlex
from contextlib import suppress
from dataclasses import dataclass, replace

from pipeline.errors import PressError
from pipeline.model.editions import Edition
from pipeline.publishing.feeds.manifest import FeedManifest
from pipeline.publishing.manifest import FILE, Manifest
from pipeline.storage.base import Storage
from pipeline.store.editions import StoredEdition, is_same
from pipeline.store.ledger import Ledger, Publication
from pipeline.store.names import key_of

log = logging.getLogger(__name__)


def manifest_in(storage: Storage, folder: str, name: str = FILE) -> Manifest | FeedManifest | None:
    with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
        data = storage.read(f"{folder}/{name}")
        return (FeedManifest if is_of_feed(data) else Manifest).model_validate_json(data)
    return None


def is_of_feed(manifest: bytes) -> bool:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return bool(json.loads(manifest)["type"] == "feed")
    return False


def holder_of(ledger: Ledger, manifest: Manifest | FeedManifest) -> Publication | None:
    """Finds the volume that has just the manifest's puzzles, or any day of a feed that has its."""
    if isinstance(manifest, Manifest):
        return ledger.holder_of(manifest.series_name, manifest.ids, manifest.volume)
    days = (ledger.holder_of(manifest.series_name, [d.id], 1, d.date) for d in manifest.puzzles)
    return next(filter(None, days), None)


@dataclass(frozen=True)
class Occupant:
    """The files that a folder holds, and what the ledger knows of them."""

    folder: str
    manifest: Manifest | FeedManifest
    issue: Publication | None = None
    stored: StoredEdition | None = None
    is_foreign: bool = True  # Its puzzles are not in this database.

    def is_of(self, series: str) -> bool:
        return self.issue is not None and key_of(self.issue.title) == key_of(series)

    def is_edition(self, series: str, volume: int, edition: Edition) -> bool:
        if not self.issue or not self.is_of(series) or self.issue.volume != volume:
            return False
        # An older manifest names neither its series nor its ISBN.
        alike = edition if self.manifest.series else replace(edition, isbn=None)
        return is_same(self.manifest.edition, alike)

    def require_spared(self, series: str, volume: int, edition: Edition) -> None:
        """Refuses to overwrite what is published, except with the same edition."""
        if not self.issue or not self.issue.published or self.is_edition(series, volume, edition):
            return
        if not self.is_of(series):
            advice = f"For an edition of it, give --series {shlex.quote(self.issue.title)}. "
        elif self.stored and not self.stored.edition.published:
            return
        else:
            advice = ""
        raise PressError(
            f"{self.folder} holds {self.manifest.edition}, which is published. "
            f"{advice}Choose another --out, or give --overwrite."
        )

    def warn_unless_of(self, series: str) -> None:
        if self.is_foreign:
            message = "%s holds %r, which this database does not know. It will be overwritten."
            log.warning(message, self.folder, self.manifest.title)
        elif self.issue and not self.is_of(series):
            log.warning(
                "%s holds another series, %r, whose files will be overwritten. "
                "To print its puzzles under a new title, give --series %s.",
                self.folder,
                self.issue.title,
                shlex.quote(self.issue.title),
            )


def occupant_of(ledger: Ledger | None, storage: Storage, folder: str) -> Occupant | None:
    if not (manifest := manifest_in(storage, folder)):
        return None
    found = Occupant(storage.name_of(folder), manifest)
    if not ledger:
        return found
    issue = holder_of(ledger, manifest)
    stored = issue and ledger.editions(issue.id).find(manifest.edition, manifest.page_numbers)
    is_foreign = not ledger.has_puzzle(manifest.puzzles[0].id)
    return replace(found, issue=issue, stored=stored, is_foreign=is_foreign)
