"""CPU time of whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(sys.executable).with_name("sudoku-press"))


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(
    command: list[str], output: Path = Path(os.devnull), folder: Path | None = None
) -> Cost:
    """Memory is at least this process's own, which the child starts out sharing."""
    start = time.monotonic()
    with output.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed with status {status}: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024)
