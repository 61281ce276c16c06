"""A job's own folder in shared storage, which goes when the job is over."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline.errors import StorageOutage

if TYPE_CHECKING:
    from pipeline.storage.base import Storage


@dataclass(frozen=True)
class Scratch:
    """Work in hand lies in the folder of a *round*. A job that drops its work starts the next.

    So a task that wakes after its job was cancelled and resumed touches nothing that counts.
    """

    storage: "Storage"
    token: str
    round: int

    @property
    def folder(self) -> str:
        return f".sudoku-press-{self.token}"

    @property
    def this_round(self) -> str:
        return f"{self.folder}/round-{self.round}"

    @property
    def kept(self) -> str:
        """This folder is for finished work that must outlast a round."""
        return f"{self.folder}/kept"

    def place(self, name: str) -> str:
        return f"{self.this_round}/{name}"

    def create(self) -> None:
        self.storage.write(self.place("job"), b"")

    def exists(self) -> bool:
        return self.storage.info(self.place("job")) is not None

    def require_present(self) -> None:
        """This tells the right storage from another one, or from an empty mount point."""
        if not self.exists():
            raise StorageOutage(
                f"Cannot reach the job's folder {self.folder} in the shared storage "
                f"{self.storage.name}. Is that the storage that the job was given?"
            )

    def move(self, source: str, target: str) -> None:
        """Moves a file, unless an earlier attempt at the same step has done so."""
        try:
            self.storage.move(source, target)
        except FileNotFoundError:
            if not self.storage.info(target):
                raise

    def remove(self) -> None:
        self.storage.remove_folder(self.folder)

    def remove_earlier_rounds(self) -> None:
        for name in self.storage.names_in(self.folder):
            if (number := name.removeprefix("round-")).isdecimal() and int(number) < self.round:
                self.storage.remove_folder(f"{self.folder}/{name}")
        for folder in (self.kept, self.folder):
            self.storage.remove_folder(folder, only_if_empty=True)
