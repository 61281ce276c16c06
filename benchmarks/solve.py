"""Our solver beside a peer: python -m benchmarks.solve --peer 'COMMAND {}' FILE..."""

import argparse
import shlex
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.timing import PROGRAM, measure
from tests.support.puzzles import disguise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", required=True, help="{} stands for the file of puzzles")
    parser.add_argument("--count", type=int, default=300_000)
    parser.add_argument("files", nargs="+", type=Path)
    options, random = parser.parse_args(), Random(1)
    for source in options.files:
        puzzles = islice(cycle(source.read_text().split()), options.count)
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(disguise(puzzle, random) + "\n" for puzzle in puzzles)
            file.flush()
            ours = measure([PROGRAM, "solve", file.name, "--threads", "1"]).cpu
            peer = measure([w.replace("{}", file.name) for w in shlex.split(options.peer)]).cpu
        print(f"{source.stem}: ours {ours:.2f} s, peer {peer:.2f} s, ratio {peer / ours:.2f}")


if __name__ == "__main__":
    main()
