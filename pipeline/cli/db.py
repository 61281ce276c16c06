from pipeline.cli import options
from pipeline.cli.output import say


def upgrade(db: options.Db = None) -> None:
    """Create the schema, or bring it up to date. It is safe to run again.

    Example: sudoku-press db upgrade --db postgresql://press@localhost/press
    """
    with options.open_press(db) as press:
        press.upgrade()
    say("The database is up to date.")
