"""CPU time of whole processes."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(sys.executable).with_name("sudoku-press"))


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(
    command: list[str],
    output: Path = Path(os.devnull),
    folder: Path | None = None,
    allowed_codes: tuple[int, ...] = (0,),
) -> Cost:
    start = time.monotonic()
    with output.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL, cwd=folder)
    # The usage that wait4 reports starts from this process's own memory, so ask /proc.
    kilobytes = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        kilobytes = max(kilobytes, peak_kilobytes(process.pid))
        time.sleep(0.01)
    _, status, usage = ended
    if os.waitstatus_to_exitcode(status) not in allowed_codes:
        raise SystemExit(f"failed with status {status}: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, kilobytes / 1024)


def peak_kilobytes(pid: int) -> int:
    """Gives the peak memory of the largest of a process and its children."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return max([own, *(peak_kilobytes(int(child)) for child in children)])
    return 0
