"""Finds a stored puzzle from what a user has: its id, its grid, or a copy with mistakes."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pipeline.engine.identity import ID_LENGTH, puzzle_ids
from pipeline.kinds import KINDS, layout_of
from pipeline.kinds.filters import normalised
from pipeline.model.filters import Filter
from pipeline.model.grid import BLANK, Grids
from pipeline.model.printed import Difference, NearMatch
from pipeline.model.records import Provenance
from pipeline.press.grids import GridLike, one_grid

if TYPE_CHECKING:
    from pipeline.store import Store

_SMALL_GRID = re.compile(r"(?:[\s,|/]*[0-4_*x-]){16}\s*")


def is_grid(key: str) -> bool:
    """A 4×4 grid is as long as an id, but the chance that an id has only its digits is tiny."""
    return len(key) > 2 * ID_LENGTH or BLANK in key or bool(_SMALL_GRID.fullmatch(key))


def is_id(key: str) -> bool:
    return not is_grid(key) and bool(re.fullmatch(f"[0-9A-Z]{{{ID_LENGTH}}}", _as_id(key)))


def find(store: "Store", key: str) -> Provenance | None:
    return next(filter(None, map(store.catalogue.provenance, _possible_ids(store, key))), None)


def _possible_ids(store: "Store", key: str) -> Iterator[str]:
    """A grid may be of any kind with its cells. A printed jigsaw is known by its clues alone."""
    if not is_grid(key):
        yield _as_id(key)
        return
    grid = one_grid(key, None)
    yield from puzzle_ids(grid)
    if grid.own_layouts:
        return
    for layout in (kind.layout for kind in KINDS.values()):
        if layout.lacks_regions and layout.cell_count == len(grid.data):
            near = store.catalogue.printed_near(grid[0])
            yield from (found for found, printed in near if printed == grid[0])
        elif layout != grid.layout and layout.cell_count == len(grid.data):
            yield from puzzle_ids(Grids(layout, grid.data))
    if len(key) == ID_LENGTH:
        yield _as_id(key)


def nearest(store: "Store", puzzle: GridLike) -> list[NearMatch]:
    copy, matches = one_grid(puzzle, None).data.decode(), []
    for key, printed in store.catalogue.printed_near(copy):
        if found := store.catalogue.provenance(key, printed):
            layout = layout_of(found.record)
            differences = tuple(
                Difference(cell=layout.cell_name(cell), printed=theirs, copied=ours)
                for cell, (theirs, ours) in enumerate(zip(printed, copy, strict=True))
                if theirs != ours
            )
            matches.append(NearMatch(found=found, differences=differences))
    return matches


def _as_id(key: str) -> str:
    return normalised(Filter(id=key)).id[0]
