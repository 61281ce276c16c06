from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.output import print_records
from pipeline.formats.tabular import View
from pipeline.model.records import Proof, field_types


def _lines(found: Proof) -> str:
    passed = f"passed, with {found.puzzles:,} puzzles on {found.pages} pages"
    return "\n".join(f"{found.folder}: {line}" for line in found.faults or [passed])


_VIEW = View(field_types(Proof), {}, _lines)


def proof(
    folder: Annotated[
        str, typer.Argument(metavar="DIR", help="The folder of a volume, a series or a feed.")
    ],
    db: options.Db = None,
    form: options.OutputFormat = None,
) -> None:
    """Read a book or a feed back out of its PDFs, solve it again, and check that it can be printed.

    Example: sudoku-press proof series
    """
    with options.open_press(db) as press:
        proofs = press.proof(folder)
    print_records(_VIEW, form, proofs)
    if any(found.faults for found in proofs):
        raise typer.Exit(1)
