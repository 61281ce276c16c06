from contextlib import closing

import pytest

from pipeline import Press
from pipeline.model.rows import as_row
from pipeline.store import Store


@pytest.fixture
def made(tmp_path):
    with Press(str(tmp_path / "source.db")) as press:
        press.generate({"easy": 6}, seed=1)
        return list(press.query())


def test_a_batch_with_some_stored_puzzles_stores_the_rest_and_keeps_its_transaction(db, made):
    rows, ids = list(map(as_row, made)), [puzzle.id for puzzle in made]
    columns = {"action": "generate", "settings": {}, "on_workers": False, "engine_version": 1}
    with closing(Store.open(db, create=True)) as store, store.jobs.adding(**columns) as job:
        assert job.add_puzzles(rows[2:4]) == set(ids[2:4])
        assert job.add_puzzles(rows) == {*ids[:2], *ids[4:]}
        assert job.add_puzzles(rows) == set()
    with Press(db) as press:
        assert list(press.query()) == made
        assert sum(stock.total for stock in press.stats()) == len(made)
