"""Names that the command line, the library and the workers share."""

DB_VARIABLE = "SUDOKU_PRESS_DB"
BROKER_VARIABLE = "SUDOKU_PRESS_BROKER"
DEFAULT_DB = "sudoku-press.db"

# A Celery queue for each stage.
QUEUES = ("generate", "check", "rate")
