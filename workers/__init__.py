"""Start this Celery worker with `sudoku-press worker`, or with `celery -A workers worker`.

It is configured by SUDOKU_PRESS_BROKER and SUDOKU_PRESS_DB.
"""

from workers import heartbeat, logs, tasks
from workers.application import app

__all__ = ["app", "heartbeat", "logs", "tasks"]
