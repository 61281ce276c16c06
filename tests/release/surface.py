"""Lists the public surface of the installed release as short facts, by asking it as a user would.

A later release must give every fact that an earlier one gave, and may give more.
"""

import dataclasses
import inspect
import os
import re
import sqlite3
import subprocess
import sys
import time
import typing
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pipeline
from tests.support.desk import RunningDesk
from tests.support.servers import PROGRAM, free_port, wait_for
from tests.support.sql import sql

# The OpenAPI document leaves these out.
PAGES = [
    *("GET /", "GET /api", "GET /api/openapi.json", "GET /puzzles", "GET /puzzles/{id}"),
    *("GET /export", "GET /check", "GET /order", "POST /order", "GET /make", "POST /make"),
    *("GET /jobs", "GET /jobs/1", "POST /jobs/1/pause", "POST /jobs/1/cancel"),
    "POST /jobs/1/resume",
]

# One process shows every command's help, because starting one for each takes many seconds.
_HELP = """
import sys
from contextlib import redirect_stdout, suppress
from importlib.metadata import entry_points
from io import StringIO

(program,) = entry_points(group="console_scripts", name="sudoku-press")
for line in sys.stdin:
    sys.argv = ["sudoku-press", *line.split(), "--help"]
    with redirect_stdout(StringIO()) as text, suppress(SystemExit):
        program.load()()
    print(text.getvalue().replace("\\n", "\\0"), flush=True)
"""

_TASKS = """
from celery.app.utils import find_app

app = find_app("workers")
app.loader.import_default_modules()
print(*(f"task {name}" for name in app.tasks if not name.startswith("celery.")), sep="\\n")
print(*(f"queue {name}" for name in app.amqp.queues), sep="\\n")
"""


def library():
    for name in pipeline.__all__:
        yield name
        if inspect.isfunction(found := getattr(pipeline, name)):
            yield from _parameters(name, found)
    yield from _parameters("Press", pipeline.Press)
    yield from _parameters("Filter", pipeline.Filter)
    for name, method in inspect.getmembers(pipeline.Press, inspect.isfunction):
        if not name.startswith("_") or name in ("__enter__", "__exit__"):
            yield f"Press.{name}"
        if not name.startswith("_"):
            yield from _parameters(f"Press.{name}", method)


def _parameters(name, function):
    required = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        fact = f"{name}({parameter.name}): {parameter.kind.description}"
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name}: {parameter.kind.description}"  # No caller can use its name.
            continue
        if parameter.kind is not parameter.KEYWORD_ONLY:
            fact += f", at {position}"
        if parameter.default is parameter.empty:
            required.append(parameter.name)
            yield fact
        else:
            yield f"{fact}, default {parameter.default!r}"
    yield f"{name} requires only ({', '.join(required)})"


def records():
    for name in pipeline.__all__:
        yield from _fields(name, getattr(pipeline, name))


def _fields(path, hint):
    """A record inside another is known by where it is, as its class is not public."""
    for inner in typing.get_args(hint):
        yield from _fields(path, inner)
    if dataclasses.is_dataclass(hint) or hasattr(hint, "_fields"):
        for name, inner in typing.get_type_hints(hint).items():
            yield f"{path}.{name}"
            yield from _fields(f"{path}.{name}", inner)


def spec_keys():
    """Those that `book --init` or `Filter` names, if a spec does not refuse them as unknown."""
    subprocess.run([PROGRAM, "book", "--init"], check=True, capture_output=True)
    named = re.findall(r"^(?:# )?(\w+) = ", Path("book.toml").read_text(), re.MULTILINE)
    filters = [field.name for field in dataclasses.fields(pipeline.Filter)]
    section = {"level": "easy", "count": 1}
    places = {
        "": lambda key: {"sections": [section], key: object()},
        "sections.": lambda key: {"sections": [section | {key: object()}]},
    }

    def refusal(keys, key):
        try:
            pipeline.Press("unused.db").book(out="unused", **keys(key))
        except pipeline.PressError as error:
            return str(error).replace(f"{key}:", "KEY:")
        raise AssertionError(f"{key} took a value that means nothing")

    for place, keys in places.items():
        unknown = refusal(keys, "nonsense")
        assert unknown == refusal(keys, "gibberish")
        for key in {*named, *filters, "sections"}:
            if refusal(keys, key) != unknown:
                yield place + key


def commands():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _HELP], **pipes) as program:
        waiting = [""]
        while waiting:
            command = waiting.pop()
            print(command, file=program.stdin, flush=True)
            text = program.stdout.readline().replace("\0", "\n")
            yield f"sudoku-press{command}"
            options, _, listed = text.partition("\nOptions:\n")[2].partition("\nCommands:\n")
            waiting += [f"{command} {name}" for name in re.findall(r"^  (\w\S*)", listed, re.M)]
            for option in re.findall(r"^  (-\S+(?: \S+)*)", options, re.MULTILINE):
                takes_value = not option.split()[-1].startswith("-")
                for flag in re.findall(r"(?:^| )(--?[\w-]+)", option):
                    yield f"sudoku-press{command} {flag}{' VALUE' * takes_value}"


def variables():
    """Each is listed only if setting it has its effect. `desk` looks at the token's."""

    def complaint(name, value):
        command, environment = [PROGRAM, "solve", "." * 81], os.environ | {name: value}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stderr

    if "nonsense" in complaint("SUDOKU_PRESS_BUILD", "nonsense"):
        yield "SUDOKU_PRESS_BUILD"
    if (address := f"127.0.0.1:{free_port()}") in complaint(
        "SUDOKU_PRESS_BROKER", f"redis://{address}"
    ):
        yield "SUDOKU_PRESS_BROKER"

    def lease():
        with suppress(sqlite3.OperationalError):
            return sql("named.db", "SELECT max(lease_until) FROM batches")[0][0]

    environment = os.environ | {"SUDOKU_PRESS_DB": "named.db", "SUDOKU_PRESS_LEASE": "9000"}
    command = [PROGRAM, "generate", "--level=hard:1000000", "--threads=1"]
    with subprocess.Popen(command, env=environment) as process:
        try:
            until = wait_for(lease, "a batch in the database that SUDOKU_PRESS_DB names")
        finally:
            process.kill()
    yield "SUDOKU_PRESS_DB"
    if until > time.time() + 8000:
        yield "SUDOKU_PRESS_LEASE"


def desk():
    with pipeline.Press("desk.db") as press:
        press.generate({"easy": 1}, seed=1)
        (puzzle,) = press.query()
    with patch.dict(os.environ, SUDOKU_PRESS_TOKEN="secret"):
        running = RunningDesk(Path.cwd(), "--db=desk.db")
    try:
        http = running.http
        if http.get("/api/stock").status_code == 401:
            yield "variable SUDOKU_PRESS_TOKEN"
        http.headers["Authorization"] = "Bearer secret"
        yield from _routes(running.get("openapi.json"))
        for page in PAGES:
            answer = http.request(*page.format(id=puzzle.id).split())
            if answer.status_code not in (404, 405) and answer.status_code < 500:
                yield page
            if page.startswith("GET"):
                for name in re.findall(
                    r'<(?:input|select|textarea)[^>]* name="(\w+)"', answer.text
                ):
                    yield f"{page} form {name}"
        for name, labels in re.findall(r"^(\w+)(\{.*\})? ", http.get("/metrics").text, re.M):
            yield f"metric {name}"
            yield from (f"metric {name} label {key}" for key in re.findall(r'(\w+)="', labels))
    finally:
        running.stop()


def _routes(document):
    """Fields are known by their route, so a schema or a part of a path may be renamed."""

    def fields(path, schema):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for inner in [*schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
            yield from fields(path, inner)
        for name, inner in schema.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from fields(f"{path}.{name}", inner)

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}")
            for parameter in operation.get("parameters", []):
                if parameter["in"] == "query":
                    yield f"{route} query {parameter['name']}"
            bodies = {"body": operation.get("requestBody", {}), **operation["responses"]}
            for name, body in bodies.items():
                if content := body.get("content", {}).get("application/json"):
                    yield from fields(f"{route} {name}", content["schema"])


def tasks():
    return subprocess.check_output([sys.executable, "-c", _TASKS], text=True).splitlines()


# Each works in the current folder, which must be empty.
PARTS = {
    part.__name__: part for part in (library, records, spec_keys, commands, variables, desk, tasks)
}
