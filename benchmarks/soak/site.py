"""The servers, workers and disks that a soak breaks."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

import psycopg

from benchmarks.timing import PROGRAM
from pipeline import Press
from pipeline.jobs.retry import with_retries
from pipeline.store import Store
from tests.support.proxies import PgBouncer, Proxy
from tests.support.servers import S3, Postgres, Redis, Worker, wait_for
from tests.support.sql import sql


class Route(NamedTuple):
    database: str
    on_workers: bool = False
    storage: str | None = None

    def __str__(self) -> str:
        where = "workers" if self.on_workers else "threads"
        return ", ".join(filter(None, [self.database, where, self.storage]))


ROUTES = [
    Route("sqlite"),
    Route("postgres"),
    Route("postgres", True),
    Route("pgbouncer", True),
    Route("postgres", True, "folder"),
    Route("pgbouncer", True, "folder"),
    Route("postgres", True, "s3"),
]


class Disk:
    """A file system in memory that can be made full, or a plain folder if none can be mounted."""

    def __init__(self, stack: ExitStack, path: Path) -> None:
        path.mkdir()
        self.path = path
        self.can_fill = self._mount("size=2g", "-t", "tmpfs", "tmpfs")
        if self.can_fill:
            stack.callback(lambda: subprocess.run(["umount", "--lazy", path]))

    def fill(self) -> None:
        def shrunk() -> bool:
            return self._mount(f"remount,size={max(4096, shutil.disk_usage(self.path).used)}")

        wait_for(shrunk, "the disk to shrink")

    def make_room(self) -> None:
        self._mount("remount,size=2g")

    def _mount(self, options: str, *source: str) -> bool:
        command = ["mount", "-o", options, *source, str(self.path)]
        return subprocess.run(command, capture_output=True).returncode == 0


class Site:
    """The program reaches each server through a proxy. The soak itself goes straight to them."""

    def __init__(self, stack: ExitStack) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)
        self.files, self.tables = (Disk(stack, self.folder / name) for name in ("files", "tables"))
        self.redis = Redis()
        stack.callback(self.redis.stop)
        self.postgres = Postgres()
        stack.callback(self.postgres.stop)
        self.s3 = S3()
        stack.callback(self.s3.stop)
        pooler = PgBouncer(self.postgres.port)
        stack.callback(pooler.stop)
        ports = {"redis": self.redis.port, "postgres": self.postgres.port, "pgbouncer": pooler.port}
        ports["s3"] = int(self.s3.url.rpartition(":")[2])
        self.proxies = {name: Proxy(port) for name, port in ports.items()}
        self._postgres_url = self._database_on_its_own_disk()
        self.route, self.log = ROUTES[0], self.folder / "workers.log"
        self.workers: list[Worker] = []
        stack.callback(self._stop_workers)
        os.environ.update(self.s3.environment)

    @property
    def db(self) -> str:
        is_sqlite = self.route.database == "sqlite"
        return str(self.files.path / "press.db") if is_sqlite else self._postgres_url

    @property
    def shared(self) -> str:
        roots = {"folder": str(self.files.path / "shared"), "s3": f"s3://{S3.BUCKET}/soak"}
        return roots.get(self.route.storage or "", "")

    @property
    def environment(self) -> dict[str, str]:
        route, db = self.route, self.db
        if proxy := self.proxies.get(route.database):
            db = db.replace(f":{self.postgres.port}/", f":{proxy.port}/")
        return {
            "SUDOKU_PRESS_DB": db,
            "SUDOKU_PRESS_BROKER": self.proxies["redis"].before(self.redis.url) * route.on_workers,
            "SUDOKU_PRESS_SHARED": self.shared,
            "SUDOKU_PRESS_BATCH_BYTES": "150000",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.proxies['s3'].port}",
        }

    def switch_to(self, route: Route) -> None:
        self._stop_workers()
        self.route = route
        self.clear()
        for _ in range(2 * route.on_workers):
            self.start_worker()

    def start_worker(self) -> None:
        """A worker that finds a server down as it starts rightly exits, and is started again."""
        command = [PROGRAM, "worker", "--concurrency=1"]

        def is_heard() -> bool:
            if self.workers[-1].process.poll() == 2:
                self.workers[-1] = Worker(command, self.environment, self.log)
            with closing(Store(self.db)) as store:
                alive = with_retries(store.workers.alive)
            return any(row.name.endswith(f":{self.workers[-1].process.pid}") for row in alive)

        self.workers.append(Worker(command, self.environment, self.log))
        wait_for(is_heard, "a worker")

    def wait_for_pooler(self) -> None:
        """After a failed login, PgBouncer refuses everyone for 15 s."""

        def answers() -> bool:
            with suppress(psycopg.OperationalError):
                return bool(sql(self.environment["SUDOKU_PRESS_DB"], "SELECT 1"))
            return False

        wait_for(answers, "the database")

    def clear(self) -> None:
        """Leaves no puzzles, books or files. Jobs go on being numbered, as late messages expect."""
        for path in self.files.path.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        (self.files.path / "shared").mkdir()
        if self.route.storage == "s3" and (found := self.s3.files.find(self.shared)):
            self.s3.files.rm(found)
        with Press(self.db) as press:
            press.upgrade()
        ledger = "edition_pages", "editions", "entries", "repeats", "publications"
        for table in (*ledger, "puzzles", "pending_entries", "batches", "quotas", "jobs"):
            sql(self.db, f"DELETE FROM {table}")

    def _database_on_its_own_disk(self) -> str:
        server = self.postgres.new_database()
        if os.geteuid() == 0:
            shutil.chown(self.tables.path, "postgres")
        sql(server, f"CREATE TABLESPACE soak LOCATION '{self.tables.path}'")
        sql(server, "CREATE DATABASE soak TABLESPACE soak")
        return f"{server.rpartition('/')[0]}/soak"

    def _stop_workers(self) -> None:
        while self.workers:
            self.workers.pop().stop()
