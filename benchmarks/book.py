"""What a book costs from stock, with its proof: python -m benchmarks.book [OTHER_PROGRAM]

Another installation of `sudoku-press` takes turns with this one on the volume of 1,000.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import PROGRAM, Cost, measure

RUNS = 7  # The least time counts.


def stocked(program: str, folder: Path) -> Path:
    folder.mkdir()
    order = ["--level=easy:6000", "--level=hard:6000", "--seed=1"]
    measure([program, "generate", *order], folder=folder)
    return folder


def build(program: str, stock: Path, volumes: int, each: int, threads: int = 1) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(stock, name, dirs_exist_ok=True)
        order = [f"--level=easy:{each}", f"--level=hard:{each}", f"--volumes={volumes}"]
        options = ["--title=Timed", "--printer=kdp", f"--threads={threads}", "--out=out"]
        return measure([program, "book", *order, *options], folder=Path(name))


def show(work: str, cost: Cost) -> None:
    print(f"{work}: {cost.cpu:.1f} CPU s, {cost.wall:.1f} s, {cost.megabytes:.0f} MB at most")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        programs = [PROGRAM, *sys.argv[1:2]]
        stocks = [stocked(each, Path(name, str(n))) for n, each in enumerate(programs)]
        pairs = list(zip(programs, stocks, strict=True))
        turns = [[build(*pair, 1, 500) for pair in pairs] for _ in range(RUNS)]
        ours, *others = map(min, zip(*turns, strict=True))
        show("1 x 1,000 puzzles", ours)
        for theirs in others:
            show(f"The other program takes {theirs.cpu / ours.cpu:.2f} times as long", theirs)
        show("1 x 200 puzzles", min(build(*pairs[0], 1, 100) for _ in range(RUNS)))
        show("50 x 200 puzzles", build(*pairs[0], 50, 100, threads=2))


if __name__ == "__main__":
    main()
