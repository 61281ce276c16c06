import sys

from pipeline.cli import options
from pipeline.cli.output import chosen, exit_unless_proper
from pipeline.formats.answers import Answer, outcomes_of, write_answers
from pipeline.formats.outputs import Output
from pipeline.formats.tabular import View
from pipeline.model.records import Validation, field_types
from pipeline.press.files import validate_files


def _line(record: Validation) -> str:
    return "\t".join([record.status, *map(str, record.clashes)])


VIEW = View(field_types(Validation), {"puzzle": 81, "status": 10, "clashes": 0}, _line)


def validate(
    inputs: options.Inputs, kind: options.Kind = None, form: options.OutputFormat = None
) -> None:
    """Check the rules, and name every clash. Valid does not mean solvable.

    Example: sudoku-press validate board.json
    """
    form = chosen(form)
    answers = (
        Answer(chunk, VIEW.body(form, records), outcomes_of(records))
        for chunk, records in validate_files(inputs, kind)
    )
    exit_unless_proper(write_answers(Output(None, form), sys.stdout.buffer, VIEW, answers))
