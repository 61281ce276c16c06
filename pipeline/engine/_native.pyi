from collections.abc import Sequence

class Geometry:
    def __init__(
        self, box_height: int, box_width: int, units: Sequence[tuple[int, Sequence[int]]], /
    ) -> None: ...

class Candidate:
    cell: int
    digit: int

class Link:
    candidate: Candidate
    on: bool
    causes: list[int]
    unit: int | None
    pattern: int | None

class Step:
    technique: int
    value: int
    placement: Candidate | None
    removals: list[Candidate]
    cells: list[int]
    digits: int
    units: list[int]
    variant: int
    helpers: list[int]
    chains: list[list[Link]]

def build_names() -> list[str]: ...
def solve(geometry: Geometry, grids: bytes, build: str | None, /) -> bytes: ...
def dig(
    geometry: Geometry,
    build: str,
    orbits: Sequence[Sequence[int]],
    stop: tuple[int, int],
    stream: int,
    first: int,
    count: int,
    /,
) -> bytes: ...
def canonical_forms(geometry: Geometry, grids: bytes, /) -> bytes: ...
def grades(
    geometry: Geometry, grids: bytes, ceiling: int | None, with_effort: bool, /
) -> list[tuple[int, bool, int | None, int, float, float]]: ...
def steps(geometry: Geometry, grid: bytes, /) -> list[Step]: ...
