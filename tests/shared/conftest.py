"""These tests run the steps of workers on this process's threads, which starts much sooner."""

import logging
from io import BytesIO

import pytest

from pipeline import Press
from pipeline.jobs.backend import Backend
from pipeline.jobs.producer import Producer
from pipeline.press.files import Request
from pipeline.press.service import Service
from pipeline.press.starting import start_answering
from pipeline.storage import open_storage


class Threads(Service):
    def answer_on_storage(self, action, inputs, out, form=None):
        request = Request.of(action, inputs, out, form, None)
        job = start_answering(self._backend, request, detach=False)
        return Producer(self._backend, job, output=request.stream).run()


@pytest.fixture
def press(monkeypatch):
    """Call it once the shared storage is named in the environment."""
    monkeypatch.setattr(Backend, "storage", lambda b: open_storage(b.shared) if b.shared else None)
    opened = []

    def open_press(threads=2):
        opened.append(Threads("test.db", threads=threads))
        return opened[-1]

    yield open_press
    for each in opened:
        each.close()


@pytest.fixture
def said(caplog):
    """Gives what has been logged since it was last called."""

    def take():
        messages = [r.getMessage() for r in caplog.records if r.levelno == logging.WARNING]
        caplog.clear()
        return messages

    return take


@pytest.fixture
def locally(said):
    """Gives the output, the messages and the outcomes of a run on this machine alone."""

    def run(action, inputs, form=None):
        with Press("local.db", shared="") as press:
            audit = getattr(press, f"{action}_files")(inputs, out=(out := BytesIO()), format=form)
        return out.getvalue(), said(), audit.outcomes

    return run
