"""Gives each volume its puzzles, through the ledger.

A series that replaces another is reserved as a draft beside it. The draft may take the old one's
puzzles, which it holds as repeats until the old one goes.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from pipeline.errors import ImpossibleOrder, PressError
from pipeline.model.levels import Level
from pipeline.model.records import Puzzle
from pipeline.publishing.repeats import repeats_of
from pipeline.publishing.sections import MOST_PUZZLES
from pipeline.publishing.shares import Share, Shortage, contents_of, seed_from, shares_of
from pipeline.publishing.spec import BookSpec
from pipeline.store import Store
from pipeline.store.ledger import FEED, Ledger, Place
from pipeline.store.names import key_of
from pipeline.store.picking import Picker


def reserve_volumes(store: Store, spec: BookSpec, run_out: Sequence[int], replacing: bool) -> None:
    """Reserves the missing volumes in turn. The shares in `run_out` are filled up with repeats."""
    shares = shares_of(spec)
    for name in {name for share in shares for name in share.reprint}:
        if key_of(name) == key_of(spec.series_name):
            raise PressError("reprint: a series cannot reprint from itself.")
        if unknown := store.catalogue.unknown(name):
            raise PressError(f"reprint: {unknown}")
    with store.catalogue.changing() as ledger:
        volumes, draft = _volumes_to_fill(ledger, spec, replacing)
        for share in shares if volumes else []:
            require_stock(ledger.picker(spec.series_name, draft=draft), share, len(volumes))
    for done, volume in enumerate(volumes, 1):
        try:
            with store.catalogue.changing() as ledger:
                _reserve_volume(ledger, spec, shares, volume, run_out, replacing)
        except Shortage as short:
            short.missing += shares[short.share].count * (len(volumes) - done)
            raise


def require_stock(picker: Picker, share: Share, times: int = 1) -> None:
    """Refuses at once a share that cannot be generated, if the stock has too few for it."""
    if share.count and not share.order(1, 0):
        missing = share.count * times - picker.count(share.where, share.reprint)
        if missing > 0:
            cause = "" if share.reprint else " Its filter cannot be generated to."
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
            if replacing:
                ledger.release(book.id)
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


def _reserve_volume(
    ledger: Ledger,
    spec: BookSpec,
    shares: list[Share],
    volume: int,
    run_out: Sequence[int],
    replacing: bool,
) -> None:
    missing_volumes, draft = _volumes_to_fill(ledger, spec, replacing)
    if volume not in missing_volumes:
        return  # Another build got there first.
    series, picker = spec.series_name, ledger.picker(spec.series_name, draft=draft)
    book_id = ledger.create(
        series, volume, contents_of(spec), numbered=spec.volumes > 1, draft=draft
    )
    dates = {number: day.isoformat() for number, day in enumerate(spec.days, 1)}
    for index, share in enumerate(shares):
        seed = seed_from(spec.seed, key_of(series), volume, index)
        picked, again = pick(picker, share, seed), list[Puzzle]()
        if missing := share.count - len(picked):
            if index not in run_out:
                raise Shortage(index, missing, volume)
            if not (pool := picker.sample_all(share.where, MOST_PUZZLES, seed)):
                raise ImpossibleOrder(f"{share.lacks(missing)} None can be made.")
            books = (book for book in ledger.issues_of(series) if book.draft == draft)
            shown = [puzzle for book in books for puzzle in ledger.puzzles_of(book.id)]
            again = repeats_of(pool, shown + picked, missing, seed)
        used = ledger.homes_of([puzzle.id for puzzle in picked])
        fresh, places, repeats = {p.id for p in picked} - set(used), [], {}
        for number, puzzle in ((at + 1, p) for at, p in share.arranged(picked + again)):
            if puzzle.id in fresh:
                fresh.remove(puzzle.id)
                places.append(Place(number, puzzle.id, dates.get(number)))
            else:
                repeats[number] = puzzle
        ledger.enter(book_id, places)
        ledger.enter_repeats(book_id, repeats, dates)
