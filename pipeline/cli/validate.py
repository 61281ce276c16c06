import sys

from pipeline.cli import options
from pipeline.cli.output import chosen, exit_unless
from pipeline.formats.answers import Answer, write_answers
from pipeline.formats.tabular import View
from pipeline.model.records import Validation, field_names
from pipeline.press.files import validate_files


def _line(record: Validation) -> str:
    return "\t".join([record.status, *map(str, record.clashes)])


VIEW = View(field_names(Validation), {"puzzle": 81, "status": 10, "clashes": 0}, _line)


def validate(
    inputs: options.Inputs, kind: options.Kind = None, form: options.OutputFormat = None
) -> None:
    """Check the rules, and name every clash. Valid does not mean solvable.

    Example: sudoku-press validate board.json
    """
    form = chosen(form)
    answers = (
        Answer(chunk, VIEW.body(form, records), not any(record.clashes for record in records))
        for chunk, records in validate_files(inputs, kind)
    )
    exit_unless(write_answers(sys.stdout.buffer, VIEW.header(form), answers))
