"""`sudoku-press worker` runs this, as `python -m workers [CELERY WORKER OPTIONS]`."""

import sys

from celery.bin.celery import celery

# Celery's `worker_main` would drop the exit code.
celery.main(["--app=workers", "--quiet", "worker", "--without-heartbeat", *sys.argv[1:]])
