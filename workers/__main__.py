"""`python -m workers [CELERY WORKER OPTIONS]`, which is what `sudoku-press worker` becomes."""

import sys

from workers import app

app.worker_main(["--quiet", "worker", "--without-heartbeat", *sys.argv[1:]])
