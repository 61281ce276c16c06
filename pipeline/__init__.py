"""The names in `__all__` are the public API of Sudoku Press. `docs/python.md` describes them.

They are imported on first use, so that solving does not wait for SQL or PDF libraries to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.errors import (
        FailedProof,
        FileError,
        ImpossibleOrder,
        JobStopped,
        NotFound,
        Outage,
        PressError,
    )
    from pipeline.model.cages import Cage
    from pipeline.model.editions import Edition, Printing
    from pipeline.model.filters import Filter
    from pipeline.model.grid import Status
    from pipeline.model.levels import Level
    from pipeline.model.printed import Ambiguity, Difference, Feed, NearMatch, PrintedPuzzle
    from pipeline.model.records import (
        Audit,
        Book,
        Deduction,
        Explanation,
        Inference,
        Job,
        Mark,
        Proof,
        Provenance,
        Puzzle,
        Quota,
        Rating,
        Solution,
        Stock,
        Tally,
        Validation,
        Volume,
    )
    from pipeline.model.rules import Clash
    from pipeline.model.steps import Technique
    from pipeline.model.symmetry import Symmetry
    from pipeline.press.grids import (
        count_solutions,
        explain,
        rate,
        rate_all,
        solve,
        solve_all,
        validate,
    )
    from pipeline.press.library import Press

__all__ = [
    "Ambiguity",
    "Audit",
    "Book",
    "Cage",
    "Clash",
    "Deduction",
    "Difference",
    "Edition",
    "Explanation",
    "FailedProof",
    "Feed",
    "FileError",
    "Filter",
    "ImpossibleOrder",
    "Inference",
    "Job",
    "JobStopped",
    "Level",
    "Mark",
    "NearMatch",
    "NotFound",
    "Outage",
    "Press",
    "PressError",
    "PrintedPuzzle",
    "Printing",
    "Proof",
    "Provenance",
    "Puzzle",
    "Quota",
    "Rating",
    "Solution",
    "Status",
    "Stock",
    "Symmetry",
    "Tally",
    "Technique",
    "Validation",
    "Volume",
    "count_solutions",
    "explain",
    "rate",
    "rate_all",
    "solve",
    "solve_all",
    "validate",
]

# A name is looked for in these modules in turn, so the slowest to load come last.
_MODULES = [
    "errors",
    "model.cages",
    "model.editions",
    "model.filters",
    "model.grid",
    "model.levels",
    "model.records",
    "model.printed",
    "model.rules",
    "model.steps",
    "model.symmetry",
    "press.grids",
    "press.library",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in _MODULES:
                if found := getattr(import_module(f"pipeline.{module}"), name, None):
                    return found
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
