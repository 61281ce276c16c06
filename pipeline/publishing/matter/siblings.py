"""Finds the other volumes of a series in the catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pipeline.model.editions import Edition
from pipeline.model.levels import Level
from pipeline.publishing.spec import BookSpec

if TYPE_CHECKING:
    from pipeline.store.ledger import Ledger, Publication

MOST_LISTED = 60  # No page has room for more. Of the others, only the number is looked up.


class Sibling(NamedTuple):
    volume: int
    title: str = ""
    numbered: bool = True
    puzzles: int = 0
    levels: tuple[Level, ...] = ()
    isbn: str | None = None


def siblings_of(
    ledger: "Ledger", spec: BookSpec, volume: int, reserved: "Mapping[int, Publication]"
) -> list[Sibling]:
    """Lists the other volumes that are reserved with the same sections, nearest first.

    The spec describes the volumes that it builds, since the ledger learns of their editions only
    one by one. A later volume is listed if it has been built in this language.
    """
    editions = {n: spec.edition_of(n) for n in reserved if n <= spec.volumes}
    later = {book.id: n for n, book in reserved.items() if n > spec.volumes and not book.draft}
    built = defaultdict[int, list[Edition]](list)
    for each in ledger.editions_of(list(later)) if later else []:
        if each.edition.language == spec.language:
            built[later[each.publication_id]].append(each.edition)
    editions |= {n: _nearest_edition(spec, n, found) for n, found in built.items()}
    others = _nearest_first(editions, volume)
    levels = ledger.levels_of([reserved[n].id for n in others[:MOST_LISTED]])
    puzzles = sum(section.count for section in spec.sections)
    listed = [
        Sibling(
            n,
            editions[n].title,
            reserved[n].numbered,
            puzzles,
            tuple(level for level in Level if (reserved[n].id, level) in levels),
            editions[n].isbn,
        )
        for n in others[:MOST_LISTED]
    ]
    return [*listed, *map(Sibling, others[MOST_LISTED:])]


def planned_siblings(spec: BookSpec, volume: int, levels: Sequence[Level]) -> list[Sibling]:
    """Lists the other volumes of a series that is not reserved yet, as if they had these levels."""
    others = _nearest_first(range(1, spec.volumes + 1), volume)
    puzzles = sum(section.count for section in spec.sections)
    listed = [
        Sibling(n, spec.title, True, puzzles, tuple(levels), spec.isbn_of(n))
        for n in others[:MOST_LISTED]
    ]
    return [*listed, *map(Sibling, others[MOST_LISTED:])]


def _nearest_first(volumes: Iterable[int], own: int) -> list[int]:
    return sorted(set(volumes) - {own}, key=lambda n: (abs(n - own), -n))


def _nearest_edition(spec: BookSpec, volume: int, editions: Sequence[Edition]) -> Edition:
    """An ISBN belongs to one way of printing, so only an edition like this one lends its own."""
    own = replace(spec.edition_of(1), isbn=None)

    def is_alike(edition: Edition) -> bool:
        return replace(edition, title=own.title, isbn=None) == own

    best = max(reversed(editions), key=lambda e: (is_alike(e), e.title == own.title, bool(e.isbn)))
    in_spec = spec.isbn_of(volume) if volume <= len(spec.isbn) else None
    return replace(best, isbn=(best.isbn if is_alike(best) else None) or in_spec)
