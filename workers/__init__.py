"""Start this Celery worker with `sudoku-press worker`, or with `celery -A workers worker`.

It is configured by SUDOKU_PRESS_BROKER, SUDOKU_PRESS_DB and SUDOKU_PRESS_SHARED.
"""

from workers import heartbeat, logs, tasks
from workers.application import app

__all__ = ["app", "heartbeat", "logs", "tasks"]
