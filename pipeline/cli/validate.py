from pipeline.api.grids import VALIDATE_BATCH, validations, with_unreadable
from pipeline.cli import options
from pipeline.cli.answering import Answer, print_answers
from pipeline.cli.output import chosen
from pipeline.formats.entries import Chunk
from pipeline.formats.reading import read_chunks
from pipeline.formats.tabular import View
from pipeline.model.records import Validation, field_names


def _line(record: Validation) -> str:
    return "\t".join([record.status, *map(str, record.clashes)])


VIEW = View(field_names(Validation), {"puzzle": 81, "status": 10, "clashes": 0}, _line)


def validate(
    inputs: options.Inputs, kind: options.Kind = None, form: options.OutputFormat = None
) -> None:
    """Check the rules, and name every clash. Valid does not mean solvable.

    Example: sudoku-press validate board.json
    """

    def answer(chunk: Chunk) -> Answer:
        records = with_unreadable(chunk, validations(chunk.grids), Validation)
        return Answer(chunk, VIEW.body(chosen(form), records), not any(r.clashes for r in records))

    chunks = read_chunks(inputs, kind, VALIDATE_BATCH)
    print_answers(VIEW.header(chosen(form)), map(answer, chunks))
