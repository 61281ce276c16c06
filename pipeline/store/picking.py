"""Picks the puzzles that a series may take, as the ledger's transaction has left them."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from pipeline.engine.identity import as_id
from pipeline.model.filters import Filter
from pipeline.model.records import Puzzle
from pipeline.model.rows import as_record
from pipeline.store.conditions import IS_FULL, conditions
from pipeline.store.names import ids_in, is_named, key_of
from pipeline.store.queries import RECORD_COLUMNS
from pipeline.store.tables import entries, publications, puzzles


@dataclass(frozen=True)
class Picker:
    """It picks unused puzzles or, given series to reprint, theirs that this one has not shown.

    A draft may also take the puzzles of the volumes that it is to replace. A full grid is never
    picked, nor counted as a puzzle.
    """

    connection: Connection
    series: str
    draft: bool

    def count(self, where: Filter, reprint: Sequence[str] = ()) -> int:
        return self._count([*conditions(where), self._may_take(reprint), ~IS_FULL])

    def count_full_grids(self, where: Filter, reprint: Sequence[str] = ()) -> int:
        """Counts what `count` leaves out, so that a message can say why a query finds more."""
        return self._count([*conditions(where), self._may_take(reprint), IS_FULL])

    def sample(
        self, where: Filter, size: int, seed: int, reprint: Sequence[str] = ()
    ) -> list[Puzzle]:
        return self._sample([*conditions(where), self._may_take(reprint)], size, seed)

    def sample_all(self, where: Filter, size: int, seed: int) -> list[Puzzle]:
        """Picks among used puzzles too."""
        return self._sample(conditions(where), size, seed)

    def _count(self, matching: list[ColumnElement[bool]]) -> int:
        query = select(func.count()).select_from(puzzles).where(*matching)
        return self.connection.execute(query).scalar_one()

    def _sample(self, matching: list[ColumnElement[bool]], size: int, seed: int) -> list[Puzzle]:
        """Ids are hashes, so those that follow a random point in the index are a random sample."""
        start = as_id(blake2b(str(seed).encode(), digest_size=10).digest())
        query = select(*RECORD_COLUMNS).where(*matching, ~IS_FULL).order_by(puzzles.c.id)
        rows = self.connection.execute(query.where(puzzles.c.id >= start).limit(size)).all()
        if lacking := size - len(rows):
            earlier = query.where(puzzles.c.id < start).limit(lacking)
            rows = [*self.connection.execute(earlier), *rows]
        return list(map(as_record, rows))

    def _may_take(self, reprint: Sequence[str]) -> ColumnElement[bool]:
        own = publications.c.title_key == key_of(self.series)
        is_shown = puzzles.c.id.in_(ids_in(own, publications.c.draft == self.draft))
        if reprint:
            return puzzles.c.id.in_(ids_in(or_(*map(is_named, reprint)))) & ~is_shown
        is_used = exists().where(entries.c.puzzle_id == puzzles.c.id)
        if not self.draft:
            return ~is_used
        others = entries.c.publication_id.not_in(select(publications.c.id).where(own))
        return ~is_used.where(others) & ~is_shown
