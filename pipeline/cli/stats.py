from pipeline.cli import options
from pipeline.cli.output import print_records
from pipeline.formats.tabular import View, fields_of
from pipeline.records import Stock

VIEW: View[Stock] = View(
    fields_of(Stock), {"kind": 6, "level": 10, "total": 9, "used": 9, "unused": 0}
)


def stats(db: options.Db = None, form: options.OutputFormat = None) -> None:
    """Count the stock by level, used and unused.

    Example: sudoku-press stats --db puzzles.db
    """
    with options.open_press(db) as press:
        print_records(VIEW, form, press.stats())
