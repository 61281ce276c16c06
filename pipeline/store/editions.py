"""The editions in the ledger, and their page numbers."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from pipeline.model.editions import Edition
from pipeline.model.records import values_of
from pipeline.store.names import key_of
from pipeline.store.tables import edition_pages, editions, entries, publications

# This gives the page of each puzzle and of its answer, in the order of the puzzles.
Pages = Sequence[tuple[int, int]]

_FIELDS = [each.name for each in fields(Edition)]


class StoredEdition(NamedTuple):
    id: int
    publication_id: int
    edition: Edition


def editions_where(connection: Connection, *which: ColumnElement[bool]) -> list[StoredEdition]:
    """Lists editions, oldest first. The conditions may be on their publications too."""
    query = select(editions).join(publications).where(*which).order_by(editions.c.id)
    return list(map(_stored, connection.execute(query)))


def is_same(one: Edition, other: Edition) -> bool:
    """The case of a title, and the hyphens of an ISBN, do not make another edition."""

    def plain(edition: Edition) -> Edition:
        isbn = edition.isbn and "".join(filter(str.isdecimal, edition.isbn))
        return replace(edition, title=key_of(edition.title), isbn=isbn)

    return plain(one) == plain(other)


class Editions:
    """The editions of one publication, within a transaction on the ledger."""

    def __init__(self, connection: Connection, publication_id: int) -> None:
        self._connection, self._id = connection, publication_id
        self._mine = editions.c.publication_id == publication_id

    def all(self) -> list[StoredEdition]:
        return editions_where(self._connection, self._mine)

    def find(self, edition: Edition, pages: Pages) -> StoredEdition | None:
        """An edition that is older than this table is known only by its title and its pages."""
        stored = self.all()
        for each in stored:
            if is_same(each.edition, edition):
                return each
        bare = Edition(title=edition.title, language=edition.language)
        for each in stored if edition.binding == "paperback" else []:
            if is_same(each.edition, bare) and self._has_pages(each.id, pages):
                return each
        return None

    def unpublished_among(self, names: Sequence[str]) -> StoredEdition | None:
        found = (each for each in self.all() if str(each.edition) in names) if names else ()
        return next((each for each in found if not each.edition.published), None)

    def record(self, edition: Edition, pages: Pages, overwritten: StoredEdition | None) -> None:
        """Adds an edition or updates it. It supersedes an unpublished one whose files it took."""
        own = self.find(edition, pages)
        superseded = None
        if overwritten and overwritten.publication_id == self._id and overwritten != own:
            superseded = None if overwritten.edition.published else overwritten
        if own and superseded:
            self._drop(editions.c.id == superseded.id)
        # The days of a feed have no pages, and share their folder with other days.
        same_day = select(publications.c.day).filter_by(id=self._id).scalar_subquery()
        of_that_day = editions.c.publication_id.in_(
            select(publications.c.id).filter_by(day=same_day)
        )
        in_folder = of_that_day & editions.c.folder.in_([edition.folder])
        has_lost_files = in_folder | (editions.c.id == (overwritten.id if overwritten else None))
        self._connection.execute(update(editions).where(has_lost_files).values(folder=None))

        values = values_of(edition) | {"title_key": key_of(edition.title)}
        if kept := own or superseded:
            values["published"] = edition.published or kept.edition.published
            self._connection.execute(update(editions).filter_by(id=kept.id).values(values))
            self._connection.execute(delete(edition_pages).filter_by(edition_id=kept.id))
            edition_id = kept.id
        else:
            change = insert(editions).values(**values, publication_id=self._id)
            edition_id = self._connection.execute(change.returning(editions.c.id)).scalar_one()
        if pages:
            rows = [
                {"number": number, "page": page, "answer_page": answer}
                for number, (page, answer) in enumerate(pages, 1)
            ]
            self._connection.execute(insert(edition_pages).values(edition_id=edition_id), rows)
            self.copy_first_pages()

    def copy_first_pages(self) -> None:
        """An entry has the pages of its first edition, so that simple queries need no join."""
        if first := self._connection.scalar(select(func.min(editions.c.id)).where(self._mine)):
            self._connection.execute(
                update(entries)
                .filter_by(publication_id=self._id, number=edition_pages.c.number)
                .where(edition_pages.c.edition_id == first)
                .values(page=edition_pages.c.page, answer_page=edition_pages.c.answer_page)
            )

    def publish(self) -> None:
        self._connection.execute(update(editions).where(self._mine).values(published=True))

    def drop_all(self) -> None:
        self._drop(self._mine)

    def _drop(self, which: ColumnElement[bool]) -> None:
        pages = edition_pages.c.edition_id.in_(select(editions.c.id).where(which))
        self._connection.execute(delete(edition_pages).where(pages))
        self._connection.execute(delete(editions).where(which))

    def _has_pages(self, edition_id: int, pages: Pages) -> bool:
        query = select(*edition_pages.c["number", "page", "answer_page"])
        rows = self._connection.execute(query.filter_by(edition_id=edition_id))
        return all(list(pages[n - 1 : n]) == [(page, answer)] for n, page, answer in rows)


def _stored(row: Row[Any]) -> StoredEdition:
    edition = Edition(**{name: getattr(row, name) for name in _FIELDS})
    return StoredEdition(row.id, row.publication_id, edition)
