import asyncio
import re
from concurrent.futures import ThreadPoolExecutor, wait
from io import BytesIO

import pytest
from fastapi import HTTPException
from PIL import Image

from pipeline.publishing.own_files import FILE_KEYS
from pipeline.web.limits import LARGEST_BODY, Turns, largest_body
from tests.engine.test_kinds import STUBBORN
from tests.support.puzzles import PUZZLE
from tests.web.conftest import MARKUP

BOOK = {"sections": [{"level": "easy", "count": 4}]}


def test_an_open_address_is_refused_without_a_token(run, tmp_path):
    assert "needs a token" in run("serve", "--host=0.0.0.0", "--port=0", code=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_token_guards_everything_but_the_health_check(start_desk):
    http = start_desk("--token=sésame", "--allow-host=Press.example").http
    for address in ("/", "/api/stock", "/api/openapi.json", "/metrics", "/static/desk.css", "/no"):
        assert http.get(address).status_code == 401
        assert http.get(address, auth=("me", "wrong")).status_code == 401
    assert http.post("/api/orders", json={"levels": {"easy": 1}}).status_code == 401
    assert http.get("/healthz").status_code == 200
    assert http.get("/", auth=("anyone", "sésame")).status_code == 200
    bearer = {"Authorization": "Bearer sésame".encode()}
    for host, status in (("press.example:8000", 200), ("other.example", 400)):
        assert http.get("/metrics", headers=bearer | {"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
    ],
)
def test_other_sites_cannot_write(stocked, headers, status):
    before = stocked.get("jobs")
    assert stocked.http.post("/order", data={"easy": "1"}, headers=headers).status_code == status
    assert stocked.get("jobs") == before


@pytest.mark.parametrize("key", [*FILE_KEYS, "theme", "out"])
def test_no_request_names_a_path(stocked, key):
    there, missing = (
        stocked.http.post("/api/books", json=BOOK | {key: name}) for name in ("in.txt", "no.txt")
    )
    assert (there.status_code, there.text) == (422, missing.text.replace("no.txt", "in.txt"))
    for named in (["in.txt"], {"fonts": {"regular": "in.txt"}}, {"FONTS": {"Regular": "in.txt"}}):
        refused = stocked.http.post("/api/books", json=BOOK | {key: named})
        assert refused.status_code == 422
        assert key in refused.text and "TrueType" not in refused.text
    assert stocked.http.post("/api/check", json={"puzzle": "in.txt"}).status_code == 400


def test_an_upload_keeps_only_a_plain_name_and_a_spec_in_it_leads_to_no_file(stocked):
    spec = f'logo = "{stocked.folder}/in.txt"\ntheme = "../../own.toml"\n'
    upload = stocked.upload("../../<a> b.TOML", spec.encode())
    assert re.fullmatch(r"a-b\.[0-9a-f]{16}\.toml", upload)
    assert stocked.get(f"uploads/{upload}/keys") == {"logo": "in.txt", "theme": "own.toml"}
    fetched = stocked.http.get(f"/api/uploads/{upload}")
    assert (fetched.text, fetched.headers["content-type"]) == (spec, "application/octet-stream")
    for name in ("in.txt", "../in.txt", f"{stocked.folder}/in.txt"):
        order = {"file": name, "action": "solve"}
        assert stocked.http.post("/api/files", json=order).status_code == 404


def test_a_picture_must_be_of_a_usual_format_and_size(stocked):
    huge = BytesIO()
    Image.new("1", (8000, 8000)).save(huge, "PNG")
    files = {"too large": huge.getvalue(), "not a picture": b"%!PS-Adobe-3.0 EPSF-3.0\n"}
    for cause, data in files.items():
        order = BOOK | {"logo": stocked.upload("logo.png", data)}
        assert f"logo: logo.png is {cause}" in stocked.http.post("/api/books", json=order).text


def test_bodies_and_orders_have_limits(stocked):
    def post(address, **body):
        return stocked.http.post(f"/api/{address}", **body).status_code

    assert post("check", content=iter([b" " * LARGEST_BODY, b" "])) == 413
    assert post("check", content="[" * 60_000, headers={"Content-Type": "application/json"}) < 500
    assert post("uploads", files={"file": ("big", bytes(largest_body("/api/uploads")))}) == 413
    assert post("orders", json={"levels": {"easy": 600_000, "hard": 400_001}}) == 422
    assert post("books", json=BOOK | {"volumes": 101}) == 422


def test_users_text_stays_text(stocked):
    key = stocked.post("check", puzzle=PUZZLE)["id"]
    asked = {
        f"/puzzles/{key}": {},
        "/": {},
        "/books": {},
        "/series": {"name": MARKUP},
        "/series/release": {"name": MARKUP},
        "/upload": {"tag": MARKUP},
        "/feed": {"title": MARKUP, "of": MARKUP},
        "/puzzles": {"level": MARKUP, "tag": MARKUP},
        "/check": {"puzzle": f"</textarea>{MARKUP}"},
        "/make": {"title": MARKUP, "kind": "9x9", "level": "easy", "count": "4"},
    }
    for address, query in asked.items():
        page = stocked.http.get(address, params=query).text
        assert "&lt;img" in page and "<img src=x" not in page


def test_other_requests_are_answered_during_a_slow_rating(stocked):
    with ThreadPoolExecutor() as pool:
        slow, answered = pool.submit(stocked.post, "check", puzzle=STUBBORN), 0
        while wait([slow], 0).not_done:
            answered += bool(stocked.get("stock"))
    assert slow.result()["status"] == "gave-up"
    assert answered > 3


def test_a_queue_that_is_full_refuses():
    async def crowd():
        turns = Turns(at_once=1, waiting=1)
        first, second = turns(), turns()
        await anext(first)
        waiting = asyncio.ensure_future(anext(second))
        await asyncio.sleep(0)
        with pytest.raises(HTTPException, match="busy"):
            await anext(turns())
        await first.aclose()
        await waiting

    asyncio.run(crowd())
