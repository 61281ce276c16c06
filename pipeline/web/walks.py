"""A walk goes through a solution, a step at a time and, within a step, a case at a time."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from fastapi import Request

import pipeline
from pipeline.formats.lines import line_of
from pipeline.model.layout import Layout
from pipeline.model.records import Explanation
from pipeline.web.pages.addresses import number_in
from pipeline.web.scenes import Scene, scene_at


class Walk:
    """Step 0 is the bare puzzle, and the one after the last is the grid that the steps leave.

    If they leave it unfinished, one more step shows the solution. `address` gives the page's own
    address with further parameters. The bare puzzle has tints on the cells that are `wrong`, and on
    the `open_cells` in which its solutions differ.
    """

    def __init__(
        self,
        layout: Layout,
        puzzle: str,
        address: Callable[..., str],
        request: Request,
        wrong: Sequence[str] = (),
        open_cells: Sequence[str] = (),
    ) -> None:
        self.layout, self.puzzle, self._address = layout, puzzle, address
        self.wrong, self._open = wrong, open_cells
        self.explanation = _explained(layout.kind, line_of(layout, puzzle))
        self.steps, query = self.explanation.steps, request.query_params
        has_end = bool(self.steps or self.explanation.solution)
        self.last = len(self.steps) + has_end + bool(self.explanation.solution)
        self.step = min(number_in(query.get("step")) or 0, self.last)
        self.now = self.steps[self.step - 1] if 0 < self.step <= len(self.steps) else None
        self.cases = self._cases_of(self.step)
        self.case = min(number_in(query.get("case")) or 1, self.cases)
        self.is_zoomed = query.get("zoom") == "1"

    @property
    def scene(self) -> Scene:
        if not self.step:
            return self.marked(self.wrong, self._open)
        if self.explanation.solution and self.step == self.last:
            return Scene(placed=dict(enumerate(self.explanation.solution)))
        return scene_at(self.layout, self.puzzle, self.steps, self.step, self.case)

    @property
    def previous(self) -> str:
        if self.case > 1:
            return self.to(self.step, self.case - 1)
        step = max(0, self.step - 1)
        return self.to(step, self._cases_of(step))

    @property
    def next(self) -> str:
        if self.case < self.cases:
            return self.to(self.step, self.case + 1)
        return self.to(min(self.step + 1, self.last))

    def marked(self, wrong: Sequence[str], open_cells: Sequence[str] = ()) -> Scene:
        tints = dict.fromkeys(open_cells, "open") | dict.fromkeys(wrong, "clash")
        return Scene(tints={self.layout.cell_named[name]: tint for name, tint in tints.items()})

    def to(self, step: int, case: int = 1, zoom: bool | None = None) -> str:
        is_zoomed = self.is_zoomed if zoom is None else zoom
        return self._address(
            step=step, case=case if case > 1 else None, zoom=1 if is_zoomed else None
        )

    def _cases_of(self, step: int) -> int:
        return max(1, len(self.steps[step - 1].chains)) if 0 < step <= len(self.steps) else 1


@lru_cache(32)
def _explained(kind: str, puzzle: str) -> Explanation:
    return pipeline.explain(puzzle, kind=kind)
