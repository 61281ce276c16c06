"""Holds the names and defaults that the command line, the library and the workers share."""

import os

DB_VARIABLE = "SUDOKU_PRESS_DB"
BROKER_VARIABLE = "SUDOKU_PRESS_BROKER"
SHARED_VARIABLE = "SUDOKU_PRESS_SHARED"
TOKEN_VARIABLE = "SUDOKU_PRESS_TOKEN"
DEFAULT_DB = "sudoku-press.db"

# A Celery queue for each stage.
QUEUES = ("generate", "check", "rate", "solve", "book")


def broker_from(argument: str | None) -> str:
    """An empty argument means no broker, whatever the environment says."""
    return os.environ.get(BROKER_VARIABLE, "") if argument is None else argument


def shared_from(argument: str | os.PathLike[str] | None) -> str:
    """An empty argument means no shared storage, whatever the environment says."""
    return os.environ.get(SHARED_VARIABLE, "") if argument is None else os.fspath(argument)
