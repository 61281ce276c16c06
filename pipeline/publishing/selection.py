"""Gives each volume its puzzles, through the ledger.

A series that replaces another is reserved as a draft beside it. The draft may take the old one's
puzzles, which it holds as repeats until the old one goes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from pipeline.errors import ImpossibleOrder, PressError
from pipeline.kinds import kind_named
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.dealing import Dealer
from pipeline.publishing.full_grids import clear_volumes
from pipeline.publishing.parts import joined
from pipeline.publishing.repeats import repeats_of
from pipeline.publishing.sections import MOST_PUZZLES
from pipeline.publishing.shares import (
    Reservation,
    Share,
    Shortage,
    contents_of,
    seed_from,
    shares_of,
)
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.spreads import Band
from pipeline.store import Store
from pipeline.store.ledger import FEED, Ledger, Place
from pipeline.store.names import key_of
from pipeline.store.picking import Picker

_MOST_VOLUMES = 50  # So many rising volumes are reserved at once, and fewer if they are large.


def reserve_volumes(store: Store, spec: BookSpec, state: Reservation, replacing: bool) -> None:
    """Reserves the missing volumes in turn. Shares that have run out are filled up with repeats."""
    shares = shares_of(spec)
    _require_reprintable(store, spec)
    with store.catalogue.changing() as ledger:
        clear_volumes(ledger, spec)
        _release_other_drafts(ledger, spec, replacing)
        volumes = _require_fillable(ledger, spec, replacing)
    if not spec.rising or spec.week:
        _Turn(spec, state, replacing, volumes, 0).reserve_at_random(store)
        return
    at_once = min(_MOST_VOLUMES, MOST_PUZZLES // sum(share.count for share in shares))
    while volumes:
        now, volumes = volumes[:at_once], volumes[at_once:]
        turn = _Turn(spec, state, replacing, now, len(volumes))
        try:
            turn.reserve_rising(store)
        except Shortage as short:
            if shares[short.share].order(1, 0):
                raise
            # Shares that compete for one fixed stock may yet all be filled if none picks by band.
            turn.reserve_at_random(store)


def require_reservable(store: Store, spec: BookSpec, replacing: bool) -> None:
    """Raises the errors with which `reserve_volumes` would begin, and changes nothing."""
    _require_reprintable(store, spec)
    with store.catalogue.reading() as ledger:
        _require_fillable(ledger, spec, replacing)


def require_stock(picker: Picker, share: Share, times: int = 1) -> None:
    """Refuses at once a share that cannot be generated, if the stock has too few for it."""
    if share.count and not share.order(1, 0):
        missing = share.count * times - picker.count(share.where, share.reprint)
        if missing > 0:
            cause = "" if share.reprint else f" {_why_not_generated(share)}"
            if full := picker.count_full_grids(share.where, share.reprint):
                cause += f" Full grids are never printed, and it matches {full:,} of those."
            raise ImpossibleOrder(share.lacks(missing) + cause)


def pick(picker: Picker, share: Share, seed: int) -> list[Puzzle]:
    """If a share has several levels, they take turns, so each has as many as the stock allows."""
    levels = [str(level) for level in Level if level in share.where.level]
    if len(levels) < 2:
        return picker.sample(share.where, share.count, seed, share.reprint)
    each = (
        picker.sample(replace(share.where, level=level), share.count, seed, share.reprint)
        for level in levels
    )
    return list(filter(None, chain.from_iterable(zip_longest(*each))))[: share.count]


def _why_not_generated(share: Share) -> str:
    if share.is_by_origin:
        return "Puzzles that are chosen by their origin, tag, job or id cannot be generated."
    return "Name a level, so that they can be generated."


def _require_reprintable(store: Store, spec: BookSpec) -> None:
    for name in {name for section in spec.sections for name in section.reprint}:
        if key_of(name) == key_of(spec.series_name):
            raise PressError("reprint: a series cannot reprint from itself.")
        if unknown := store.catalogue.unknown(name):
            raise PressError(f"reprint: {unknown}")


def _require_fillable(ledger: Ledger, spec: BookSpec, replacing: bool) -> list[int]:
    """Gives the volumes that are missing."""
    volumes, draft = _volumes_to_fill(ledger, spec, replacing)
    for share in shares_of(spec) if volumes else []:
        require_stock(ledger.picker(spec.series_name, draft=draft), share, len(volumes))
    return volumes


def _release_other_drafts(ledger: Ledger, spec: BookSpec, replacing: bool) -> None:
    for book in ledger.issues_of(spec.series_name) if replacing else []:
        if book.draft and book.contents != contents_of(spec):
            ledger.release(book.id)


def _volumes_to_fill(ledger: Ledger, spec: BookSpec, replacing: bool) -> tuple[list[int], bool]:
    """Also tells whether they are drafts."""
    contents, kept, draft = contents_of(spec), set(), False
    issues = ledger.issues_of(spec.series_name)
    for book in issues:
        if book.contents == contents:
            if replacing or not book.draft:
                kept.add(book.volume)
            draft |= book.draft and replacing
        elif book.draft:
            continue
        elif book.contents == FEED:
            raise PressError(f"{book.title!r} is a feed. Choose another title or --series.")
        elif book.published:
            raise PressError(
                f"{book.title!r} is published with other contents. "
                "Choose another title or --series."
            )
        elif replacing:
            draft = True
        else:
            raise PressError(
                f"{book.title!r} was built with other sections. Give --replace to release its "
                "puzzles and pick anew, or choose another title or --series."
            )
    return [volume for volume in range(1, spec.volumes + 1) if volume not in kept], draft


@dataclass(frozen=True)
class _Turn:
    """The volumes that one transaction reserves."""

    spec: BookSpec
    state: Reservation
    replacing: bool
    volumes: Sequence[int]
    later: int  # So many volumes come after these, and a shortage counts what they will need.

    def reserve_rising(self, store: Store) -> None:
        """A kind that runs out is picked at random, since it has no puzzles to spare."""
        shares = joined(shares_of(self.spec))
        scarce = {at: s for at, s in shares.items() if kind_named(str(s.where.kind)).runs_out}
        banded = {at: share for at, share in shares.items() if at not in scarce}
        with store.catalogue.changing() as ledger:
            books, picker = self._begin(ledger, scarce)
            if books:
                seed = seed_from(self.spec.seed, key_of(self.spec.series_name), min(books))
                bands = [Band(*band) for band in self.state.bands]
                dealer = Dealer(picker, list(books), self.later, seed)
                hands = dealer.deal(banded, self.state.loose, bands)
                for book_id, hand in zip(books.values(), hands, strict=True):
                    self._enter(ledger, book_id, sorted(hand.items()))

    def reserve_at_random(self, store: Store) -> None:
        for done, volume in enumerate(self.volumes, 1):
            one = replace(self, volumes=[volume], later=self.later + len(self.volumes) - done)
            with store.catalogue.changing() as ledger:
                one._begin(ledger, dict(enumerate(shares_of(self.spec))))

    def _begin(self, ledger: Ledger, at_random: dict[int, Share]) -> tuple[dict[int, int], Picker]:
        """Creates the volumes that no other build has got to first, and fills the given shares."""
        spec, books = self.spec, dict[int, int]()
        _release_other_drafts(ledger, spec, self.replacing)
        missing, draft = _volumes_to_fill(ledger, spec, self.replacing)
        picker, contents = ledger.picker(spec.series_name, draft=draft), contents_of(spec)
        volumes = [volume for volume in self.volumes if volume in missing]
        for done, volume in enumerate(volumes, 1):
            books[volume] = ledger.create(
                spec.series_name, volume, contents, numbered=spec.volumes > 1, draft=draft
            )
            for index, share in at_random.items():
                seed = seed_from(spec.seed, key_of(spec.series_name), volume, index)
                picked = pick(picker, share, seed)
                if lacking := share.count - len(picked):
                    if index not in self.state.run_out:
                        later = self.later + len(volumes) - done
                        raise Shortage(index, lacking + share.count * later, volume)
                    picked += _repeats(ledger, picker, share, picked, seed)
                self._enter(ledger, books[volume], share.arranged(picked))
        return books, picker

    def _enter(self, ledger: Ledger, book_id: int, placed: list[tuple[int, Puzzle]]) -> None:
        """A puzzle that the ledger has already is entered as a repeat."""
        dates = {number: day.isoformat() for number, day in enumerate(self.spec.days, 1)}
        ids = [puzzle.id for _, puzzle in placed]
        fresh, places, repeats = set(ids) - set(ledger.homes_of(ids)), [], {}
        for number, puzzle in ((at + 1, puzzle) for at, puzzle in placed):
            if puzzle.id in fresh:
                fresh.remove(puzzle.id)
                places.append(Place(number, puzzle.id, dates.get(number)))
            else:
                repeats[number] = puzzle
        ledger.enter(book_id, places)
        ledger.enter_repeats(book_id, repeats, dates)


def _repeats(
    ledger: Ledger, picker: Picker, share: Share, picked: list[Puzzle], seed: int
) -> list[Puzzle]:
    missing = share.count - len(picked)
    if not (pool := picker.sample_all(share.where, MOST_PUZZLES, seed)):
        raise ImpossibleOrder(f"{share.lacks(missing)} None can be made.")
    books = (book for book in ledger.issues_of(picker.series) if book.draft == picker.draft)
    shown = [puzzle for book in books for puzzle in ledger.puzzles_of(book.id)]
    return repeats_of(pool, shown + picked, missing, seed)
