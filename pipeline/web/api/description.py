"""Completes the OpenAPI document that FastAPI derives, so that the API can be learnt from it."""

import tomllib
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic.json_schema import models_json_schema

from pipeline.kinds import KINDS
from pipeline.model.filters import FILTER_FIELDS
from pipeline.model.levels import Level
from pipeline.model.steps import Technique
from pipeline.model.symmetry import Symmetry
from pipeline.press.books import LANGUAGES, THEMES
from pipeline.press.downloads import DAY_FILES
from pipeline.press.service import SORTS
from pipeline.web.schemas import BookOrder, FeedOrder, about_filter

Schema = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_BODIES = {"/api/books": BookOrder, "/api/feeds": FeedOrder}
_FILTERS = {each.name: about_filter(each) for each in FILTER_FIELDS}
_TAKE_FILTERS = ("Section", "Choice", "Ordered")
_VALUES: dict[str, list[str]] = {
    "kind": list(KINDS),
    "level": list(Level),
    "symmetry": list(Symmetry),
    "needs": list(Technique),
    "avoids": list(Technique),
    "sort": [sign + sort for sort in SORTS for sign in ("", "-")],
    "theme": list(THEMES),
    "language": list(LANGUAGES),
    "file_of_day.name": list(DAY_FILES),
}
_SECURITY = {
    "token": {"type": "http", "scheme": "bearer", "description": "The desk's token."},
    "password": {"type": "http", "scheme": "basic", "description": "Any user, and the token."},
}


def completed(derive: Callable[[], Schema], needs_token: bool) -> Schema:
    words = tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))
    document = deepcopy(derive())
    models = [(model, "validation") for model in _BODIES.values()]
    _, specs = models_json_schema(models, ref_template=_SCHEMAS + "{model}")  # type: ignore[arg-type]
    schemas = document["components"]["schemas"] = document["components"]["schemas"] | specs["$defs"]
    for name, schema in schemas.items():
        _describe_fields(name, schema, words)
    for path, method, operation in operations_in(document):
        _describe_operation(path, method, operation, words)
    document["info"]["description"] = words["introduction"].strip()
    document["components"]["securitySchemes"] = _SECURITY
    document["security"] = [{name: []} for name in _SECURITY] + [{}] * (not needs_token)
    document["paths"]["/healthz"]["get"]["security"] = []
    return document


def operations_in(document: Schema) -> Iterator[tuple[str, str, Schema]]:
    for path, methods in document["paths"].items():
        yield from ((path, method, operation) for method, operation in methods.items())


def _describe_fields(name: str, schema: Schema, words: Schema) -> None:
    """A field that has no words under its own record has those that are common."""
    own = words["records"].get(name.partition("_")[0], {})
    known = words["fields"] | (_FILTERS if name in _TAKE_FILTERS else {}) | own
    for key, field in schema.get("properties", {}).items():
        if key in known:
            field["description"] = known[key]
        for part in [field, *field.get("anyOf", []), field.get("items", {})]:
            if part.get("format") == "path":  # It takes the id of an upload.
                del part["format"]
        if key in _VALUES and name in (*_TAKE_FILTERS, "Pasted", "FileOrder"):
            _list_values(field, _VALUES[key])
        elif key in ("theme", "language") and name.endswith("Order"):
            field["examples"] = _VALUES[key]


def _describe_operation(path: str, method: str, operation: Schema, words: Schema) -> None:
    route = operation["summary"].lower().replace(" ", "_")
    for parameter in operation.get("parameters", []):
        name = parameter["name"]
        keys = f"{route}.{name}", f"{path.split('/')[2]}.{name}"
        own = next(filter(None, map(words["parameters"].get, keys)), None)
        if about := own or parameter.get("description") or words["parameters"].get(name):
            parameter["description"] = about
        if values := _VALUES.get(keys[0], _VALUES.get(name)):
            _list_values(parameter["schema"], values)
    body = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if body and (model := _BODIES.get("/".join(path.split("/")[:3]))):
        body["schema"] = {"$ref": _SCHEMAS + model.__name__}
    if example := words["examples"].get(f"{method.upper()} {path}"):
        operation["x-example"] = example.get("address", path)
        if body:
            body["example"] = example["body"]
    for answer in operation["responses"].values():
        answer["description"] = answer["description"].replace("Successful Response", "The answer.")


def _list_values(schema: Schema, values: list[str]) -> None:
    for part in schema.get("anyOf", [schema]):
        if (inner := part.get("items", part)).get("type") == "string":
            inner["enum"] = list(map(str, values))
