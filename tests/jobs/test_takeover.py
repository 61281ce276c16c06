"""A job is resumed while its first producer is still alive, and no byte is lost or doubled."""

import io
from contextlib import nullcontext
from pathlib import Path

import pytest

from pipeline import FileError, JobStopped, Press
from pipeline.formats import resumable
from pipeline.formats.delivery import Delivery
from pipeline.jobs import lifecycle
from pipeline.jobs.backend import Backend
from pipeline.jobs.producer import Producer
from pipeline.press.files import Request
from pipeline.press.starting import start_answering
from pipeline.storage import open_storage
from tests.support.puzzles import dug


@pytest.fixture(params=["plain", "shared"])
def press(request, monkeypatch):
    monkeypatch.setattr("pipeline.jobs.actions.import_.RATE_BATCH", 25)
    monkeypatch.setattr("pipeline.jobs.actions.answer.RATE_BATCH", 25)
    if request.param == "shared":
        request.getfixturevalue("folder")
        monkeypatch.setattr(Backend, "storage", lambda b: b.shared and open_storage(b.shared))
    Path("in.txt").write_text("\n".join(dug(150)))
    with Press("test.db", threads=1) as opened:
        yield opened


def start(press, route):
    """Gives the first producer, and the file that it writes."""
    if route == "report":
        return lambda: press.import_puzzles(["in.txt"], report="out.csv"), "out.csv"
    name = "out.parquet" if "parquet" in route else "out.csv"

    def run():
        with Path(name).open("ab") if "stream" in route else nullcontext(name) as out:
            request = Request.of("rate", "in.txt", out, name[4:], None)
            job = start_answering(press._backend, request, detach=False)
            Producer(press._backend, job, output=request.stream).run()

    return run, name


def quiet(route):
    with Press("quiet.db", shared="") as press:
        if route == "report":
            press.import_puzzles(["in.txt"], report="quiet.csv")
        else:
            press.rate_files("in.txt", out="quiet.parquet" if "parquet" in route else "quiet.csv")
    return next(path for path in Path().glob("quiet.*") if path.suffix != ".db").read_bytes()


def at_call(monkeypatch, owner, name, number, interruption):
    honest, calls = getattr(owner, name), []

    def counted(*arguments, **options):
        calls.append(1)
        if len(calls) == number:
            interruption()
        return honest(*arguments, **options)

    monkeypatch.setattr(owner, name, counted)


def resume(name, route):
    with (
        Press("test.db", threads=1) as other,
        Path(name).open("ab") if "stream" in route else nullcontext() as output,
    ):
        assert other.resume(1, output=output).state == "done"


@pytest.mark.parametrize("route", ["stream", "file", "report"])
@pytest.mark.parametrize(
    "moment", [(Delivery, "_write"), (resumable, "_locked")], ids=["checked", "about to lock"]
)
def test_a_producer_that_wakes_late_writes_nothing(press, route, moment, monkeypatch):
    expected, (first, name) = quiet(route), start(press, route)
    at_call(monkeypatch, *moment, 4, lambda: resume(name, route))
    with pytest.raises(JobStopped, match="another producer"):
        first()
    assert Path(name).read_bytes() == expected
    assert press.job(1).state == "done"
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("route", ["stream", "file", "report"])
def test_a_last_write_of_the_old_producer_is_not_written_again(press, route, monkeypatch):
    expected, (first, name) = quiet(route), start(press, route)
    at_call(monkeypatch, resumable, "_locked", 4, lambda: lifecycle.resume(press._backend, 1))
    with pytest.raises(JobStopped):
        first()
    resume(name, route)
    assert Path(name).read_bytes() == expected


def test_parquet_that_was_cut_off_in_a_stream_is_finished(press, monkeypatch):
    def cut_off():
        with Path("out.parquet").open("r+b") as file:
            file.truncate(1000)
        raise KeyboardInterrupt

    first, name = start(press, "parquet stream")
    honest = Delivery.finish
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Delivery, "finish", lambda delivery: honest(delivery) or cut_off())
        first()
    resume(name, "stream")
    again = io.BytesIO()
    Press(shared="").rate_files(name, out=again, format="csv")
    assert again.getvalue() == quiet("file")


def test_parquet_goes_after_whatever_the_stream_held_before(press):
    first, name = start(press, "parquet stream")
    first()
    alone = Path(name).read_bytes()
    first()
    assert Path(name).read_bytes() == alone * 2


def test_an_old_producer_does_not_pause_the_job_of_a_new_one(press, monkeypatch):
    def interrupt():
        lifecycle.resume(press._backend, 1)
        raise KeyboardInterrupt

    at_call(monkeypatch, Delivery, "_write", 3, interrupt)
    with pytest.raises(KeyboardInterrupt):
        start(press, "stream")[0]()
    assert press.job(1).state == "running"


class Reluctant(io.RawIOBase):
    """An unbuffered stream that takes a few bytes at a time, until it is full."""

    def __init__(self, room):
        self.taken, self.room = bytearray(), room

    def writable(self):
        return True

    def write(self, data):
        if len(self.taken) >= self.room:
            raise OSError(28, "No space left on device")
        self.taken += (some := data[:100])
        return len(some)


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_short_write_is_finished_or_raised(form):
    Path("in.txt").write_text("\n".join(dug(20)))
    Press().solve_files("in.txt", out=(whole := io.BytesIO()), format=form)
    Press().solve_files("in.txt", out=(stream := Reluctant(10**6)), format=form)
    assert stream.taken == whole.getvalue()
    with pytest.raises(FileError, match="No space"):
        Press().solve_files("in.txt", out=Reluctant(1000), format=form)
