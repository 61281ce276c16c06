from types import SimpleNamespace
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.output import chosen, print_records, say
from pipeline.figures.figure import figure_of
from pipeline.figures.text import as_text
from pipeline.formats.tabular import View, printable
from pipeline.kinds import kind_of, layout_of
from pipeline.model.records import Provenance, Puzzle, field_types, written_values


def show(
    key: Annotated[str, typer.Argument(metavar="ID", help="An id, or a puzzle in any disguise.")],
    numbers: options.Numbers = False,
    db: options.Db = None,
    form: options.OutputFormat = None,
) -> None:
    """Draw a stored puzzle, with its rating, its origin and where it was printed.

    Example: sudoku-press show 7K3M9QX2BVT4HZ0C
    """
    with options.open_press(db) as press:
        found = press.find(key)
    if found is None:
        say("That puzzle is not in the store.")
        raise typer.Exit(1)
    puzzle, layout = found.record, layout_of(found.record)
    if chosen(form).is_for_programs:
        history = field_types(Provenance)
        del history["record"]
        values = written_values(puzzle, field_types(Puzzle))
        values |= {name: getattr(found, name) for name in history}
        types = dict.fromkeys(values, str) | field_types(Puzzle) | history
        print_records(View(types, {}), form, [SimpleNamespace(**values)])
        return
    origin = f"imported from {found.source}" if found.source else "generated"
    pages = f", page {found.page} (answer on {found.answer_page})" if found.page else ""
    facts = {
        "id": puzzle.id,
        "kind": puzzle.kind,
        "level": puzzle.level + f", about {puzzle.minutes:g} minutes" * kind_of(layout).timed,
        "rating": f"{puzzle.rating}{'+' * puzzle.lower_bound} ({puzzle.technique})",
        "techniques": ", ".join(puzzle.techniques),
        "clues": f"{puzzle.clues}, symmetry {puzzle.symmetry}",
        "origin": f"{origin} by job {found.job}" + (f", tagged {found.tag}" if found.tag else ""),
        "printed": found.book
        and f"{found.book}, volume {found.volume}, number {found.number}{pages}",
    }
    print(as_text(figure_of(layout, puzzle.puzzle, numbers=numbers)))
    for name, value in facts.items():
        print(printable(f"{name:11} {value or 'nowhere'}"))
