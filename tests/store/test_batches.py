from contextlib import closing

import pytest

from pipeline.store import Store, batches
from pipeline.store.batches import Message

MESSAGE = Message("check", 1, 0)


@pytest.fixture
def jobs(db):
    columns = {"action": "generate", "settings": {}, "on_workers": True, "engine_version": 1}
    with closing(Store.open(db, create=True)) as store:
        with store.jobs.adding(**columns) as job:
            job.batches.create(MESSAGE.number, MESSAGE.stage, {})
        yield store.jobs


def lease_due(jobs):
    with jobs.changing(1) as job:
        return job.batches.lease_due([MESSAGE.stage])


def test_a_message_delivered_twice_is_claimed_once(jobs):
    assert lease_due(jobs) == [MESSAGE]
    assert jobs.claim(MESSAGE, 1)
    assert jobs.claim(MESSAGE, 1) is None
    assert lease_due(jobs) == []


def test_a_lapsed_lease_goes_to_another_and_shuts_out_the_first(jobs, monkeypatch):
    monkeypatch.setattr(batches, "LEASE_SECONDS", -1)
    lease_due(jobs)
    frozen = jobs.claim(MESSAGE, 1)
    assert lease_due(jobs) == [MESSAGE]
    successor = jobs.claim(MESSAGE, 1)
    assert not jobs.renew(frozen)
    assert jobs.renew(successor)


def test_a_batch_that_keeps_killing_its_worker_is_set_aside(jobs, monkeypatch):
    monkeypatch.setattr(batches, "LEASE_SECONDS", -1)
    for _ in range(batches.MOST_ATTEMPTS):
        assert lease_due(jobs) == [MESSAGE]
        jobs.claim(MESSAGE, 1)
    assert lease_due(jobs) == []
    assert jobs.status(1).failures == [
        "batch 0 was set aside at check: its worker died or froze each time"
    ]


def test_another_engine_version_claims_nothing(jobs):
    lease_due(jobs)
    assert jobs.claim(MESSAGE, 2) is None
