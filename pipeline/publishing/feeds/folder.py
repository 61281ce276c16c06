"""Moves a feed's days from the ledger into its folder.

A day is published before its files take their names, so no finished file has a free puzzle. The
manifest is rewritten under the ledger's lock, so runs that overlap lose none of each other's days.
"""

import posixpath
import secrets
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from pipeline.errors import PressError
from pipeline.publishing.feeds.days import MadeDay, recipes_of
from pipeline.publishing.feeds.manifest import Day, FeedManifest, file_names
from pipeline.publishing.feeds.selection import Issue, days_of, released
from pipeline.publishing.feeds.spec import FeedSpec
from pipeline.publishing.manifest import FILE
from pipeline.publishing.overwriting import Occupant, manifest_in, occupant_of
from pipeline.storage.base import Storage
from pipeline.store import Store
from pipeline.store.ledger import Ledger


def feed_occupant(
    store: Store | None, storage: Storage, place: str, spec: FeedSpec
) -> Occupant | None:
    """Tells what a folder holds. It raises an error if that must be spared."""
    with store.catalogue.reading() if store else nullcontext() as ledger:
        if found := occupant_of(ledger, storage, place):
            found.require_spared(spec.series_name, 1, spec.edition)
    return found


@dataclass(frozen=True)
class FeedFolder:
    """Each call may be made again after an outage."""

    store: Store
    storage: Storage
    place: str
    spec: FeedSpec
    out: str  # The ledger keeps this and the keys with each day's edition.
    keys: dict[str, Any]
    overwrite: bool

    def up_to_date(self, issues: Sequence[Issue]) -> dict[str, MadeDay]:
        """Finds the days whose files are just what they would be if they were made again."""
        manifest, wanted = manifest_in(self.storage, self.place), set(recipes_of(self.spec, issues))
        days = manifest.puzzles if isinstance(manifest, FeedManifest) else []
        return {
            day.date: MadeDay(day, {})
            for day in days
            if day.recipe in wanted and self._is_whole(day)
        }

    def put(self, made: Sequence[MadeDay]) -> None:
        token, days = secrets.token_hex(4), [each.day for each in made]
        files = {name: data for each in made for name, data in each.files.items()}
        staged = {name: self._place_of(f".{name}.{token}.partial") for name in files}
        try:
            for name, data in files.items():
                self.storage.write(staged[name], data)
            with self.store.catalogue.changing() as ledger:
                self._occupant(ledger)
                edition = replace(self.spec.edition, folder=self.out, spec=self.keys)
                for issue in self._reservations_of(ledger, days):
                    ledger.editions(issue).record(edition, [], None)
                    ledger.publish(issue)
            with self.store.catalogue.changing() as ledger:
                self._reservations_of(ledger, days)
                others = self._other_days(ledger, days)
                for name, place in staged.items():
                    self.storage.move(place, self._place_of(name))
                self._write_manifest([*others, *days])
        except BaseException:
            with suppress(OSError, PressError):
                for place in staged.values():
                    self.storage.remove(place)
            raise

    def _is_whole(self, day: Day) -> bool:
        with suppress(FileNotFoundError, IsADirectoryError):
            return all(
                sha256(self.storage.read(self._place_of(name))).hexdigest() == day.files.get(name)
                for name in file_names(day.date)
            )
        return False

    def _occupant(self, ledger: Ledger) -> Occupant | None:
        if (found := occupant_of(ledger, self.storage, self.place)) and not self.overwrite:
            found.require_spared(self.spec.series_name, 1, self.spec.edition)
        return found

    def _reservations_of(self, ledger: Ledger, days: list[Day]) -> list[int]:
        known = days_of(ledger, self.spec.series_name)
        for day in days:
            if day.date not in known or ledger.ids_of(known[day.date].id) != [day.id]:
                raise released(self.spec, day.date)
        return [known[day.date].id for day in days]

    def _other_days(self, ledger: Ledger, days: list[Day]) -> list[Day]:
        """Lists what the folder has from earlier runs, which stays in its manifest."""
        found, dates = self._occupant(ledger), {day.date for day in days}
        if not found or not found.is_of(self.spec.series_name):
            return []
        assert isinstance(found.manifest, FeedManifest)
        return [day for day in found.manifest.puzzles if day.date not in dates]

    def _write_manifest(self, days: list[Day]) -> None:
        spec, days = self.spec, sorted(days, key=lambda day: day.date)
        manifest = FeedManifest(
            title=spec.title, series=spec.series_name, language=spec.language, puzzles=days
        )
        self.storage.write(self._place_of(FILE), manifest.as_bytes())

    def _place_of(self, name: str) -> str:
        return posixpath.join(self.place, name)
