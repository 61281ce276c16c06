"""Finds a series by the name that a user gives, which may also be the title of an edition."""

import difflib
import unicodedata

from sqlalchemy import ColumnElement, CompoundSelect, Connection, exists, select, union, union_all

from pipeline.store.tables import editions, entries, publications, repeats


def key_of(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def is_named(name: str) -> ColumnElement[bool]:
    """Matches the issues of that series or, if there is none, those printed under that title."""
    key, other = key_of(name), publications.alias()
    titled = select(editions.c.publication_id).filter_by(title_key=key)
    titled = titled.where(~exists().where(other.c.title_key == key))
    ids = union(select(other.c.id).filter_by(title_key=key, draft=False), titled.correlate(None))
    return publications.c.id.in_(ids)


def ids_in(*which: ColumnElement[bool]) -> CompoundSelect[str]:
    """Selects the id of every puzzle that is printed in some publications, reprints included."""
    each = (select(t.c.puzzle_id).join(publications).where(*which) for t in (entries, repeats))
    return union_all(*(query.correlate(None) for query in each))


def is_known(connection: Connection, name: str) -> bool:
    return connection.scalar(select(publications.c.id).where(is_named(name)).limit(1)) is not None


def unknown(connection: Connection, name: str) -> str:
    """Says that the ledger has no such series, and which of its names come nearest."""
    both = union(*(select(t.c.title_key, t.c.title) for t in (publications, editions)))
    names, key = dict(sorted(map(tuple, connection.execute(both)))), key_of(name)[:200]
    near = [*difflib.get_close_matches(key, names, cutoff=0.5), *(k for k in names if key in k)]
    listed = ", ".join(repr(names[k]) for k in list(dict.fromkeys(near))[:3])
    advice = f"The nearest names: {listed}." if near else "`books list` shows what it has."
    return f"The ledger has no {name!r}. {advice}"
