"""Moves a series between the ledger and its folder.

A volume's files take their names only while the ledger is locked and still holds its puzzles. So a
release or a replacement during a build can never leave finished files whose puzzles are free.
The files of a draft wait under hidden names until the whole series is ready.
"""

import logging
import posixpath
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from pipeline.errors import Damaged, PressError, Released
from pipeline.model.records import Volume
from pipeline.publishing.manifest import FILE, Manifest
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.matter.siblings import siblings_of
from pipeline.publishing.overwriting import Occupant, holder_of, manifest_in, occupant_of
from pipeline.publishing.shares import contents_of
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.volume import FILES, Made
from pipeline.storage.base import Storage
from pipeline.store import Store
from pipeline.store.ledger import Ledger, Publication
from pipeline.store.names import key_of

_DAY = 86_400
_LEGIBLE = re.compile(r"[0-9A-Z.]+")

log = logging.getLogger(__name__)


def folder_name(volume: int) -> str:
    return f"volume-{volume:02}"


def reserved_for(ledger: Ledger, spec: BookSpec) -> dict[int, Publication]:
    """Gives by number the volumes of the series that have the spec's contents."""
    contents = contents_of(spec)
    issues = reversed(ledger.issues_of(spec.series_name))
    return {book.volume: book for book in issues if book.contents == contents}


def manuscript_of(store: Store, spec: BookSpec, volume: int) -> Manuscript:
    with store.catalogue.changing() as ledger:
        if not (manuscript := manuscript_in(ledger, spec, volume)):
            raise _released(spec, volume)
    return manuscript


def manuscript_in(ledger: Ledger, spec: BookSpec, volume: int) -> Manuscript | None:
    """Gives None unless the ledger holds the volume's puzzles."""
    reserved = reserved_for(ledger, spec)
    if not (book := reserved.get(volume)):
        return None
    puzzles = ledger.puzzles_of(book.id)
    siblings = siblings_of(ledger, spec, volume, reserved) if spec.also_in_series else []
    is_legible = all(_LEGIBLE.fullmatch(f"{p.id}{p.puzzle}{p.solution}") for p in puzzles)
    if not is_legible or len(puzzles) != sum(section.count for section in spec.sections):
        raise Damaged(f"volume {volume} of {spec.series_name!r}")
    date = datetime.fromtimestamp(book.created_at // _DAY * _DAY, UTC)
    return Manuscript(spec, volume, book.numbered, date, puzzles, tuple(siblings))


def volume_record(manifest: Manifest, out: str) -> Volume:
    return Volume(
        title=manifest.title,
        volume=manifest.volume,
        folder=posixpath.join(out, folder_name(manifest.volume)),
        puzzles=len(manifest.puzzles),
        pages=manifest.pages,
        print_cost=manifest.print_cost,
    )


def occupants(
    store: Store | None, storage: Storage, place: str, spec: BookSpec
) -> Iterator[Occupant]:
    """Yields what the volumes' folders hold. It raises an error at a book that must be spared."""
    present = set(storage.names_in(place))
    for volume in range(1, spec.volumes + 1):
        if folder_name(volume) in present:
            with store.catalogue.reading() if store else nullcontext() as ledger:
                found = occupant_of(ledger, storage, posixpath.join(place, folder_name(volume)))
            if found:
                found.require_spared(spec.series_name, volume, spec.edition_of(volume))
                yield found


@dataclass(frozen=True)
class SeriesFolder:
    """The folder of a series' volumes. Each call may be made again after an outage."""

    store: Store
    storage: Storage
    place: str
    spec: BookSpec
    # The ledger keeps these two with each edition. A worker has other paths than the user's.
    out: str
    keys: dict[str, Any]
    replacing: bool
    overwrite: bool
    supersedes: Sequence[str] = ()  # These editions give way, though their files are elsewhere.

    def folder_of(self, volume: int) -> str:
        return posixpath.join(self.place, folder_name(volume))

    def put(self, made: Made, staging: str | None = None) -> None:
        """Writes a volume's files, and enters its edition in the ledger.

        The files are first written under other names, in the folder `staging` or in their own.
        """
        manifest, storage, token = made.manifest, self.storage, secrets.token_hex(4)
        folder = self.folder_of(manifest.volume)
        staged = {name: f"{staging or folder}/.{name}.{token}.partial" for name in made.files}
        try:
            for name, data in made.files.items():
                storage.write(staged[name], data)
            with self.store.catalogue.changing() as ledger:
                book = self._reservation_of(ledger, manifest)
                if not book.draft:
                    self._move_in(ledger, book, manifest, staged)
                    self._discard_draft(manifest.volume)
                    return
                for name, place in staged.items():
                    storage.move(place, f"{folder}/{self._draft_name(name)}")
                if not staged:
                    storage.write(f"{folder}/{self._draft_name(FILE)}", manifest.as_bytes())
        except BaseException:
            with suppress(OSError, PressError):
                for place in staged.values():
                    storage.remove(place)
                storage.remove_folder(folder, only_if_empty=True)
            raise

    def finish(self) -> None:
        """Lets any draft take the old series' place, and raises an error unless all is reserved.

        What has been released is withdrawn, as are any old volumes that the series no longer has.
        """
        wanted = range(1, self.spec.volumes + 1)
        if self.replacing:
            self._replace_old()
            for volume in wanted:
                self._move_draft_in(volume)
        lost = self.withdraw_released()
        for name in self.storage.names_in(self.place) if self.replacing else []:
            if (number := name.removeprefix("volume-")).isdecimal() and int(number) not in wanted:
                self._withdraw(int(number))
        with self.store.catalogue.changing() as ledger:
            lost |= set(wanted) - set(reserved_for(ledger, self.spec))
        if lost:
            raise _released(self.spec, min(lost))

    def withdraw_released(self) -> set[int]:
        """Removes the volumes whose puzzles have been released, and gives their numbers."""
        return set(filter(self._withdraw, range(1, self.spec.volumes + 1)))

    def _reservation_of(self, ledger: Ledger, manifest: Manifest) -> Publication:
        book = reserved_for(ledger, self.spec).get(manifest.volume)
        if not book or ledger.ids_of(book.id) != manifest.ids:
            raise _released(self.spec, manifest.volume)
        return book

    def _move_in(
        self, ledger: Ledger, book: Publication, manifest: Manifest, staged: dict[str, str]
    ) -> None:
        """The manifest comes last, since a volume counts as written once it has one."""
        folder = self.folder_of(book.volume)
        if (found := occupant_of(ledger, self.storage, folder)) and not self.overwrite:
            found.require_spared(book.title, book.volume, manifest.edition)
        out = posixpath.join(self.out, folder_name(book.volume))
        edition = replace(manifest.edition, folder=out, spec=self.keys)
        editions = ledger.editions(book.id)
        gives_way = found.stored if found else editions.unpublished_among(self.supersedes)
        editions.record(edition, manifest.page_numbers, gives_way)
        if staged:
            self.storage.remove(f"{folder}/{FILE}")
        for name, place in staged.items():
            self.storage.move(place, f"{folder}/{name}")

    def _replace_old(self) -> None:
        """Whatever could stop a draft's files from taking their names is looked for first."""
        wanted = range(1, self.spec.volumes + 1)
        if not self.overwrite:
            list(occupants(self.store, self.storage, self.place, self.spec))
        for folder in map(self.folder_of, wanted):
            for name in set(FILES).intersection(self.storage.names_in(folder)):
                if not self.storage.info(f"{folder}/{name}"):
                    raise PressError(f"{self.storage.name_of(folder)}/{name} is not a file.")
        with self.store.catalogue.changing() as ledger:
            new = reserved_for(ledger, self.spec)
            if not any(book.draft for book in new.values()):
                return
            if missing := set(wanted) - set(new):
                raise _released(self.spec, min(missing))
            kept = [book for book in new.values() if not book.draft or book.volume in wanted]
            for book in ledger.issues_of(self.spec.series_name):
                if book not in kept:
                    if book.published:
                        raise PressError(f"{book.title!r} has been published, so it is kept.")
                    ledger.release(book.id)
            for book in kept:
                ledger.change(book.id, draft=False)

    def _move_draft_in(self, volume: int) -> None:
        folder = self.folder_of(volume)
        with self.store.catalogue.changing() as ledger:
            manifest = manifest_in(self.storage, folder, self._draft_name(FILE))
            if isinstance(manifest, Manifest):
                waiting = {name: f"{folder}/{self._draft_name(name)}" for name in FILES}
                staged = {name: at for name, at in waiting.items() if self.storage.info(at)}
                self._move_in(ledger, self._reservation_of(ledger, manifest), manifest, staged)

    def _discard_draft(self, volume: int) -> None:
        if self.replacing:
            folder = self.folder_of(volume)
            _discard_draft(self.storage, folder, self.spec.series_name, contents_of(self.spec))

    def _draft_name(self, name: str) -> str:
        return _draft_name(name, self.spec.series_name, contents_of(self.spec))

    def _withdraw(self, volume: int) -> bool:
        """Files of another series, or of another database, are left alone."""
        folder = self.folder_of(volume)
        with self.store.catalogue.changing() as ledger:
            manifest = manifest_in(self.storage, folder)
            if not manifest or key_of(manifest.series_name) != key_of(self.spec.series_name):
                return False
            if holder_of(ledger, manifest) or not ledger.has_puzzle(manifest.puzzles[0].id):
                return False
            for name in FILES:  # The manifest goes last, so that this can be done again.
                self.storage.remove(f"{folder}/{name}")
            self.storage.remove_folder(folder, only_if_empty=True)
        log.warning("%s is removed, since its puzzles were released.", self.storage.name_of(folder))
        return True


def discard_freed_drafts(
    store: Store, storage: Storage, place: str, series: str, contents: str
) -> None:
    """Removes the waiting files of a draft that the ledger no longer has."""
    with store.catalogue.changing() as ledger:
        kept = {folder_name(b.volume) for b in ledger.issues_of(series) if b.contents == contents}
        for name in set(storage.names_in(place)) - kept:
            if name.removeprefix("volume-").isdecimal():
                _discard_draft(storage, posixpath.join(place, name), series, contents)


def _discard_draft(storage: Storage, folder: str, series: str, contents: str) -> None:
    for name in reversed(FILES):
        storage.remove(f"{folder}/{_draft_name(name, series, contents)}")
    storage.remove_folder(folder, only_if_empty=True)


def _draft_name(name: str, series: str, contents: str) -> str:
    return f".{name}.{sha256(f'{key_of(series)} {contents}'.encode()).hexdigest()[:8]}.draft"


def _released(spec: BookSpec, volume: int) -> Released:
    return Released(
        f"Volume {volume} of {spec.series_name!r} was released or replaced while it was built."
    )
