"""Has a release make a small store, with a job of every sort left unfinished.

Nothing here races. A job is held where it is wanted by a queue that no worker listens on, by a
lost message or by a named pipe, and only then is it interrupted.
"""

import json
import logging
import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pipeline import Filter, Press
from tests.release.stores import OUTPUTS
from tests.support.desk import RunningDesk
from tests.support.gates import piped
from tests.support.servers import PROGRAM, Redis, Worker, wait_for
from tests.support.sql import sql

KINDS = ["4x4", "6x6", "9x9-x", "12x12", "16x16"]
LEVELS = ["beginner", "easy", "medium", "hard", "expert", "diabolical"]
PARTS = [f"part{number}.txt" for number in range(1, 8)]  # Each file is a batch.

SPEC = """\
title = "Pinned Séries"
author = "A. Setter"
volumes = 2
seed = 11
hints = true
printer = "home"
trim = "a5"

[[sections]]
level = "easy"
count = 3

[[sections]]
level = "hard"
count = 2

[[sections]]
kind = "6x6"
level = "easy"
count = 1
"""


def make_store(db):
    """Works in the current folder. Returns the ids of the jobs of note, by name."""
    write_inputs()
    with Press(db, broker="", threads=1) as press, ExitStack() as stack:
        broker = Redis()
        stack.callback(broker.stop)
        fill(press)
        scene = Scene(press, db, broker)
        jobs = {"generate": scene.paused_order(), "cancelled": scene.cancelled_order()}
        jobs["import"] = scene.paused_import()
        jobs["solve"] = scene.paused_answers("solve")
        jobs["rate"] = scene.paused_answers("rate", "--format=csv")
        jobs["rerate"] = scene.paused_rerate()
        jobs |= scene.desk_jobs()
    return jobs


def write_inputs():
    with Press("outside.db", broker="") as outside:
        outside.generate({"easy": 10, "hard": 10}, seed=100)
        lines = [puzzle.puzzle + "\n" for puzzle in outside.query()]
    Path("archive.txt").write_text("".join([*lines[:4], lines[0], "." * 81 + "\n"]))
    Path("catalogue.txt").write_text("".join(lines[4:6]))
    parts = [lines[start : start + 2] for start in range(6, 20, 2)]
    parts[1].append("not a puzzle\n")
    parts[2].append(lines[1])
    parts[6].append(lines[8])
    for name, part in zip(PARTS, parts, strict=True):
        Path(name).write_text("".join(part))
    Path("book.toml").write_text(SPEC)


def fill(press):
    """Does the work that is finished: the stock, the imports and the ledger."""
    press.generate(dict.fromkeys([*LEVELS, "extreme"], 2), seed=1)
    for kind in KINDS:
        press.generate({"beginner" if kind == "4x4" else "easy": 2}, kind=kind, seed=2)
    press.import_puzzles(["archive.txt"], tag="archive")
    press.import_puzzles(["catalogue.txt"], published="Back Catalogue")
    press.book("book.toml", out="series")
    press.publish("Pinned Séries")
    press.book(out="draft", title="Draft", seed=3, sections=[{"level": "medium", "count": 2}])
    press.export("issue.txt", Filter(level="expert"), limit=2, publish="Daily Post")


class Scene:
    def __init__(self, press, db, broker):
        self.press, self.db, self.broker = press, db, broker
        self.environment = {
            "SUDOKU_PRESS_DB": db,
            "SUDOKU_PRESS_BROKER": broker.url,
            "SUDOKU_PRESS_LEASE": "3600",  # A lost message stays lost.
        }

    def paused_order(self):
        """Some of its batches are stored, and one waits at each stage."""
        levels = [f"--level={level}:2" for level in LEVELS]
        # A narrowed order has a batch for each puzzle.
        with self.interrupted("generate", *levels, "--clues=17-60", "--seed=4") as job:
            self.work("generate,check")
            self.work("rate")
            self.broker.client.lpop("generate")
            self.work("generate")
            self.broker.client.lpop("check")
            self.work("check")
        assert {stage for stage, _ in self.batches(job)} == {"generate", "check", "rate"}
        return self.half_done(job, "paused")

    def cancelled_order(self):
        with Press(self.db, broker=self.broker.url) as press:
            job = press.generate({"easy": 8}, clues="17-60", seed=5, detach=True).id
        self.work("generate,check")
        self.work("rate")
        self.press.cancel(job)
        return self.half_done(job, "cancelled")

    def paused_import(self):
        """Its second batch is stored but not reported, and the next three are only answered."""
        job = self.next_job()

        def interrupt(record):
            # A bad record is logged after its batch is stored and before the report is written.
            if record.getMessage().startswith(PARTS[1]):
                wait_for(lambda: self.answered(job) == 4, "the answers")
                signal.raise_signal(signal.SIGINT)

        listener = logging.Handler()
        listener.emit = interrupt
        logging.getLogger("pipeline").addHandler(listener)
        options = {"tag": "late", "published": "Late Catalogue", "report": OUTPUTS["import"]}
        with (
            self.worker(),
            Press(self.db, broker=self.broker.url) as press,
            suppress(KeyboardInterrupt),
        ):
            press.import_puzzles(PARTS, **options)
        logging.getLogger("pipeline").removeHandler(listener)
        assert self.press.count(Filter(job=job)) > self.press.job(job).outcomes["new"]
        return self.half_done(job, "paused")

    def paused_answers(self, action, *options):
        """Two batches are printed, two are answered, and one has not been worked on."""
        with (
            piped(PARTS[4]) as fifth,
            piped(PARTS[5]),
            self.worker() as worker,
            Path(OUTPUTS[action]).open("ab") as output,
            self.interrupted(action, *PARTS, *options, stdout=output) as job,
        ):
            wait_for(lambda: self.press.job(job).done == 2 and self.answered(job) == 3, "answers")
            worker.signal_all(signal.SIGSTOP)
            Path(PARTS[4]).write_text(fifth)
            wait_for(lambda: self.press.job(job).done == 5, "the second batch")
        assert [state for _, state in self.batches(job)] == ["answered", "answered", "ready"]
        return self.half_done(job, "paused")

    def paused_rerate(self):
        """There has been no older rater, so some rows are made to look like the work of one."""
        older = "rater_version = 0, minutes = minutes + 1"
        sql(self.db, f"UPDATE puzzles SET {older} WHERE level = 'diabolical' OR tag = 'archive'")
        with self.interrupted("rate", "--stored") as job:
            pass
        assert self.press.job(job).state == "paused"
        return job

    def desk_jobs(self):
        """Books that are finished, refused and paused, and two jobs left by a killed desk."""
        desk = RunningDesk(
            Path.cwd(), "--db", self.db, "--broker", self.broker.url, "--books=shelf", "--threads=1"
        )

        def book(title, kind, level, **keys):
            sections = [{"kind": kind, "level": level, "count": 2}]
            return desk.post("books", title=title, seed=6, sections=sections, **keys)["id"]

        try:
            jobs = {"finished book": book("Finished", "9x9", "extreme")}
            assert desk.ended(jobs["finished book"])["state"] == "done"
            jobs["refused book"] = book("Finished", "9x9", "easy")
            assert desk.ended(jobs["refused book"])["errors"]

            # The build waits for stock until a worker starts, and then at the second manifest.
            job = jobs["book"] = book("Paused", "9x9-x", "easy", volumes=2)
            ((settings,),) = sql(
                self.db, "SELECT CAST(settings AS text) FROM jobs WHERE id = ?", job
            )
            second = Path(json.loads(settings)["out"], "volume-02")
            second.mkdir(parents=True)
            os.mkfifo(second / "manifest.json")
            with self.worker():
                wait_for(lambda: self.press.job(job).done, "the first volume")
            desk.post(f"jobs/{job}/pause")
            self.half_done(job, "paused")

            jobs["abandoned order"] = desk.post("orders", levels={"medium": 2}, seed=7)["id"]
            job = jobs["abandoned book"] = book("Abandoned", "6x6", "beginner")
            wait_for(lambda: self.batches(job + 1), "the book's own order")
            wait_for(lambda: self.press.job(job).seconds, "the book to note its order")
        finally:
            desk.stop(signal.SIGKILL)
        return jobs

    @contextmanager
    def interrupted(self, *arguments, stdout=None):
        """Runs a command, gives its job's id once it has a batch, and then presses Ctrl-C."""
        job, environment = self.next_job(), os.environ | self.environment
        with subprocess.Popen([PROGRAM, *arguments], env=environment, stdout=stdout) as process:
            try:
                wait_for(lambda: self.batches(job), "the first batch")
                yield job
            finally:
                process.send_signal(signal.SIGINT)
        assert process.returncode == 130

    @contextmanager
    def worker(self, queues="generate,check,rate,solve"):
        command = [PROGRAM, "worker", "--concurrency=1", f"--queues={queues}"]
        worker = Worker(command, self.environment, Path("worker.log").absolute())
        try:
            wait_for(lambda: sql(self.db, "SELECT 1 FROM workers"), "a heartbeat")
            yield worker
        finally:
            worker.stop()
            sql(self.db, "DELETE FROM workers")  # Its name holds this machine's.

    def work(self, queues):
        """Lets a worker take the latest job as far as it can on some of the queues."""
        job, looks = self.next_job() - 1, []

        def is_still():
            waiting = any(map(self.broker.client.llen, queues.split(",")))
            looks.append(not waiting and {state for _, state in self.batches(job)} == {"queued"})
            return looks[-20:] == [True] * 20

        with self.worker(queues):
            wait_for(is_still, f"the worker to finish with {queues}")

    def next_job(self):
        return self.press.jobs(limit=1)[0].id + 1

    def batches(self, job):
        query = "SELECT stage, state FROM batches WHERE job_id = ? ORDER BY number"
        return sql(self.db, query, job)

    def answered(self, job):
        return [state for _, state in self.batches(job)].count("answered")

    def half_done(self, job, state):
        found = self.press.job(job)
        assert found.state == state and 0 < found.done != found.total, found
        self.broker.client.flushall()
        return job
