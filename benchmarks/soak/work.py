"""The commands that a soak runs, and what counts as their result."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import fsspec

from benchmarks.soak.site import Route
from benchmarks.timing import PROGRAM
from pipeline import Press
from tests.support.puzzles import AMBIGUOUS, dug

PRINTED = "printed"  # Standard output is appended to a file of this name.
TITLE, VOLUMES = "Soak", 8

Result = dict[str, str]


@dataclass
class Work:
    """In its arguments, {in} is its input, {out} a folder that may be shared, and {here} not."""

    folder: Path
    name: str
    arguments: list[str]
    text: str = ""

    @property
    def action(self) -> str:
        return self.arguments[0]

    @property
    def prints_answers(self) -> bool:
        return self.action in ("solve", "rate") and "--out" not in self.arguments

    def is_job(self, route: Route) -> bool:
        return route.on_workers or self.action not in ("solve", "rate")

    def suits(self, route: Route) -> bool:
        """Only a job can go on with what it has printed."""
        return self.is_job(route) or not self.prints_answers

    def command(self, here: Path, shared: str) -> list[str]:
        """Writes the input where the command expects it."""
        names = {"in": f"{shared or here}/in.txt", "out": f"{shared or here}/out"}
        names["here"] = f"{here}/out"
        (here / "out").mkdir(exist_ok=True)
        for name in {names["in"], f"{here}/in.txt"} if self.text else ():
            with fsspec.open(name, "w") as file:
                file.write(self.text)
        return [PROGRAM, *(argument.format(**names) for argument in self.arguments)]

    def result(self, db: str, here: Path, shared: str) -> Result:
        """Gives a digest of the stock, and of each file. The parts of a folder count as one."""
        found: dict[str, bytes] = {}
        for name, data in files_in(f"{shared or here}/out", f"{here}/out").items():
            key = "parts" if "/part-" in name else name
            found[key] = found.get(key, b"") + data.replace(f"{shared or here}/".encode(), b"")
        if self.prints_answers:
            found[PRINTED] = (here / PRINTED).read_bytes()
        if self.action in ("generate", "import"):
            with Press(db) as press:
                found["stock"] = repr([list(press.query()), press.books()]).encode()
        return {name: sha256(data).hexdigest() for name, data in found.items()}

    @cached_property
    def quiet(self) -> tuple[int, Result]:
        """Gives the exit code and the result on one thread, with SQLite and no faults."""
        (here := self.folder / self.name).mkdir()
        db = str(here / "quiet.db")
        with (here / PRINTED).open("wb") as printed:
            command = [*self.command(here, ""), "--threads=1", f"--db={db}", "--broker="]
            ended = subprocess.run(command, stdout=printed, stderr=subprocess.PIPE, cwd=here)
        assert ended.returncode in (0, 1), ended.stderr
        return ended.returncode, self.result(db, here, "")


def files_in(*folders: str) -> dict[str, bytes]:
    """Reads the files that are not hidden. A list of problems exists only in shared storage."""
    found = {}
    for folder in dict.fromkeys(folders):
        files, root = fsspec.url_to_fs(folder, **_uncached(folder))
        for path in sorted(files.find(root)):
            name = os.path.relpath(path, root)
            if "/." not in f"/{name}" and "problems" not in name.lower():
                with suppress(FileNotFoundError):  # A build may be removing it.
                    found[name] = files.cat_file(path)
    return found


def _uncached(folder: str) -> dict[str, bool]:
    return {"use_listings_cache": False} if "://" in folder else {}


def all_work(folder: Path, seed: int) -> list[Work]:
    """Each is a few seconds of work. Each input has a duplicate and bad records."""
    lines = dug(24_000, stream=seed)
    lines[9000:9000] = [AMBIGUOUS, "not a puzzle", lines[0]]
    some, many = ("\n".join(lines * times) + "\n" for times in (1, 10))
    book = ["book", f"--title={TITLE}", f"--seed={seed}", f"--volumes={VOLUMES}"]
    book += ["--level=easy:60", "--level=hard:60"]
    generate = ["generate", f"--seed={seed}"]
    report = ["--report", "{here}/report.csv", "--published=Old"]
    return [
        Work(folder, "classic", [*generate, "--level=easy:8000", "--level=hard:6000"]),
        Work(folder, "6x6", [*generate, "--kind=6x6", "--level=easy:30000"]),
        Work(folder, "solve to a stream", ["solve", "in.txt"], many),
        Work(folder, "solve to parts", ["solve", "{in}", "--out", "{out}/parts/"], many),
        Work(folder, "rate to a stream", ["rate", "{in}", "--format=csv"], some),
        Work(folder, "rate to a file", ["rate", "{in}", "--out", "{out}/rated.csv"], some),
        Work(folder, "rate to a local file", ["rate", "in.txt", "--out", "{here}/a.jsonl"], some),
        Work(folder, "import", ["import", "{in}", *report], some),
        Work(folder, "book", [*book, "--out", "{out}"]),
        Work(folder, "local book", [*book, "--out", "{here}"]),
    ]
