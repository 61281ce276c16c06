"""Answers where a puzzle came from and where it was printed."""

from dataclasses import replace

from sqlalchemy import Connection, select

from pipeline.errors import PressError
from pipeline.model.editions import Printing
from pipeline.model.records import Provenance
from pipeline.model.rows import COLUMNS, as_record
from pipeline.store import names
from pipeline.store.editions import editions_where
from pipeline.store.places import places_where, printed_order, with_places
from pipeline.store.queries import RECORD_COLUMNS
from pipeline.store.tables import edition_pages, entries, publications, puzzles, repeats

_NOWHERE = dict.fromkeys(["book", "volume", "number", "page", "answer_page"])


def provenance(connection: Connection, puzzle_id: str) -> Provenance | None:
    """The place that it names is where the puzzle is entered, in the first edition."""
    query = select(*puzzles.c["job_id", "source", "tag"], *RECORD_COLUMNS).filter_by(id=puzzle_id)
    if not (row := connection.execute(query).first()):
        return None
    home = select(
        publications.c.title.label("book"),
        publications.c.volume,
        *entries.c["number", "page", "answer_page", "date"],
    ).join(publications)
    place = connection.execute(home.where(entries.c.puzzle_id == puzzle_id)).first()
    return Provenance(
        record=as_record(row[3:]),
        job=row.job_id,
        source=row.source,
        tag=row.tag,
        printings=tuple(_printings(connection, puzzle_id)),
        **(place._asdict() if place else _NOWHERE),
    )


def in_disguise(connection: Connection, found: Provenance, grid: str) -> Provenance:
    query = select(*publications.c["title", "volume"], repeats.c.number).join(publications)
    same = query.where(
        repeats.c.puzzle_id == found.record.id, repeats.c.puzzle == grid, ~publications.c.draft
    )
    if grid == found.record.puzzle or not (place := connection.execute(same).first()):
        return found
    return printed_at(connection, place.title, place.volume, place.number, None, None) or found


def printed_at(
    connection: Connection,
    book: str,
    volume: int | None,
    number: int | None,
    date: str | None,
    edition: str | None,
) -> Provenance | None:
    """The place and the grid that it gives are those in that book."""
    if not names.is_known(connection, book):
        raise PressError(names.unknown(connection, book))
    query, places = with_places(
        connection, select(*RECORD_COLUMNS), book, volume=volume, edition=edition, once=False
    )
    if number is not None:
        query = query.where(places.c.number == max(0, min(number, 2**31 - 1)))
    if date is not None:
        query = query.where(places.c.date == date)
    query = query.add_columns(places.c.title).order_by(*printed_order(places))
    if not (rows := connection.execute(query.limit(2)).all()):
        return None
    one, other = rows[0], rows[-1]
    if len(rows) > 1:
        if one.title != other.title:
            raise PressError(f"{one.title!r} and {other.title!r} both have it. Name one of them.")
        key = "volume" if one.volume != other.volume else "number"
        raise PressError(f"{book!r} has several such puzzles. Give the {key} too, with --{key}.")
    record = as_record(one[: len(COLUMNS)])
    place = dict(
        zip(
            ("volume", "number", "page", "answer_page", "date", "book"),
            one[len(COLUMNS) :],
            strict=True,
        )
    )
    found = provenance(connection, record.id)
    return found and replace(found, record=record, **place)


def _printings(connection: Connection, puzzle_id: str) -> list[Printing]:
    places = places_where(~publications.c.draft)
    query = select(places).filter_by(puzzle_id=puzzle_id)
    found = []
    for place in connection.execute(query.order_by("publication_id", "number")).all():
        where = {"book": place.title, "volume": place.volume, "number": place.number}
        bare = Printing(**where, date=place.date, edition=None, page=place.page, answer_page=None)
        stored = editions_where(connection, publications.c.id == place.publication_id)
        for edition_id, _, edition in stored:
            pages = select(*edition_pages.c["page", "answer_page"]).filter_by(
                edition_id=edition_id, number=place.number
            )
            page, answer = connection.execute(pages).first() or (place.page, None)
            found.append(replace(bare, edition=str(edition), page=page, answer_page=answer))
        found += [] if stored else [bare]
    return found
