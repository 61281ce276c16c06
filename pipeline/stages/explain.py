"""The explain stage turns a puzzle's solution path into records with words."""

from pipeline.engine import kernel
from pipeline.engine.wording import Narrator
from pipeline.model.grid import BLANK, Grids, Status
from pipeline.model.layout import SYMBOLS, Layout
from pipeline.model.records import Deduction, Explanation, Inference, Mark
from pipeline.model.steps import SINGLES, Candidate, Step
from pipeline.stages.solve import outcomes


def explanations(grids: Grids, hint: bool) -> list[Explanation]:
    """With `hint`, only the next step and the first above singles are given."""
    return [
        _explain(layout, puzzle, hint)
        if status is Status.UNIQUE
        else Explanation(puzzle=puzzle, status=status)
        for (layout, puzzle), (status, _) in zip(
            grids.with_layouts(), outcomes(kernel.solve(grids)), strict=True
        )
    ]


def _explain(layout: Layout, puzzle: str, hint: bool) -> Explanation:
    path = kernel.solution_path(layout, puzzle)
    numbered = list(enumerate(path, 1))
    if hint:
        advanced = [item for item in numbered if item[1].technique not in SINGLES]
        numbered = list(dict(numbered[:1] + advanced[:1]).items())
    return Explanation(
        puzzle=puzzle,
        status=Status.UNIQUE,
        steps=tuple(_deduction(layout, number, step) for number, step in numbered),
        finished=sum(step.placement is not None for step in path) == puzzle.count(BLANK),
    )


def _deduction(layout: Layout, number: int, step: Step) -> Deduction:
    def mark(candidate: Candidate) -> Mark:
        return Mark(cell=layout.cell_name(candidate.cell), digit=SYMBOLS[candidate.digit - 1])

    return Deduction(
        step=number,
        technique=step.technique,
        rating=step.rating,
        text=Narrator(layout).tell(step),
        placement=mark(step.placement) if step.placement else None,
        removals=tuple(map(mark, step.removals)),
        cells=tuple(map(layout.cell_name, step.cells + step.helpers)),
        digits=tuple(SYMBOLS[digit - 1] for digit in step.digits),
        units=tuple(map(str, step.units)),
        chains=tuple(
            tuple(Inference(mark=mark(k.candidate), holds=k.on, causes=k.causes) for k in chain)
            for chain in step.chains
        ),
    )
