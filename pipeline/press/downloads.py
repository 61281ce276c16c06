"""Finds the files that a desk's jobs have made, and says whether they may still be printed.

Each such job has a folder of its own. No other file is ever offered.
"""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from pipeline.errors import NotFound, PressError, file_errors
from pipeline.jobs.actions import action_of
from pipeline.jobs.notes import notes_in
from pipeline.model.editions import traits_of
from pipeline.model.records import Volume, all_sound
from pipeline.publishing.feeds.manifest import FORMATS, PIECES, file_names
from pipeline.publishing.manifest import Manifest
from pipeline.publishing.overwriting import occupant_of
from pipeline.publishing.renderings import front_png
from pipeline.publishing.volume import FILES
from pipeline.storage import storage_of
from pipeline.store import Store
from pipeline.store.job_transaction import JobRow
from pipeline.store.ledger import Ledger

REPORT = "report.csv"
DAY_FILES = [f"{piece}.{extension}" for piece in PIECES for extension in FORMATS]

Standing = Literal["proofed", "replaced", "released", "missing"]

_MOST_SCANNED = 100_000  # So many rows of a report are searched for problems.


class Download(NamedTuple):
    path: Path
    name: str


class Problem(NamedTuple):
    """A record that is no sound puzzle. An import gives its line, and other jobs its number."""

    place: int
    outcome: str
    cause: str


@dataclass(frozen=True)
class VolumeFiles:
    volume: Volume
    standing: Standing
    series: str | None  # It is None if the ledger no longer has the series.
    names: list[str]


def file_name(*words: object) -> str:
    """Joins words as a name that any system takes."""
    slugs = (re.sub(r"[^\w.]+", "-", str(word).lower()).strip("-.")[:60] for word in words if word)
    return "-".join(filter(None, slugs))


class Downloads:
    def __init__(self, store: Store) -> None:
        self._store = store

    def volumes(self, job_id: int) -> list[VolumeFiles]:
        """Lists the volumes that a job has finished."""
        volumes = self._volumes_of(job_id)
        with self._store.catalogue.reading() as ledger:
            return [_files_of(ledger, volume) for volume in volumes]

    def names_in(self, job_id: int, number: int) -> list[str]:
        volumes = (each for each in self._volumes_of(job_id) if each.volume == number)
        return [name for volume in volumes for name in _names_in(volume)]

    def of_volume(self, job_id: int, number: int, name: str) -> Download:
        """The name of a file that should no longer be printed begins by saying so."""
        volume = self._volume(job_id, number, name)
        with self._store.catalogue.reading() as ledger:
            standing = _files_of(ledger, volume).standing
        traits = traits_of(replace(Manifest.read(volume.folder).edition, isbn=None))
        words = [volume.title, f"volume-{number:02}", *(t for t in traits if t != "paperback")]
        mark = "" if standing == "proofed" else f"{standing.upper()}-"
        return Download(Path(volume.folder, name), mark + file_name(*words, name))

    def front(self, job_id: int, number: int) -> bytes:
        """Renders the front of a volume's cover as PNG."""
        folder = self._volume(job_id, number, "cover.pdf").folder
        manifest = Manifest.read(folder)
        with file_errors():
            return front_png(Path(folder, "cover.pdf").read_bytes(), manifest.rules, manifest.trim)

    def of_day(self, job_id: int, date: str, piece: str) -> Download:
        """A day that was released or made again has no files to offer."""
        folder, name = self._folder_of(job_id), f"{date}-{piece}"
        with self._store.catalogue.reading() as ledger:
            series = ledger.series_in(str(folder), date) if folder else None
        if not (folder and series and piece in DAY_FILES and (folder / name).is_file()):
            raise NotFound(f"Job {job_id} has no such file.")
        return Download(folder / name, file_name(series, name))

    def of_days(self, jobs_by_day: dict[str, int]) -> list[Path]:
        folders = {job: self._folder_of(job) for job in set(jobs_by_day.values())}
        days = ((folders[job], day) for day, job in sorted(jobs_by_day.items()))
        paths = (folder / name for folder, day in days if folder for name in file_names(day))
        return list(filter(Path.is_file, paths))

    def report(self, job_id: int) -> Download:
        """Finds the verdicts or the answers of a job that read an upload."""
        job = self._store.jobs.get(job_id)
        if not (folder := _desk_folder(job)) or not (folder / REPORT).is_file():
            raise NotFound(f"Job {job_id} has no report.")
        contents = {"solve": "solutions", "rate": "ratings"}.get(job.action, "report")
        stem = Path(str(_name_of_input(job))).stem
        return Download(folder / REPORT, file_name(stem, f"{contents}.csv"))

    def name_of_input(self, job_id: int) -> str | None:
        """Names the upload that a job reads, if it reads one."""
        return _name_of_input(self._store.jobs.get(job_id))

    def problems(self, job_id: int, most: int) -> list[Problem]:
        """Lists the first records of a report that are not sound puzzles."""
        with file_errors(), self.report(job_id).path.open(encoding="utf-8", newline="") as file:
            rows = enumerate(islice(csv.DictReader(file), _MOST_SCANNED), 1)
            found = (
                Problem(int(row.get("line") or number), outcome, row.get("cause") or "")
                for number, row in rows
                if (outcome := row.get("outcome", row["status"])) and not all_sound([outcome])
            )
            return list(islice(found, most))

    def notes(self, job_id: int) -> list[str]:
        return notes_in(folder) if (folder := self._folder_of(job_id)) else []

    def enter_old_files(self) -> None:
        """The first release did not note in the ledger where an edition's files are."""
        for job in reversed(self._store.jobs.find(action="book")):
            for volume in [] if job.settings.get("claim") else self._volumes_of(job.id):
                with suppress(PressError, OSError), self._store.catalogue.changing() as ledger:
                    found = occupant_of(ledger, *storage_of(volume.folder))
                    if found and found.stored and not found.stored.edition.spec:
                        where = {"folder": volume.folder, "spec": job.settings["spec"]}
                        ledger.editions(found.stored.publication_id).record(
                            replace(found.manifest.edition, **where),
                            found.manifest.page_numbers,
                            None,
                        )

    def _folder_of(self, job_id: int) -> Path | None:
        return _desk_folder(self._store.jobs.get(job_id))

    def _volumes_of(self, job_id: int) -> list[Volume]:
        job = self._store.jobs.get(job_id)
        return action_of(job).volumes(job) if _desk_folder(job) else []

    def _volume(self, job_id: int, number: int, name: str) -> Volume:
        for volume in self._volumes_of(job_id):
            if volume.volume == number and name in _names_in(volume):
                return volume
        raise NotFound(f"Job {job_id} has no such file.")


def _desk_folder(job: JobRow) -> Path | None:
    return action_of(job).desk_folder(job)


def _name_of_input(job: JobRow) -> str | None:
    names = job.settings.get("names")
    return names[0] if names and _desk_folder(job) else None


def _has_same_files(folder: str | None, other: str) -> bool:
    """A build that adds volumes writes the earlier ones again, just as they were."""
    with suppress(PressError, OSError):
        return folder is not None and Manifest.read(folder).files == Manifest.read(other).files
    return False


def _names_in(volume: Volume) -> list[str]:
    return [name for name in FILES if Path(volume.folder, name).is_file()]


def _files_of(ledger: Ledger, volume: Volume) -> VolumeFiles:
    names = _names_in(volume)
    if names and (series := ledger.series_in(volume.folder)):
        return VolumeFiles(volume, "proofed", series, names)
    if not (found := occupant_of(ledger, *storage_of(volume.folder))):
        return VolumeFiles(volume, "missing", None, [])
    if found.issue and found.stored and _has_same_files(found.stored.edition.folder, volume.folder):
        return VolumeFiles(volume, "proofed", found.issue.title, names)
    issues = ledger.issues_of(found.manifest.series_name)
    heir = found.issue or next((each for each in issues if each.volume == volume.volume), None)
    return VolumeFiles(volume, "replaced" if heir else "released", heir and heir.title, names)
