"""Says what a build would do to a series that a publisher may not expect."""

from collections.abc import Iterator, Sequence
from typing import Any

from pipeline.engine.words import listing
from pipeline.model.editions import Edition
from pipeline.model.records import Book
from pipeline.publishing.printing_keys import digits_of
from pipeline.publishing.series import reserved_for
from pipeline.publishing.spec import BookSpec
from pipeline.store import Store
from pipeline.store.editions import is_same

# A volume's files are the same whatever these are, if its edition is.
_NOT_IN_FILES = ("volumes", "isbn", "series", "seed")


def consequences(store: Store, spec: BookSpec, corrected: Sequence[str]) -> list[str]:
    """`corrected` names the editions that are meant to give way to the new one."""
    if not (books := store.catalogue.books(spec.series_name)):
        return []
    with store.catalogue.reading() as ledger:
        kept = {number for number, book in reserved_for(ledger, spec).items() if not book.draft}
    if not kept:
        return list(_of_replacing(books, spec, corrected))
    built = [book for book in books if book.volume <= spec.volumes]
    gaps = sorted(set(range(1, min(spec.volumes, max(kept)) + 1)) - kept)
    return [
        *(
            f"Volume {number} was released, and will be made again with other puzzles."
            for number in gaps
        ),
        *_of_published(built, spec),
        *_of_isbns(books, spec, corrected),
    ]


def _of_replacing(books: list[Book], spec: BookSpec, corrected: Sequence[str]) -> Iterator[str]:
    others = dict.fromkeys(
        str(edition)
        for book in books
        for edition in book.editions
        if str(edition) not in corrected and not _is_rebuilt(edition, book, spec)
    )
    if others:
        more = f" and {len(others) - 3} more" * (len(others) > 3)
        listed = "; ".join(list(others)[:3])
        yield f"With other puzzles, these editions leave the catalogue: {listed}{more}."


def _of_published(books: list[Book], spec: BookSpec) -> Iterator[str]:
    changed = [
        str(book.volume)
        for book in books
        for edition in book.editions
        if edition.published and _is_rebuilt(edition, book, spec)
        if _in_files(edition.spec or {}) != _in_files(spec.as_keys())
    ]
    if changed:
        yield (
            f"This edition of volume{'s' * (len(changed) > 1)} {listing(changed)} is published. "
            "The new files will take the place of those that went to the printer, "
            "and its page numbers may change."
        )


def _of_isbns(books: list[Book], spec: BookSpec, corrected: Sequence[str]) -> Iterator[str]:
    wanted = set(map(digits_of, spec.isbn[: spec.volumes]))
    for book in books:
        for edition in book.editions:
            gives_way = str(edition) in corrected and not edition.published
            if digits_of(edition.isbn or "") in wanted and not (
                gives_way or _is_rebuilt(edition, book, spec)
            ):
                yield f"{edition} has that ISBN too, and each edition should have its own."


def _is_rebuilt(edition: Edition, book: Book, spec: BookSpec) -> bool:
    return book.volume <= spec.volumes and is_same(edition, spec.edition_of(book.volume))


def _in_files(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key not in _NOT_IN_FILES}
