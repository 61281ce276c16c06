"""Sudoku Press. The names in `__all__` are the public API; `docs/python.md` describes them.

They are imported on first use, so that solving does not wait for SQL or PDF libraries to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.api.explaining import explain
    from pipeline.api.grids import rate, rate_all, solve, solve_all, validate
    from pipeline.api.press import Press
    from pipeline.errors import PressError
    from pipeline.model.filters import Filter
    from pipeline.model.records import (
        Audit,
        Book,
        Deduction,
        Explanation,
        Job,
        Proof,
        Provenance,
        Puzzle,
        Quota,
        Rating,
        Solution,
        Stock,
        Validation,
        Volume,
    )

__all__ = [
    "Audit",
    "Book",
    "Deduction",
    "Explanation",
    "Filter",
    "Job",
    "Press",
    "PressError",
    "Proof",
    "Provenance",
    "Puzzle",
    "Quota",
    "Rating",
    "Solution",
    "Stock",
    "Validation",
    "Volume",
    "explain",
    "rate",
    "rate_all",
    "solve",
    "solve_all",
    "validate",
]

_HOMES = ["errors", "model.filters", "model.records", "api.grids", "api.explaining", "api.press"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for home in _HOMES:
                if found := getattr(import_module(f"pipeline.{home}"), name, None):
                    return found
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
