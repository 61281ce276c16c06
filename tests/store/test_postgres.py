"""Only a passing fault of PostgreSQL is waited out, and no fault is waited out in silence."""

import time
from contextlib import closing

import pytest

from pipeline import Press, PressError
from pipeline.errors import Outage
from pipeline.store import Store
from pipeline.store import postgres as connecting
from tests.support.proxies import Proxy
from tests.support.puzzles import PUZZLE, dug
from tests.support.sql import sql


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def proxy(postgres, monkeypatch):
    monkeypatch.setattr(connecting, "QUIET_SECONDS", 0.3)
    started = Proxy(postgres.port)
    yield started
    started.stop()


@pytest.fixture(params=["direct", "pooled"])
def route(request, url):
    """The database's URL, on its own and through PgBouncer."""
    return url if request.param == "direct" else request.getfixturevalue("pgbouncer").before(url)


def refuse_inserts(url, state):
    body = f"BEGIN RAISE 'no room' USING ERRCODE = '{state}'; END"
    sql(url, f"CREATE FUNCTION no() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$")
    sql(url, "CREATE TRIGGER no BEFORE INSERT ON puzzles EXECUTE FUNCTION no()")


def test_a_tag_that_no_index_can_hold_is_refused(url):
    with Press(url) as press, pytest.raises(PressError, match="tag, a title or a file's name"):
        press.import_puzzles([PUZZLE], tag="".join(dug(300)))


@pytest.mark.parametrize("state", ["53100", "53200", "57014", "58030", "25006"])
def test_a_lasting_error_fails_the_job_with_its_cause(url, state):
    with Press(url) as press:
        press.upgrade()
        refuse_inserts(url, state)
        job = press.generate({"easy": 3})
        assert (job.state, "no room" in job.errors[0]) == ("failed", True)
        with pytest.raises(PressError, match="no room"):
            press.import_puzzles([PUZZLE])
        sql(url, "DROP TRIGGER no ON puzzles")
        assert [press.resume(n).state for n in (1, 2)] == ["done", "done"]
        assert press.count() == 4


@pytest.mark.parametrize(
    ("statement", "passes"),
    [
        ("SET statement_timeout = 10; SELECT pg_sleep(5)", False),
        ("SELECT pg_terminate_backend(pg_backend_pid())", True),
        ("DO $$ BEGIN RAISE deadlock_detected; END $$", True),
    ],
)
def test_errors_are_told_apart(url, statement, passes):
    with (
        closing(Store(url)) as store,
        pytest.raises(PressError) as caught,
        store.database.write() as connection,
    ):
        connection.exec_driver_sql(statement)
    assert isinstance(caught.value, Outage) == passes


def test_a_database_that_is_gone_is_not_waited_for(url):
    with pytest.raises(PressError, match="does not exist") as caught:
        Press(f"{url}_gone").stats()
    assert not isinstance(caught.value, Outage)


def test_a_silent_connection_is_given_up_and_a_slow_statement_is_not(route, proxy):
    proxy.target = int(route.rpartition(":")[2].partition("/")[0])
    with closing(Store.open(proxy.before(route), create=True)) as store:
        with store.database.read() as connection:
            assert connection.exec_driver_sql("SELECT 1 FROM pg_sleep(1.2)").scalar() == 1
        proxy.go_silent()
        with pytest.raises(Outage, match="gone silent"):
            store.stock.by_level()
        assert store.stock.by_level()
        with pytest.raises(Outage, match="gone silent"), store.database.write() as connection:
            connection.exec_driver_sql("SELECT 1")
            proxy.go_silent()


def test_a_frozen_transaction_loses_its_locks_and_a_slow_reader_keeps_its_rows(route, monkeypatch):
    with Press(route) as press:
        press.generate({"easy": 30})
    monkeypatch.setattr(connecting, "IDLE_TRANSACTION_SECONDS", 0.3)
    with Press(route) as press, closing(Store(route)) as store:
        readers = [press.query(limit=20), press.query(sample=20), press.query()]
        with pytest.raises(Outage), store.catalogue.changing():
            assert all(map(next, readers))
            time.sleep(0.6)
        assert [len(list(rest)) for rest in readers] == [19, 19, 29]


def test_a_pooler_keeps_none_of_our_settings(url, pgbouncer):
    with Press(pgbouncer.before(url)) as press:
        press.generate({"easy": 3})
    assert sql(pgbouncer.before(url), "SHOW idle_in_transaction_session_timeout") == [("0",)]


def test_the_urls_own_options_win(url):
    options = "options=-c%20idle_in_transaction_session_timeout%3D77s"
    with closing(Store(f"{url}?{options}")) as store, store.database.read() as connection:
        shown = connection.exec_driver_sql("SHOW idle_in_transaction_session_timeout").scalar()
    assert shown == "77s"


def test_a_sql_ascii_database_holds_any_text(url):
    name = url.rpartition("/")[2]
    sql(url, f"CREATE DATABASE {name}_ascii ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0")
    with Press(f"{url}_ascii") as press:
        press.import_puzzles([PUZZLE], tag="数独", published="Été")
        press.book(out="book", title="Süß", sections=[{"level": "easy", "count": 1}])
        assert (press.find(PUZZLE).tag, press.find(PUZZLE).book) == ("数独", "Été")


def test_the_counts_of_the_stock_do_not_grow(url):
    with Press(url) as press:
        for _ in range(2):
            press.generate({"easy": 1100, "medium": 3})
        press.import_puzzles([PUZZLE])
        assert sum(row.total for row in press.stats()) == press.count() == 2207
    assert sql(url, "SELECT count(*) FROM stock_changes") == [(2,)]
