"""Moves a series between the ledger and its folder.

A volume's files take their names only while the ledger is locked and still holds its puzzles. So a
release or a replacement during a build can never leave finished files whose puzzles are free.
"""

import logging
import posixpath
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from pipeline.errors import Damaged, PressError, Released
from pipeline.model.records import Volume
from pipeline.publishing.manifest import FILE, Manifest
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.selection import contents_of
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.volume import FILES, Made
from pipeline.storage.base import Storage
from pipeline.store import Store
from pipeline.store.conditions import key_of
from pipeline.store.ledger import Ledger

_DAY = 86_400
_LEGIBLE = re.compile(r"[0-9A-Z.]+")

log = logging.getLogger(__name__)


def folder_name(volume: int) -> str:
    return f"volume-{volume:02}"


def manuscript_of(store: Store, spec: BookSpec, volume: int) -> Manuscript:
    book, puzzles = store.catalogue.volume(spec.title, volume) or (None, [])
    if not book or book.contents != contents_of(spec) or not puzzles:
        raise _released(spec.title, volume)
    is_legible = all(_LEGIBLE.fullmatch(f"{p.id}{p.puzzle}{p.solution}") for p in puzzles)
    if not is_legible or len(puzzles) != sum(section.count for section in spec.sections):
        raise Damaged(f"volume {volume} of {spec.title!r}")
    date = datetime.fromtimestamp(book.created_at // _DAY * _DAY, UTC)
    return Manuscript(spec, volume, book.numbered, date, puzzles)


def volume_record(manifest: Manifest, out: str) -> Volume:
    return Volume(
        title=manifest.title,
        volume=manifest.volume,
        folder=posixpath.join(out, folder_name(manifest.volume)),
        puzzles=len(manifest.puzzles),
        pages=manifest.pages,
        print_cost=manifest.print_cost,
    )


@dataclass(frozen=True)
class SeriesFolder:
    """The folder of a series' volumes. Each call may be made again after an outage."""

    store: Store
    storage: Storage
    place: str

    def folder_of(self, volume: int) -> str:
        return posixpath.join(self.place, folder_name(volume))

    def put(self, made: Made, staging: str | None = None) -> None:
        """Writes a volume's files, and notes its pages in the ledger. The manifest comes last.

        The files are first written under other names, in the folder `staging` or in their own.
        """
        manifest, storage, token = made.manifest, self.storage, secrets.token_hex(4)
        folder = self.folder_of(manifest.volume)
        staged = {name: f"{staging or folder}/.{name}.{token}.partial" for name in made.files}
        try:
            for name, data in made.files.items():
                storage.write(staged[name], data)
            with self.store.catalogue.changing() as ledger:
                if not (book_id := _holder(ledger, manifest)):
                    raise _released(manifest.title, manifest.volume)
                ledger.record_pages(book_id, [(p.page, p.answer_page) for p in manifest.puzzles])
                if staged:
                    storage.remove(f"{folder}/{FILE}")
                for name, place in staged.items():
                    storage.move(place, f"{folder}/{name}")
        except BaseException:
            with suppress(OSError, PressError):
                for place in staged.values():
                    storage.remove(place)
                storage.remove_folder(folder, only_if_empty=True)
            raise

    def require_reserved(self, spec: BookSpec, *, replacing: bool = False) -> None:
        """Withdraws what has been released, and raises an error unless the ledger has it all.

        A series that replaces a longer one also removes the volumes that it no longer has.
        """
        wanted, lost = range(1, spec.volumes + 1), self.withdraw_released(spec)
        for name in self.storage.names_in(self.place) if replacing else []:
            if (number := name.removeprefix("volume-")).isdecimal() and int(number) not in wanted:
                self._withdraw(spec, int(number))
        with self.store.catalogue.changing() as ledger:
            books = ledger.volumes_of(spec.title)
        lost |= set(wanted) - {book.volume for book in books if book.contents == contents_of(spec)}
        if lost:
            raise _released(spec.title, min(lost))

    def withdraw_released(self, spec: BookSpec) -> set[int]:
        """Removes the volumes whose puzzles have been released, and gives their numbers."""
        return {volume for volume in range(1, spec.volumes + 1) if self._withdraw(spec, volume)}

    def _withdraw(self, spec: BookSpec, volume: int) -> bool:
        """Files of another title, or of another database, are left alone."""
        folder = self.folder_of(volume)
        with self.store.catalogue.changing() as ledger:
            manifest = self._manifest_in(folder)
            if not manifest or key_of(manifest.title) != key_of(spec.title):
                return False
            if _holder(ledger, manifest) or not ledger.has_puzzle(manifest.puzzles[0].id):
                return False
            for name in FILES:  # The manifest goes last, so that this can be done again.
                self.storage.remove(f"{folder}/{name}")
            self.storage.remove_folder(folder, only_if_empty=True)
        log.warning("%s is removed, since its puzzles were released.", self.storage.name_of(folder))
        return True

    def _manifest_in(self, folder: str) -> Manifest | None:
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            return Manifest.model_validate_json(self.storage.read(f"{folder}/{FILE}"))
        return None


def _holder(ledger: Ledger, manifest: Manifest) -> int | None:
    """Gives the id of the volume in the ledger, if it has just the puzzles of the manifest."""
    printed = [entry.id for entry in manifest.puzzles]
    books = (book for book in ledger.volumes_of(manifest.title) if book.volume == manifest.volume)
    return next((book.id for book in books if ledger.ids_of(book.id) == printed), None)


def _released(title: str, volume: int) -> Released:
    return Released(f"Volume {volume} of {title!r} was released or replaced while it was built.")
