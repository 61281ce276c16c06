"""`sudoku-press worker` runs this, as `python -m workers [CELERY WORKER OPTIONS]`."""

import sys

from workers import app

app.worker_main(["--quiet", "worker", "--without-heartbeat", *sys.argv[1:]])
