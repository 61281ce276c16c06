"""The library returns these records. JSON Lines, CSV and the API use the same field names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from pipeline.model.cages import Cage
from pipeline.model.editions import Edition, Printing
from pipeline.model.grid import Status
from pipeline.model.levels import Level
from pipeline.model.rules import Clash

# An optional field is left out of files and responses while it is None. Pydantic reads this key.
_OPTIONAL = {"exclude_if": lambda value: value is None}


def field_names(record_type: Any) -> list[str]:
    """Names the fields that every record of a type has, in order."""
    return list(field_types(record_type))


def field_types(record_type: Any, optional: Collection[str] = ()) -> dict[str, Any]:
    """Gives the types of those fields by name, and of the optional fields that are named."""
    return {
        each.name: each.type
        for each in fields(record_type)
        if each.metadata != _OPTIONAL or each.name in optional
    }


def written_values(record: Any, names: Iterable[str]) -> dict[str, Any]:
    """Gives the values of the named fields, and then those of the optional fields that are set."""
    values = {name: getattr(record, name) for name in names}
    for name in _OPTIONAL_NAMES:
        if (value := getattr(record, name, None)) is not None:
            values[name] = value
    return values


def values_of(record: Any) -> dict[str, Any]:
    """Gives a record's values by name. Unlike `asdict`, it leaves the records within it whole."""
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


def all_sound(outcomes: Iterable[str]) -> bool:
    """Tells whether some statuses, or an import's outcomes, are all those of sound puzzles."""
    return set(outcomes) <= {"valid", "unique", "new", "duplicate"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Validation:
    """The result of checking the rules. `valid` means that nothing clashes, not that it solves."""

    puzzle: str | None
    status: Status
    clashes: tuple[Clash, ...] = ()
    regions: str | None = field(default=None, metadata=_OPTIONAL)
    cages: tuple[Cage, ...] | None = field(default=None, metadata=_OPTIONAL)


@dataclass(frozen=True, kw_only=True, slots=True)
class Solution:
    """The result of solving a grid. Only a `unique` grid has a solution."""

    puzzle: str | None
    status: Status
    solution: str | None = None
    regions: str | None = field(default=None, metadata=_OPTIONAL)
    cages: tuple[Cage, ...] | None = field(default=None, metadata=_OPTIONAL)


@dataclass(frozen=True, kw_only=True, slots=True)
class Rating:
    """The result of rating a grid. Only a `unique` grid has the fields after `status`."""

    puzzle: str | None
    status: Status
    id: str | None = None
    kind: str | None = None
    clues: int | None = None
    rating: float | None = None
    lower_bound: bool | None = None
    level: Level | None = None
    technique: str | None = None
    techniques: tuple[str, ...] = ()
    minutes: float | None = None
    regions: str | None = field(default=None, metadata=_OPTIONAL)
    cages: tuple[Cage, ...] | None = field(default=None, metadata=_OPTIONAL)


@dataclass(frozen=True, kw_only=True, slots=True)
class Mark:
    """A digit in a cell, such as `5` in `r1c2`."""

    cell: str
    digit: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Inference:
    """A link of a chain. `causes` are the positions of earlier links; an assumption has none."""

    mark: Mark
    holds: bool
    causes: tuple[int, ...]
    text: str = field(default="", compare=False)


@dataclass(frozen=True, kw_only=True, slots=True)
class Deduction:
    """One step of a solution. The fields from `cells` on are the pattern behind it."""

    step: int
    technique: str
    rating: float
    text: str
    placement: Mark | None
    removals: tuple[Mark, ...]
    cells: tuple[str, ...]
    digits: tuple[str, ...]
    units: tuple[str, ...]
    chains: tuple[tuple[Inference, ...], ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Explanation:
    """A grid's solution path. It is not `finished` if the grid is improper or beyond the rater.

    Beyond the rater, `note` says where the steps stop. Unless only a hint was asked for,
    `stopped_at` is the grid that they leave, and `solution` is the puzzle's solution.
    """

    puzzle: str | None
    status: Status
    steps: tuple[Deduction, ...] = ()
    finished: bool = False
    regions: str | None = field(default=None, metadata=_OPTIONAL)
    cages: tuple[Cage, ...] | None = field(default=None, metadata=_OPTIONAL)
    note: str | None = field(default=None, metadata=_OPTIONAL)
    stopped_at: str | None = field(default=None, metadata=_OPTIONAL)
    solution: str | None = field(default=None, metadata=_OPTIONAL)


@dataclass(frozen=True, kw_only=True, slots=True)
class Puzzle:
    """A stored puzzle, which is proper, rated, and unlike every other.

    Only a puzzle with a layout of its own has `regions` or `cages`.
    """

    id: str
    puzzle: str
    solution: str
    kind: str
    clues: int
    symmetry: str
    rating: float
    lower_bound: bool
    level: Level
    technique: str | None
    techniques: tuple[str, ...]
    minutes: float
    regions: str | None = field(default=None, metadata=_OPTIONAL)
    cages: tuple[Cage, ...] | None = field(default=None, metadata=_OPTIONAL)


_OPTIONAL_NAMES = [each.name for each in fields(Puzzle) if each.metadata == _OPTIONAL]


@dataclass(frozen=True, kw_only=True, slots=True)
class Stock:
    """How many puzzles of a level are stored, and how many of those are in a book."""

    kind: str
    level: Level
    total: int
    used: int
    unused: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Tally:
    """How many puzzles have one value of a field, and how many of those are in a book."""

    value: str | int | float
    total: int
    used: int
    unused: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Quota:
    """One level of a generation job. `tried` counts the solution grids that were dug."""

    level: Level
    wanted: int
    stored: int
    tried: int
    gave_up: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Job:
    """A job as it stands. `total` is unknown while an input is still being read.

    `rate` is puzzles a second. `workers` counts the live ones, and is None for a local job.
    `outcomes` counts the records of an input by what came of them, and `report` names any file that
    lists the bad ones. A book has a `title`, and counts volumes. `parent` is the job of the book or
    the feed that ordered this one.
    """

    id: int
    action: str
    state: str
    done: int
    total: int | None
    seconds: float
    rate: float
    seconds_left: int | None
    workers: int | None
    seed: int | None
    quotas: tuple[Quota, ...]
    outcomes: dict[str, int]
    errors: tuple[str, ...]
    kind: str | None = None
    title: str | None = None
    report: str | None = None
    parent: int | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Verdict:
    """A row of an import's report."""

    source: str
    line: int
    puzzle: str | None = None
    status: str
    outcome: str
    id: str | None = None
    cause: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Volume:
    """A volume that has been written and proofed. `print_cost` is US dollars a copy, at KDP."""

    title: str
    volume: int
    folder: str
    puzzles: int
    pages: int
    print_cost: float | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Book:
    """A volume or a whole feed in the ledger. `title` is the name of its series."""

    title: str
    volume: int
    puzzles: int
    published: bool
    first_date: str | None = None
    last_date: str | None = None
    editions: tuple[Edition, ...] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class Proof:
    """What a proof found. A sound volume has no faults."""

    folder: str
    pages: int
    puzzles: int
    faults: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Provenance:
    """A stored puzzle, its origin, and where it was printed. `source` is an imported file.

    `printings` has every place and edition, of which the other fields give one.
    """

    record: Puzzle
    job: int | None
    source: str | None
    tag: str | None
    book: str | None
    volume: int | None
    number: int | None
    page: int | None
    answer_page: int | None
    date: str | None = None
    printings: tuple[Printing, ...] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class Audit:
    """How many records of an input had each outcome. Work that needs no database has no job."""

    outcomes: dict[str, int]
    job: Job | None
