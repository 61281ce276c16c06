"""Unpacks a pinned store and reports on it, by public means alone.

A release runs these functions to record what is expected, and the tests run them again.
"""

import gzip
import json
import shutil
import subprocess
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from pipeline import Press
from tests.support.desk import RunningDesk
from tests.support.servers import PROGRAM, wait_for
from tests.support.sql import connect, is_postgres, sql

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))

PLACEHOLDER = "/press"
OUTPUTS = {"import": "report.csv", "solve": "solved.txt", "rate": "rated.csv"}
PAUSED = ["generate", "import", "solve", "rate", "rerate", "book"]

_TIMINGS = ("seconds", "rate", "seconds_left")


def sort_of(db):
    return "postgres" if is_postgres(db) else "sqlite"


def unpack(release, db, folder):
    """Fills an empty database, still at the release's schema, and puts its files in a folder."""
    shutil.copytree(release / "files", folder, dirs_exist_ok=True)
    if is_postgres(db):
        with closing(connect(db)) as connection:
            connection.execute((release / "postgres.sql").read_text())
    else:
        Path(db).write_bytes(gzip.decompress((release / "sqlite.db.gz").read_bytes()))
    rewrite_jobs(db, {new: old for old, new in stand_ins(folder).items()})


def stand_ins(folder):
    """What a job remembers of one machine, and what a pinned store has in its place.

    A job knows its output file by device and inode.
    """
    statuses = ((folder / name).stat() for name in OUTPUTS.values())
    return {f'"{folder}/': f'"{PLACEHOLDER}/'} | {
        f"[{status.st_dev}, {status.st_ino}]": f"[0, {number}]"
        for number, status in enumerate(statuses, 1)
    }


def rewrite_jobs(db, replacements):
    for column in ("settings", "bookmark"):
        text = f"replace(CAST({column} AS text), ?, ?)"
        value = f"CAST({text} AS json)" if is_postgres(db) else text
        for old, new in replacements.items():
            sql(db, f"UPDATE jobs SET {column} = {value}", old, new)


def plain(records):
    return json.loads(json.dumps(records, default=asdict))


def contents(db):
    """All that the library says of a store, with the puzzles in the order stored."""
    with Press(db, broker="") as press:
        puzzles = list(press.query(sort="added"))
        found = [press.find(puzzle.id) for puzzle in puzzles]
        assert [provenance.record for provenance in found] == puzzles
        report = plain(
            {"puzzles": found, "stock": press.stats(), "books": press.books(), "jobs": press.jobs()}
        )
    for job in report["jobs"]:
        del job["seconds_left"]  # This and being stalled depend on today's date.
        job["state"] = job["state"].replace("stalled", "running")
    return report


def changes(before, after):
    """The records that are new or different, in an order that does not depend on timing."""

    def same(row):
        """A rebuilt volume learns the printer and the trim of its edition, which is no change."""
        return {key: value for key, value in row.items() if key not in ("printings", "editions")}

    old = {part: list(map(same, rows)) for part, rows in before.items()}
    found = {part: [row for row in after[part] if same(row) not in old[part]] for part in after}
    found["puzzles"].sort(key=lambda provenance: provenance["record"]["id"])
    found["jobs"] = [{k: v for k, v in job.items() if k not in _TIMINGS} for job in found["jobs"]]
    return found | {"counts": {part: len(rows) for part, rows in after.items()}}


def resume(db, folder, action, job):
    """Takes a paused job to its end, and reports what came of that."""
    before, result = contents(db), {}
    if action in ("solve", "rate"):
        with (folder / OUTPUTS[action]).open("ab") as output:
            command = [PROGRAM, "jobs", "resume", str(job), "--db", db, "--broker", ""]
            result["exit"] = subprocess.run(command, stdout=output).returncode
    else:
        with Press(db, broker="", threads=1) as press:
            press.resume(job)
    if action in OUTPUTS:
        result["output"] = (
            (folder / OUTPUTS[action]).read_bytes().decode().splitlines(keepends=True)
        )
    if action == "book":
        manifests = sorted(folder.glob("shelf/*/*/manifest.json"))
        result["volumes"] = [json.loads(path.read_text())["puzzles"] for path in manifests]
    return result | changes(before, contents(db))


def open_desk(db, folder, jobs):
    """Starts a desk, which takes up what the last one left, and resumes the cancelled job there."""
    before = contents(db)
    desk = RunningDesk(folder, "--db", db, "--broker=", "--threads=1")

    def is_idle():
        states = {job["state"] for job in desk.get("jobs")["items"]}
        return not states & {"running", "waiting", "stalled"}

    try:
        desk.post(f"jobs/{jobs['cancelled']}/resume")
        wait_for(is_idle, "the desk's jobs to end")
        volumes = {
            name: desk.get(f"jobs/{jobs[name]}/volumes")["items"]
            for name in ("finished book", "book", "abandoned book")
        }
    finally:
        desk.stop()
    return {"volumes": volumes} | changes(before, contents(db))


def cut_to(expected, found):
    """What was found, without the fields that later releases have added to its records."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: cut_to(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list):
        return [*map(cut_to, expected, found), *found[len(expected) :]]
    return found
