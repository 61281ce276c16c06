"""What a book costs from stock, with its proof: python -m benchmarks.book"""

import tempfile
from pathlib import Path

from benchmarks.timing import PROGRAM, measure


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure([PROGRAM, "generate", "--level=easy:6000", "--level=hard:6000"], folder=folder)
        for volumes, each, threads in ((1, 500, 1), (1, 100, 1), (50, 100, 2)):
            order = [f"--level=easy:{each}", f"--level=hard:{each}", f"--volumes={volumes}"]
            options = [f"--title={volumes} of {each}", "--printer=kdp", f"--threads={threads}"]
            cost = measure([PROGRAM, "book", *order, *options, "--out=out"], folder=folder)
            print(
                f"{volumes} x {2 * each} puzzles: {cost.cpu:.1f} CPU s, {cost.wall:.1f} s, "
                f"{cost.megabytes:.0f} MB in the largest process"
            )


if __name__ == "__main__":
    main()
