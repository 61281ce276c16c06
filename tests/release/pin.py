"""Pins the release whose interpreter runs this: `RELEASE/.venv/bin/python pin.py NAME`."""

import gzip
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

import pipeline

# By now `pipeline` is the release's, but `tests` must be this checkout's.
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))

from tests.release import stores, surface  # noqa: E402
from tests.release.make_store import PARTS, make_store  # noqa: E402
from tests.support.servers import Postgres, postgres_programs  # noqa: E402
from tests.support.sql import is_postgres, sql  # noqa: E402

MANIFESTS = [f"series/volume-{number:02}/manifest.json" for number in (1, 2)]
KEPT = ["book.toml", *MANIFESTS, *PARTS, *stores.OUTPUTS.values()]


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as name, chdir(name):
        yield Path.cwd()


def pin_store(release, new_database):
    """Makes and packs a store, and returns what the release says of copies of it."""
    with scratch() as folder:
        jobs = make_store(db := new_database())
        expected = {"jobs": jobs, "contents": stores.contents(db), "resumed": {}}
        stores.rewrite_jobs(db, stores.stand_ins(folder))
        pack(release, db)
    for action in stores.PAUSED:
        with scratch() as folder:
            stores.unpack(release, db := new_database(), folder)
            expected["resumed"][action] = stores.resume(db, folder, action, jobs[action])
    with scratch() as folder:
        stores.unpack(release, db := new_database(), folder)
        expected["desk"] = stores.open_desk(db, folder, jobs)
    return expected


def pack(release, db):
    for name in KEPT:
        kept, data = release / "files" / name, neutral(Path(name).read_bytes())
        assert not kept.exists() or kept.read_bytes() == data, f"{name} depends on the database"
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(data)
    if is_postgres(db):
        options = ["--no-owner", "--no-privileges", "--inserts"]
        dump = subprocess.check_output([postgres_programs() / "pg_dump", *options, db])
        # Comments name the machine's packages, and only psql knows the backslash commands.
        dump = re.sub(rb"(?m)^(--.*|\\.*|SET transaction_timeout.*|)\n", b"", dump)
        (release / "postgres.sql").write_bytes(neutral(dump))
    else:
        sql(db, "VACUUM")  # Free pages still hold what was replaced.
        sql(db, "PRAGMA wal_checkpoint(TRUNCATE)")
        packed = gzip.compress(neutral(Path(db).read_bytes()), mtime=0)
        (release / "sqlite.db.gz").write_bytes(packed)


def neutral(data):
    for trace in (tempfile.gettempdir() + "/", f"{Path.home()}/", f"@{socket.gethostname()}"):
        assert trace.encode() not in data, f"a fixture holds {trace}"
    return data


def as_json(value, indent=""):
    """A record to a line, which keeps the file small and a difference easy to read."""
    inner = indent + " "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {as_json(part, inner)}" for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        lines = [inner + json.dumps(part, separators=(",", ":")) for part in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value)


def main(name):
    if Path(pipeline.__file__).is_relative_to(HERE.parent.parent):
        sys.exit("Run this with the interpreter of a release that is installed elsewhere.")
    for variable in [key for key in os.environ if key.startswith("SUDOKU_PRESS_")]:
        del os.environ[variable]
    release, facts = HERE / name, {}

    release.mkdir()
    for part, look in surface.PARTS.items():
        with scratch():
            facts[part] = sorted(set(look()))
    server = Postgres()
    try:
        expected = {
            "sqlite": pin_store(release, lambda: str(Path("store.db").absolute())),
            "postgres": pin_store(release, server.new_database),
        }
    finally:
        server.stop()
    for file, value in (("surface.json", facts), ("expected.json", expected)):
        (release / file).write_bytes(neutral(f"{as_json(value)}\n".encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
