"""A folder and a bucket behave alike."""

import pytest

from pipeline import Outage, PressError
from pipeline.errors import StorageOutage
from pipeline.storage import open_storage
from tests.support.proxies import Proxy


@pytest.mark.parametrize("size", [10, 33 << 20], ids=["small", "uploaded in parts"])
def test_a_file_appears_whole_or_not_at_all(shared, size):
    storage = open_storage(shared.root)
    storage.write("a/file", b"old")
    with pytest.raises(ZeroDivisionError), storage.writing("a/file") as file:
        file.write(bytes(size))
        raise ZeroDivisionError
    del file
    assert (shared.names(), shared.read("a/file")) == (["a/file"], b"old")
    with storage.writing("a/file") as file:
        file.write(bytes(size) + b"end")
        assert shared.read("a/file") == b"old"
    assert storage.read("a/file", size - 1) == b"\0end"


@pytest.mark.parametrize("name", ["a b", "x[1]*?.txt", "été #1%20", "a::b"])
def test_a_name_is_only_a_name(shared, name):
    storage = open_storage(shared.root)
    storage.write("in/x1.txt", b"other")
    storage.write(f"in/{name}", b"data")
    storage.move(f"in/{name}", f"{name}/{name}")
    assert storage.place_of(shared / f"{name}/{name}") == f"{name}/{name}"
    assert (storage.names_in(name), storage.read(f"{name}/{name}")) == ([name], b"data")
    storage.remove_folder(name)
    assert shared.names() == ["in/x1.txt"]


def test_a_neighbour_of_the_root_is_not_beneath_it(shared):
    assert open_storage(shared.root).place_of(f"{shared.root}-other/file") is None


def test_errors_never_show_credentials(s3, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "a-wrong-secret")
    with pytest.raises(Outage, match="Cannot reach the storage s3://press/") as error:
        open_storage(s3.new_root()).require_reachable()
    assert "a-wrong-secret" not in str(error.value) and s3.KEY not in str(error.value)
    with pytest.raises(PressError, match="AWS_ACCESS_KEY_ID") as error:
        open_storage("s3://key:hidden@press/x")
    assert "hidden" not in str(error.value)


def test_a_missing_root_is_never_made(tmp_path):
    with pytest.raises(Outage, match="Cannot reach the shared storage"):
        open_storage(str(tmp_path / "unmounted")).write("a/file", b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("limit", ["answer", "upload"])
def test_an_upload_on_a_silent_connection_does_not_hang(s3, limit, monkeypatch):
    proxy = Proxy(int(s3.url.rpartition(":")[2]))
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{proxy.port}")
    storage = open_storage(s3.new_root())
    monkeypatch.setattr(storage._files, "read_timeout", 3 if limit == "answer" else 100)
    storage.write("a", b"old")
    proxy.go_silent()
    if limit == "upload":  # The client keeps its own limit, which it took at its first request.
        monkeypatch.setattr(storage._files, "read_timeout", 0.1)
        with pytest.raises(StorageOutage):
            storage.write("a", b"new")
        monkeypatch.setattr(storage._files, "read_timeout", 100)
    storage.write("a", b"new")
    assert storage.read("a") == b"new"
    proxy.stop()
