"""The API's description of itself."""

import json
import shlex
import tomllib
from pathlib import Path

from pipeline.web.api import description
from pipeline.web.api.reference import routes_by_subject
from tests.support.puzzles import PUZZLE


def test_every_parameter_and_field_is_described_and_no_words_are_left_over(stocked):
    document = stocked.get("openapi.json")
    schemas = document["components"]["schemas"]
    fields = {
        (name, key): field
        for name, schema in schemas.items()
        for key, field in schema.get("properties", {}).items()
    }
    for path, _, operation in description.operations_in(document):
        assert operation["description"]
        fields |= {(path, each["name"]): each for each in operation.get("parameters", [])}
    assert [place for place, field in fields.items() if not field.get("description")] == []
    words = tomllib.loads(Path(description.__file__).with_name("fields.toml").read_text())
    known = {(name.partition("_")[0], key) for name, key in fields}
    assert {(name, key) for name, own in words["records"].items() for key in own} - known == set()
    assert set(words["fields"]) - {key for _, key in known} == set()
    assert "hard" in fields["/api/puzzles", "level"]["schema"]["items"]["enum"]
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    page = stocked.open("/api").text
    assert "Values: beginner, easy" in page and "curl" in page


def test_every_example_works_and_answers_with_a_type_that_it_declares(start_desk):
    desk = start_desk("--threads=1")
    document, ids = desk.get("openapi.json"), {}
    routes = [route for some in routes_by_subject(document, "").values() for route in some]
    first = [
        "/api/orders",
        "/api/uploads",
        "/api/books",
        "/api/feeds",
        "/api/files",
        "/api/books/preview",
    ]
    routes.sort(
        key=lambda route: (
            first.index(route.path)
            if route.method == "POST" and route.path in first
            else 9 + (route.method == "POST")
        )
    )
    for route in routes:
        _, address, *options = shlex.split(route.example)
        subject = route.path.split("/")[2] if route.path.startswith("/api/") else ""
        if subject == "jobs":
            subject = "feeds" if "days" in address else "files" if "report" in address else "books"
        request = {}
        if "--json" in options:
            request["json"] = json.loads(options[1].replace('"ID"', json.dumps(ids.get("uploads"))))
        elif "--form" in options:
            request["files"] = {"file": ("old.txt", f"puzzle = '{PUZZLE}'")}
        address = address.replace("ID", str(ids.get(subject))).replace(
            "/api/pictures/KEY.png", ids.get("front", "")
        )
        answer = desk.http.request(route.method, address, **request)
        assert answer.is_success, (route.example, answer.text)
        declared = document["paths"][route.path][route.method.lower()]["responses"]
        assert (
            answer.headers["content-type"].partition(";")[0]
            in declared[str(answer.status_code)]["content"]
        )
        if answer.status_code in (201, 202):
            ids[subject] = answer.json()["id"]
        if answer.status_code == 202:
            assert desk.ended(ids[subject])["state"] == "done"
            ids["puzzles"] = desk.get("puzzles")["items"][0]["id"]
        elif route.path == "/api/books/preview":
            ids["front"] = answer.json()["front"]


def test_a_request_that_is_sent_twice_with_one_key_starts_one_job(start_desk):
    desk = start_desk()

    def order(key, count):
        body, headers = {"levels": {"easy": count}}, {"Idempotency-Key": key}
        return desk.http.post("/api/orders", json=body, headers=headers).json()["id"]

    assert [order("a", 1), order("a", 1), order("a", 2), order("b", 1)] == [1, 1, 2, 3]
