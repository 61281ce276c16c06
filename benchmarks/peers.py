"""Ours and the peers in turn on the same input, as ratios of whole-process CPU time on one thread.

    python -m benchmarks.peers DATA --solver 'COMMAND {}' --rater 'COMMAND {}' --solo PROGRAM
    python -m benchmarks.peers DATA --killer-solver 'COMMAND {}' --hard-killers FILE...

DATA holds `solve/*.txt` and `rated-random.csv`. `{}` stands for a file of puzzles, one a line.
`{zeros}` stands for the same with `0` for a blank. `--solver` may be repeated, and the fastest
counts. `--solo` is Simon Tatham's Solo. Work with no
peer is skipped, but hyper and samurai are set beside our classic puzzles.
`--killer-solver` gets killers as JSON Lines: those of DATA's `killer-*.tsv`, and of each hard file.
Inputs are disguised copies in a random order. The programs take turns `--runs` times, and each
one's least time counts.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from shlex import split

from benchmarks.timing import PROGRAM, measure
from pipeline.engine import kernel
from pipeline.formats.lines import line_of
from pipeline.formats.reading import chunks_of, read_chunks
from pipeline.kinds import KILLER, KINDS
from pipeline.model.cages import as_json
from tests.support.puzzles import disguise

Contestant = Callable[[], float]  # It runs a program, and gives its puzzles a CPU second.

# Counts that take us a few seconds, or the peer several.
SOLVED = {
    "random-minimal": 1_500_000,
    "17-clue": 1_500_000,
    "top1465": 400_000,
    "hardest-1106": 40_000,
}
# Solo's shape and level, and the counts for us and for it.
GENERATED = {
    ("9x9", "easy"): ("3x3r2dt", 60_000, 15_000),
    ("9x9", "medium"): ("3x3r2db", 30_000, 5000),
    ("9x9", "hard"): ("3x3r2di", 15_000, 300),
    ("9x9", "expert"): ("3x3r2da", 12_000, 50),
    ("9x9", "diabolical"): ("3x3r2de", 12_000, 400),
    ("4x4", "beginner"): ("2x2r2dt", 100, 10_000),
    ("6x6", "easy"): ("2x3r2dt", 50_000, 10_000),
    ("6x6", "medium"): ("2x3r2db", 500, 2000),
    ("6x6", "hard"): ("2x3r2di", 50, 40),
    ("9x9-x", "easy"): ("3x3xr2dt", 30_000, 3000),
    ("9x9-x", "medium"): ("3x3xr2db", 20_000, 1500),
    ("9x9-x", "hard"): ("3x3xr2di", 5000, 400),
    ("jigsaw", "easy"): ("9jr2dt", 15_000, 300),
    ("jigsaw", "medium"): ("9jr2db", 12_000, 300),
    ("jigsaw", "hard"): ("9jr2di", 10_000, 300),
    ("killer", "easy"): ("3x3kdt", 20_000, 2000),
    ("killer", "medium"): ("3x3kdb", 12_000, 600),
    ("killer", "hard"): ("3x3kdi", 6000, 200),
    ("12x12", "easy"): ("3x4r2dt", 20_000, 600),
    ("12x12", "medium"): ("3x4r2db", 15_000, 300),
    ("12x12", "hard"): ("3x4r2di", 2500, 100),
    ("16x16", "easy"): ("4x4r2dt", 5000, 120),
    ("16x16", "medium"): ("4x4r2db", 4000, 70),
    ("16x16", "hard"): ("4x4r2di", 1500, 30),
}
# Solo has neither of these kinds, so each is set beside a classic puzzle of its level.
CLASSIC_COUNTS = {
    "easy": 40_000,
    "medium": 20_000,
    "hard": 12_000,
    "expert": 12_000,
    "diabolical": 8000,
}
FEWER_THAN_CLASSIC = {"hyper": 2, "samurai": 10}
RATED, RATED_BY_PEER = 45_000, 9000
PUBLISHED_KILLERS, PUBLISHED_KILLERS_BY_PEER = 100_000, 6000
COPIES_OF_HARD_KILLERS = 10
MOST_DISGUISES = 50_000  # beyond which the block repeats


def write_input(file: Path, puzzles: list[str], count: int) -> Path:
    random = Random(1)
    picks = random.choices(puzzles, k=min(count, MOST_DISGUISES))
    block = "".join(f"{disguise(puzzle, random)}\n" for puzzle in picks)
    file.write_text(block * (count // len(picks)))
    return file


def write_killers(file: Path, source: Path, count: int | None = None) -> int:
    """Returns the number written, which is by default some copies of each."""
    chunks, random = read_chunks([str(source)], "killer", 1000), Random(1)
    lines = [line_of(*pair) for chunk in chunks for pair in chunk.grids.with_layouts()]
    picks = random.choices(lines, k=count) if count else lines * COPIES_OF_HARD_KILLERS
    disguised = chunks_of([disguise(line, random, KILLER.layout) for line in picks], "killer", 1000)
    with file.open("w") as output:
        for layout, clues in (pair for chunk in disguised for pair in chunk.grids.with_layouts()):
            cages = as_json(layout.cages or ())
            print(f'{{"kind": "killer", "puzzle": "{clues}", "cages": {cages}}}', file=output)
    return len(picks)


@dataclass(frozen=True)
class Bench:
    folder: Path
    runs: int
    builds: list[str]

    def theirs(self, command: str, count: int, file: Path) -> Contestant:
        zeros = file.with_stem(f"{file.stem}-zeros")
        if "{zeros}" in command:
            zeros.write_bytes(file.read_bytes().replace(b".", b"0"))
        words = [w.replace("{}", str(file)).replace("{zeros}", str(zeros)) for w in split(command)]
        return lambda: count / measure(words, folder=self.folder).cpu

    def ours(self, count: int, *arguments: str, builds: int | None = None) -> list[Contestant]:
        """Gives one for each build, fastest first."""

        def rate(build: str) -> float:
            os.environ["SUDOKU_PRESS_BUILD"] = build
            with tempfile.TemporaryDirectory(dir=self.folder) as empty:
                return count / measure([PROGRAM, *arguments, "--threads=1"], folder=Path(empty)).cpu

        return [partial(rate, build) for build in self.builds[:builds]]

    def rates(self, contestants: list[Contestant]) -> list[float]:
        rounds = [[each() for each in contestants] for _ in range(self.runs)]
        return [max(own) for own in zip(*rounds, strict=True)]

    def show(self, work: str, ours: list[Contestant], *peers: Contestant) -> None:
        rates = self.rates([*ours, *peers])
        own, theirs = rates[: len(ours)], rates[len(ours) :]
        ratios = " | ".join(f"{rate / max(theirs):.1f}×" for rate in own)
        listed = "; ".join(f"{rate:,.0f}" for rate in theirs)
        print(f"| {work} | {own[0]:,.0f} | {listed} | {ratios} |", flush=True)

    def generating(self, kind: str, level: str, count: int, builds: int | None) -> list[Contestant]:
        order = f"--level={level}:{count}", f"--kind={kind}"
        return self.ours(count, "generate", *order, builds=builds)


def solve(bench: Bench, data: Path, solvers: list[str]) -> None:
    for source, count in SOLVED.items():
        puzzles = (data / "solve" / f"{source}.txt").read_text().split()
        file = write_input(bench.folder / "puzzles.txt", puzzles, count)
        peers = [bench.theirs(solver, count, file) for solver in solvers]
        bench.show(f"solve {source}", bench.ours(count, "solve", str(file)), *peers)


def solve_killers(bench: Bench, solver: str, published: list[Path], hard: list[Path]) -> None:
    few, many = bench.folder / "few.jsonl", bench.folder / "many.jsonl"
    for source in (*published, *hard):
        counts = (None, None) if source in hard else (PUBLISHED_KILLERS_BY_PEER, PUBLISHED_KILLERS)
        peer = bench.theirs(solver, write_killers(few, source, counts[0]), few)
        ours = bench.ours(write_killers(many, source, counts[1]), "solve", str(many))
        bench.show(f"solve {source.stem}", ours, peer)


def rate(bench: Bench, data: Path, rater: str) -> None:
    puzzles = [row.partition(",")[0] for row in (data / "rated-random.csv").read_text().split()[1:]]
    few = write_input(bench.folder / "few.txt", puzzles, RATED_BY_PEER)
    many = write_input(bench.folder / "many.txt", puzzles, RATED)
    bench.show(
        "rate", bench.ours(RATED, "rate", str(many)), bench.theirs(rater, RATED_BY_PEER, few)
    )


def generate(bench: Bench, solo: str, kinds: list[str]) -> None:
    """Other kinds are timed on the fastest build alone."""
    for (kind, level), (game, count, few) in GENERATED.items():
        if kind in kinds:
            peer = bench.theirs(f"{solo} --generate {few} {game}", few, bench.folder)
            ours = bench.generating(kind, level, count, None if kind == "9x9" else 1)
            bench.show(f"generate {kind} {level}", ours, peer)


def beside_classic(bench: Bench, kinds: list[str]) -> None:
    print("| Work | Ours a second | Classic a second | Cost beside classic |")
    for level, count in CLASSIC_COUNTS.items():
        counts = {"9x9": count} | {kind: count // FEWER_THAN_CLASSIC[kind] for kind in kinds}
        orders = [bench.generating(kind, level, some, 1)[0] for kind, some in counts.items()]
        classic, *others = bench.rates(orders)
        for kind, own in zip(kinds, others, strict=True):
            rates = f"{own:,.0f} | {classic:,.0f} | {classic / own:.1f}×"
            print(f"| generate {kind} {level} | {rates} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--solver", action="append", default=[])
    parser.add_argument("--rater")
    parser.add_argument("--solo")
    parser.add_argument("--killer-solver")
    parser.add_argument("--hard-killers", type=Path, nargs="+", default=[])
    parser.add_argument("--kinds", nargs="*", default=list(KINDS), help="to generate")
    parser.add_argument("--builds", nargs="+", default=kernel.available_builds())
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print(f"| Work | Ours a second | Peers a second | {' | '.join(options.builds)} |")
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(Path(name), options.runs, options.builds)
        if options.solver:
            solve(bench, options.data, options.solver)
        if options.killer_solver:
            published = sorted(options.data.glob("killer-*.tsv"))
            solve_killers(bench, options.killer_solver, published, options.hard_killers)
        if options.rater:
            rate(bench, options.data, options.rater)
        if options.solo:
            generate(bench, options.solo, options.kinds)
        if kinds := [kind for kind in FEWER_THAN_CLASSIC if kind in options.kinds]:
            beside_classic(bench, kinds)


if __name__ == "__main__":
    main()
