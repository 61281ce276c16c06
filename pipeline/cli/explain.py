import sys
from dataclasses import asdict
from types import SimpleNamespace
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.output import chosen, exit_unless_proper
from pipeline.formats.answers import Answer, outcomes_of, write_answers
from pipeline.formats.entries import Chunk
from pipeline.formats.outputs import Output
from pipeline.formats.tabular import Format, View
from pipeline.model.records import Deduction, Explanation, field_types
from pipeline.press.files import explain_files

_STEP_FIELDS = field_types(Deduction)
_JSON: View[SimpleNamespace] = View({"puzzle": str, "status": str} | _STEP_FIELDS, {})
_COLUMNS = ("puzzle", "status", "step", "technique", "rating", "text")
_FLAT: View[SimpleNamespace] = View({name: _JSON.types[name] for name in _COLUMNS}, {})
_BEYOND = "From here the puzzle is beyond the rater: it needs chains within chains."


def _text(explanation: Explanation) -> str:
    lines = [f"{explanation.puzzle or ''} {explanation.status}".strip()]
    for step in explanation.steps:
        first, *rest = step.text.split("\n")
        lines += [f"{step.step:3}. [{step.rating}] {first}", *(f"{'':9}{line}" for line in rest)]
    if explanation.status == "unique" and not explanation.finished:
        lines.append(_BEYOND)
    return "\n".join(lines) + "\n"


def _rows(explanation: Explanation) -> list[SimpleNamespace]:
    """Makes a row for each step, or one for a grid that has none."""
    blank = dict.fromkeys(_STEP_FIELDS)
    steps = [asdict(step) for step in explanation.steps]
    if explanation.status == "unique" and not explanation.finished:
        steps.append(blank | {"text": _BEYOND})
    head = {"puzzle": explanation.puzzle, "status": explanation.status}
    return [SimpleNamespace(**head, **step) for step in steps or [blank]]


def explain(
    inputs: options.Inputs,
    hint: Annotated[
        bool, typer.Option("--hint", help="Only the next step, and the first above singles.")
    ] = False,
    kind: options.Kind = None,
    form: options.OutputFormat = None,
) -> None:
    """Give the solution path, step by step, in words.

    Example: sudoku-press explain puzzle.txt --hint
    """
    form = chosen(form)
    view = _JSON if form is Format.JSONL else _FLAT

    def answer(chunk: Chunk, found: list[Explanation]) -> Answer:
        if form.is_for_programs:
            text = view.body(form, (row for one in found for row in _rows(one)))
        else:
            text = "".join(map(_text, found)).encode()
        return Answer(chunk, text, outcomes_of(found))

    answers = (answer(*pair) for pair in explain_files(inputs, kind, hint))
    exit_unless_proper(write_answers(Output(None, form), sys.stdout.buffer, view, answers))
