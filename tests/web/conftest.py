from pathlib import Path

import pytest

from pipeline import Press
from tests.support.desk import RunningDesk
from tests.support.forks import Forked
from tests.support.puzzles import PUZZLE

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="session")
def stocked(tmp_path_factory):
    """A desk that tests only read."""
    folder = tmp_path_factory.mktemp("stocked")
    Path(folder, "in.txt").write_text(PUZZLE)
    with Press(folder / "stock.db", broker="") as press:
        press.generate({"easy": 60, "hard": 30, "diabolical": 2}, seed=1)
        press.generate({"easy": 2}, kind="16x16", seed=1)
        press.generate({"easy": 1}, kind="9x9-x", seed=1)
        press.import_puzzles([folder / "in.txt"], tag=MARKUP, published=MARKUP)
    desk = RunningDesk(folder, "--db=stock.db", "--broker=", launch=Forked)
    yield desk
    desk.stop()


@pytest.fixture
def start_desk(tmp_path):
    started = []

    def start(*options):
        started.append(RunningDesk(tmp_path, *options, launch=Forked))
        return started[-1]

    yield start
    for desk in started:
        desk.stop()
