from collections.abc import Sequence

Orbits = Sequence[Sequence[int]]
SummaryRow = tuple[int, bool, int | None, int, Sequence[float]]

class Layout:
    def __init__(
        self,
        structure: int,
        box_height: int,
        box_width: int,
        units: Sequence[tuple[int, Sequence[int]]],
        rearrangements: Sequence[Sequence[int]],
        implied_units: Sequence[tuple[Sequence[int], Sequence[int]]],
        /,
    ) -> None: ...
    def are_grids(self, grids: bytes, /) -> bool: ...
    def solve(self, grids: bytes, regions: bytes, tuned: bool, /) -> bytes: ...
    def dig(
        self, orbits: Orbits, stop: tuple[int, int], stream: int, first: int, count: int, /
    ) -> bytes: ...
    def steer(
        self,
        orbits: Orbits,
        region_orbits: Orbits,
        stop: tuple[int, int],
        limits: Sequence[int],
        stream: int,
        first: int,
        count: int,
        /,
    ) -> list[tuple[int, str, str | None]]: ...
    def canonical_forms(self, grids: bytes, regions: bytes, /) -> bytes: ...
    def both_forms(
        self, grids: bytes, regions: bytes, solutions: bytes, /
    ) -> tuple[bytes, bytes]: ...
    def path_summaries(
        self, grids: bytes, regions: bytes, ceiling: int, with_effort: bool, /
    ) -> list[SummaryRow]: ...
    def form_summaries(self, forms: bytes, ceiling: int, /) -> list[SummaryRow]: ...
    def steps(self, grid: bytes, regions: bytes, /) -> list[Step]: ...

class Killers:
    def __init__(self, classic: Layout, /) -> None: ...
    def solve(self, grids: bytes, cages: bytes, by_cells: bool, /) -> bytes: ...
    def canonical_forms(self, grids: bytes, cages: bytes, /) -> bytes: ...
    def path_summaries(
        self, grids: bytes, cages: bytes, ceiling: int, with_effort: bool, /
    ) -> list[SummaryRow]: ...
    def steps(self, grid: bytes, cages: bytes, /) -> list[KillerStep]: ...
    def make(
        self,
        orbits: Orbits,
        sizes: Sequence[int],
        is_telling: bool,
        ratings: Sequence[int],
        clues: tuple[int, int],
        stream: int,
        first: int,
        count: int,
        /,
    ) -> list[tuple[int, str, str]]: ...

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

class SumRecord:
    cells: list[int]
    less: list[int]
    total: int
    units: list[int]
    cages: list[int]
    filled: list[Candidate]
    combinations: list[int]

class KillerStep:
    step: Step
    sums: list[SumRecord]
    ruled_out: list[int]

def killer_rungs() -> list[tuple[int, int]]: ...
def available_builds() -> list[str]: ...
