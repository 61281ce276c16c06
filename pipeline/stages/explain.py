"""The explain stage turns a puzzle's solution path into records with words."""

from dataclasses import replace

from pipeline.engine import kernel
from pipeline.engine.wording import Narrator
from pipeline.model.board import Board
from pipeline.model.grid import BLANK, Grids, Status
from pipeline.model.layout import SYMBOLS, Layout
from pipeline.model.records import Deduction, Explanation, Inference, Mark
from pipeline.model.steps import SINGLES, Candidate, Link, Step
from pipeline.stages.solve import outcomes


def explanations(grids: Grids, hint: bool) -> list[Explanation]:
    """With `hint`, only the next step and the first above singles are given."""
    return [
        _explain(layout, puzzle, solution, hint)
        if solution
        else Explanation(puzzle=puzzle, status=status)
        for (layout, puzzle), (status, solution) in zip(
            grids.with_layouts(), outcomes(kernel.solve(grids)), strict=True
        )
    ]


def _explain(layout: Layout, puzzle: str, solution: str, hint: bool) -> Explanation:
    path = kernel.solution_path(layout, puzzle)
    numbered = list(enumerate(path, 1))
    if hint:
        advanced = [item for item in numbered if item[1].technique not in SINGLES]
        numbered = list(dict(numbered[:1] + advanced[:1]).items())
    reached, narrator = Board.after(layout, puzzle, path).grid, Narrator(layout, puzzle, path)
    explanation = Explanation(
        puzzle=puzzle,
        status=Status.UNIQUE,
        steps=tuple(_deduction(layout, narrator, number, step) for number, step in numbered),
        finished=BLANK not in reached,
    )
    if explanation.finished:
        return explanation
    when = f"after step {len(path)}" if path else "before its first step"
    note = (
        f"{'The' if hint else 'From here the'} puzzle is beyond the rater, "
        f"which stops {when}, with {reached.count(BLANK)} cells still empty."
    )
    if hint:
        return replace(explanation, note=note)
    return replace(explanation, note=note, stopped_at=reached, solution=solution)


def _deduction(layout: Layout, narrator: Narrator, number: int, step: Step) -> Deduction:
    def mark(candidate: Candidate) -> Mark:
        return Mark(cell=layout.cell_name(candidate.cell), digit=SYMBOLS[candidate.digit - 1])

    def inference(link: Link, chain: tuple[Link, ...]) -> Inference:
        text = narrator.inference(link, chain)
        return Inference(mark=mark(link.candidate), holds=link.on, causes=link.causes, text=text)

    return Deduction(
        step=number,
        technique=step.technique,
        rating=step.rating,
        text=narrator.tell(step),
        placement=mark(step.placement) if step.placement else None,
        removals=tuple(map(mark, step.removals)),
        cells=tuple(map(layout.cell_name, step.cells + step.helpers)),
        digits=tuple(SYMBOLS[digit - 1] for digit in step.digits),
        units=tuple(map(str, step.units)),
        chains=tuple(tuple(inference(link, chain) for link in chain) for chain in step.chains),
    )
