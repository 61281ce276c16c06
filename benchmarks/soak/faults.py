"""The faults. Each returns once what it broke is back."""

import os
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from benchmarks.soak.site import Disk
from benchmarks.soak.trial import Trial
from benchmarks.soak.work import TITLE, VOLUMES
from pipeline import Filter, Press, PressError
from pipeline.jobs.broker import make_app, publish
from pipeline.store.batches import LEASE_SECONDS, Message
from tests.support.servers import children_of, free_port
from tests.support.sql import sql

Strike = Callable[[Trial, Random], None]


class Fault(NamedTuple):
    name: str
    applies: Callable[[Trial], object]
    weight: int
    strike: Strike


FAULTS: list[Fault] = []


def fault(applies: Callable[[Trial], object], weight: int = 1) -> Callable[[Strike], None]:
    """A fault that can seldom strike has more weight, so that all come up about as often."""
    return lambda strike: FAULTS.append(Fault(strike.__name__, applies, weight, strike))


def always(trial: Trial) -> bool:
    return True


def has_job(trial: Trial) -> bool:
    return trial.job is not None


def on_workers(trial: Trial) -> bool:
    return trial.site.route.on_workers


def on_postgres(trial: Trial) -> bool:
    return trial.site.route.database != "sqlite" and trial.work.is_job(trial.site.route)


def is_reserved(trial: Trial) -> bool:
    """If some volumes were released sooner, the later ones would rightly take their puzzles."""
    query = "SELECT 1 FROM publications"
    return trial.work.action == "book" and len(sql(trial.site.db, query)) >= VOLUMES


# The producer.


@fault(always, 2)
def kill_producer(trial: Trial, random: Random) -> None:
    _end_producer(trial, signal.SIGKILL)


@fault(always)
def terminate_producer(trial: Trial, random: Random) -> None:
    _end_producer(trial, signal.SIGTERM)


@fault(has_job, 3)
def resume_at_once(trial: Trial, random: Random) -> None:
    trial.excuse()
    trial.go_on()
    time.sleep(1)


@fault(has_job, 2)
def freeze_producer_and_resume(trial: Trial, random: Random) -> None:
    trial.excuse()
    (frozen := trial.producer.process).send_signal(signal.SIGSTOP)
    trial.go_on()
    time.sleep(random.uniform(1, 4))
    frozen.send_signal(signal.SIGCONT)


@fault(has_job)
def pause(trial: Trial, random: Random) -> None:
    _stop_job(trial, Press.pause)


@fault(has_job)
def cancel(trial: Trial, random: Random) -> None:
    _stop_job(trial, Press.cancel)


@fault(lambda trial: children_of(trial.producer.process.pid), 3)
def kill_typesetter(trial: Trial, random: Random) -> None:
    trial.excuse()
    with suppress(IndexError, ProcessLookupError):
        os.kill(random.choice(children_of(trial.producer.process.pid)), signal.SIGKILL)


# The workers.


@fault(on_workers)
def kill_child(trial: Trial, random: Random) -> None:
    with suppress(ProcessLookupError):
        for child in random.choice(trial.site.workers).children():
            os.kill(child, signal.SIGKILL)


@fault(on_workers)
def kill_worker(trial: Trial, random: Random) -> None:
    trial.site.workers.pop(random.randrange(2)).stop()
    trial.site.start_worker()


@fault(on_workers)
def freeze_worker(trial: Trial, random: Random) -> None:
    (worker := random.choice(trial.site.workers)).signal_all(signal.SIGSTOP)
    time.sleep(LEASE_SECONDS + 3)
    worker.signal_all(signal.SIGCONT)


@fault(on_workers)
def repeat_messages(trial: Trial, random: Random) -> None:
    rows = sql(trial.site.db, "SELECT stage, job_id, number FROM batches")
    with make_app(trial.site.redis.url) as app:
        publish(app, [Message(*row) for row in rows] * 2)


# The servers.


@fault(on_workers)
def kill_redis(trial: Trial, random: Random) -> None:
    trial.excuse_if_starting()
    trial.site.redis.stop()
    time.sleep(random.uniform(0, 4))
    trial.site.redis.start()


@fault(on_workers)
def flush_redis(trial: Trial, random: Random) -> None:
    trial.site.redis.client.flushall()


@fault(on_workers)
def freeze_redis(trial: Trial, random: Random) -> None:
    trial.excuse_if_starting()
    trial.site.redis.process.send_signal(signal.SIGSTOP)
    time.sleep(random.uniform(1, 8))
    trial.site.redis.process.send_signal(signal.SIGCONT)


@fault(on_workers)
def fail_redis_over(trial: Trial, random: Random) -> None:
    trial.excuse_if_starting()
    trial.site.redis.client.replicaof("127.0.0.1", free_port())
    time.sleep(random.uniform(0, 4))
    trial.site.redis.client.replicaof("NO", "ONE")


@fault(on_workers)
def silence_redis(trial: Trial, random: Random) -> None:
    _silence(trial, "redis")


@fault(on_postgres)
def silence_postgres(trial: Trial, random: Random) -> None:
    _silence(trial, trial.site.route.database)


@fault(lambda trial: trial.site.route.storage == "s3", 3)
def silence_s3(trial: Trial, random: Random) -> None:
    _silence(trial, "s3")


@fault(on_postgres)
def crash_postgres(trial: Trial, random: Random) -> None:
    trial.excuse_if_starting()
    trial.site.postgres.crash()
    time.sleep(random.uniform(0, 3))
    trial.site.postgres.start(sync=False)
    trial.site.wait_for_pooler()


# The disks.


@fault(lambda trial: trial.site.files.can_fill, 2)
def fill_disk(trial: Trial, random: Random) -> None:
    _fill(trial, trial.site.files, random)


@fault(lambda trial: on_postgres(trial) and trial.site.tables.can_fill)
def fill_postgres_disk(trial: Trial, random: Random) -> None:
    _fill(trial, trial.site.tables, random)


# The ledger.


@fault(is_reserved, 6)
def release(trial: Trial, random: Random) -> None:
    trial.excuse()
    volume = random.choice([None, random.randint(1, VOLUMES)])
    with Press(trial.site.db) as press, suppress(PressError):
        press.release(TITLE, volume=volume)
    if _see_build_out(trial):
        trial.start_afresh()


@fault(is_reserved, 6)
def replace(trial: Trial, random: Random) -> None:
    trial.excuse()
    rival = str(trial.here / "rival")
    with Press(trial.site.db, broker="", shared="") as press:
        with suppress(PressError):  # The first build may take the title back.
            press.book(out=rival, title=TITLE, replace=True, sections=[_RIVALS_SECTION])
        was_over = _see_build_out(trial, rival)
        if press.count(Filter(book=TITLE, level="expert")):
            press.release(TITLE)
    shutil.rmtree(rival)
    if was_over:
        trial.start_afresh()


_RIVALS_SECTION = {"level": "expert", "count": 1}


def _see_build_out(trial: Trial, *other_folders: str) -> bool:
    """Tells whether the build was already over, so that its files are the user's concern."""
    was_over = len(trial.manifests()) == VOLUMES
    for command in trial.commands:
        command.process.wait(120)
    if was_over and not trial.is_unfinished:
        return True
    if "released or replaced" not in trial.producer.log.read_text() and trial.is_unfinished:
        trial.go_on()  # A build that an earlier fault stopped learns of this when it is resumed.
        trial.excuse()
        trial.producer.process.wait(300)
    trial.require_all_printed_are_held(*other_folders)
    return False


def _end_producer(trial: Trial, number: int) -> None:
    trial.excuse()
    trial.producer.process.send_signal(number)
    trial.producer.process.wait(60)


def _stop_job(trial: Trial, stop: Callable[[Press, int], object]) -> None:
    trial.excuse()
    with Press(trial.site.db) as press:
        stop(press, (trial.job or (0, ""))[0])


def _silence(trial: Trial, server: str) -> None:
    trial.excuse_if_starting()
    trial.site.proxies[server].go_silent()
    time.sleep(1)  # Whatever was already on its way is no sign of recovery.


def _fill(trial: Trial, disk: Disk, random: Random) -> None:
    trial.excuse()
    disk.fill()
    time.sleep(random.uniform(0.2, 2))
    disk.make_room()
