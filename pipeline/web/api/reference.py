"""Arranges the OpenAPI document for the page that teaches the API."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.web.api.description import Schema, operations_in


class Entry(NamedTuple):
    """A parameter or a field. `record` names the record that its type is or holds."""

    name: str
    type: str
    record: str | None
    about: str
    is_needed: bool
    default: str | None
    values: list[str]


class Route(NamedTuple):
    method: str
    path: str
    about: str
    parameters: list[Entry]
    body: Entry | None
    answer: Entry
    example: str


def routes_by_subject(document: Schema, origin: str) -> dict[str, list[Route]]:
    subjects = dict[str, list[Route]]()
    for path, method, operation in operations_in(document):
        parameters = [_parameter(each) for each in operation.get("parameters", [])]
        body = operation.get("requestBody", {}).get("content")
        route = Route(
            method.upper(),
            path,
            operation["description"],
            parameters,
            _content(body) if body else None,
            _content(_answer_of(operation)),
            _example(origin, path, method, operation),
        )
        subjects.setdefault(operation["tags"][0], []).append(route)
    return subjects


def records_in(document: Schema) -> Iterator[tuple[str, str, list[Entry]]]:
    """Gives the name, the description and the fields of each record."""
    for name, schema in sorted(document["components"]["schemas"].items()):
        needed = schema.get("required", [])
        fields = [
            _entry(key, each, key in needed) for key, each in schema.get("properties", {}).items()
        ]
        values = f" It is one of: {', '.join(schema['enum'])}." if "enum" in schema else ""
        yield name, schema.get("description", "") + values, fields


def title_of(record: str) -> str:
    """Rewords the names that FastAPI makes up for a list and for the body of an upload."""
    if record.startswith("Body_"):
        return "a form with a file"
    return re.sub(r"^Items_(\w+)_$", r"items of \1", record)


def _answer_of(operation: Schema) -> Schema:
    """Gives the content of the answer to a request that succeeds, by its media types."""
    content: Schema = next(
        each["content"] for code, each in operation["responses"].items() if code < "300"
    )
    return content


def _content(content: Schema) -> Entry:
    schema = next(iter(content.values())).get("schema", {})
    if len(content) > 1 or schema.get("format") == "binary" or schema.get("type") == "string":
        return Entry("", ", ".join(content), None, "", True, None, [])
    return _entry("", schema or {"type": "object"}, True)


def _parameter(parameter: Schema) -> Entry:
    entry = _entry(parameter["name"], parameter["schema"] | parameter, parameter["required"])
    where = ", as a header" * (parameter["in"] == "header")
    return entry._replace(type=entry.type.removesuffix(" or null") + where)


def _entry(name: str, schema: Schema, is_needed: bool) -> Entry:
    parts = list(_parts_of(schema))
    default = schema.get("default")
    return Entry(
        name,
        _type_of(schema),
        next((part["$ref"].rpartition("/")[2] for part in parts if "$ref" in part), None),
        schema.get("description", ""),
        is_needed,
        None if default in (None, "", [], {}) else json.dumps(default),
        list(dict.fromkeys(str(value) for part in parts for value in part.get("enum", []))),
    )


def _parts_of(schema: Schema) -> Iterator[Schema]:
    yield schema
    for inner in [
        *schema.get("anyOf", []),
        schema.get("items"),
        schema.get("additionalProperties"),
    ]:
        if isinstance(inner, dict):
            yield from _parts_of(inner)


def _type_of(schema: Schema) -> str:
    if "$ref" in schema:
        return title_of(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(_type_of, schema["anyOf"])))
    if "items" in schema:
        return f"list of {_type_of(schema['items'])}"
    return "pair" if "prefixItems" in schema else str(schema.get("type", "any"))


def _example(origin: str, path: str, method: str, operation: Schema) -> str:
    words = ["curl", shlex.quote(origin + operation.get("x-example", path))]
    content = operation.get("requestBody", {}).get("content", {})
    if "application/json" in content:
        words += ["--json", shlex.quote(json.dumps(content["application/json"]["example"]))]
    elif method == "post":
        words += ["--form file=@logo.png" if content else "--request POST"]
    is_file = any(each.get("schema", {}).get("format") for each in _answer_of(operation).values())
    return " ".join(words + ["-OJ"] * is_file)
