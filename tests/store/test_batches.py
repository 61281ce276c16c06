from contextlib import closing

import pytest

from pipeline.store import batches, jobs
from pipeline.store.batches import Message
from pipeline.store.schema import open_database

MESSAGE = Message("check", 1, 0)


@pytest.fixture
def connection(db):
    with closing(open_database(db, create=True)) as database, database.write() as connection:
        jobs.create(connection, "generate", {}, total=1, on_workers=True, engine_version=1)
        batches.create(connection, MESSAGE, {})
        yield connection


def test_a_message_delivered_twice_is_claimed_once(connection):
    assert batches.release(connection, 1) == [MESSAGE]
    assert batches.claim(connection, MESSAGE, 1)
    assert batches.claim(connection, MESSAGE, 1) is None
    assert batches.release(connection, 1) == []


def test_a_lapsed_lease_goes_to_another_and_shuts_out_the_first(connection, monkeypatch):
    monkeypatch.setattr(batches, "LEASE_SECONDS", -1)
    batches.release(connection, 1)
    frozen = batches.claim(connection, MESSAGE, 1)
    assert batches.release(connection, 1) == [MESSAGE]
    successor = batches.claim(connection, MESSAGE, 1)
    assert not batches.renew(connection, frozen)
    assert batches.renew(connection, successor)


def test_a_batch_that_keeps_killing_its_worker_is_set_aside(connection, monkeypatch):
    monkeypatch.setattr(batches, "LEASE_SECONDS", -1)
    for _ in range(batches.MOST_ATTEMPTS):
        assert batches.release(connection, 1) == [MESSAGE]
        batches.claim(connection, MESSAGE, 1)
    assert batches.release(connection, 1) == []
    assert batches.count_by_state(connection, 1) == {"failed": 1}


def test_another_engine_version_claims_nothing(connection):
    batches.release(connection, 1)
    assert batches.claim(connection, MESSAGE, 2) is None
