"""Keeps collected results in numbered files, until they are copied out or joined."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline.formats.tabular import printable
from pipeline.jobs.actions.shared.plan import Progress

if TYPE_CHECKING:
    from pipeline.storage.base import Storage


@dataclass(frozen=True)
class KeptParts:
    """A part's *notes* are the job's progress after it, and then a line for each problem in it."""

    storage: "Storage"
    folder: str

    def part(self, number: int) -> str:
        return f"{self.folder}/part-{number}"

    def write_notes(self, after: Progress, problems: Iterable[str]) -> None:
        with self.storage.writing(self._notes(after.parts - 1)) as file:
            file.write(f"{json.dumps(after)}\n".encode())
            for problem in problems:
                file.write(f"{printable(problem)}\n".encode())

    def read_notes(self, number: int) -> tuple[Progress, Iterator[str]]:
        file = self.storage.reading(self._notes(number))
        after = Progress.from_json(json.loads(file.readline()))
        return after, (line.decode().removesuffix("\n") for line in file)

    def problems(self, parts: int) -> Iterator[str]:
        """Gives the problems of the first so many parts, of which not all need have notes."""
        names = set(self.storage.names_in(self.folder))
        for number in range(parts):
            if f"notes-{number}" in names:
                yield from self.read_notes(number)[1]

    def remove(self, number: int) -> None:
        for place in (self.part(number), self._notes(number)):
            self.storage.remove(place)

    def _notes(self, number: int) -> str:
        return f"{self.folder}/notes-{number}"
