"""Reads a spec from a TOML file, from flags or from Python, and says where any fault lies."""

import os
from pathlib import Path
from typing import Any, TypeVar

import tomli_w
from pydantic import ValidationError

from pipeline.errors import PressError
from pipeline.publishing.own_files import with_files
from pipeline.publishing.spec import BookSpec, Spec
from pipeline.publishing.theme import is_theme_file
from pipeline.publishing.toml_files import cause_of, lower_keys, read_toml

Wanted = TypeVar("Wanted", bound=Spec)

_IN_PYTHON = {"from": "start", "to": "end"}  # `from` cannot be a keyword argument.
_IN_FILES = {python: key for key, python in _IN_PYTHON.items()}


def load_spec(file: str | os.PathLike[str] | None, settings: dict[str, Any]) -> BookSpec:
    return load(BookSpec, file, settings)


def load(
    model: type[Wanted], file: str | os.PathLike[str] | None, settings: dict[str, Any]
) -> Wanted:
    """Reads a spec, with `settings` overriding the file. Its paths are relative to its folder."""
    keys, settings = _read(Path(file)) if file else {}, with_python_names(settings)
    try:
        return model.model_validate(keys | settings)
    except ValidationError as error:
        first = error.errors()[0]
        key = "".join(
            f"[{part + 1}]" if isinstance(part, int) else f".{_IN_FILES.get(part, part)}"
            for part in first["loc"][: 2 if first["loc"][:1] == ("phrases",) else 3]
        )
        where = [file if not (first["loc"] and first["loc"][0] in settings) else None, key[1:]]
        parts = [*filter(None, where), cause_of(first)]
        raise PressError(": ".join(map(str, parts)) + ".") from None


def read_keys(file: Path) -> dict[str, Any]:
    """Reads a spec's keys under their names in Python, and leaves its paths as they are."""
    keys = read_toml(file, "spec")
    for key in ("sections", "week"):
        if isinstance(keys.get(key), list):
            keys[key] = [lower_keys(each) if isinstance(each, dict) else each for each in keys[key]]
    return with_python_names(keys)


def with_python_names(keys: dict[str, Any]) -> dict[str, Any]:
    return {_IN_PYTHON.get(key, key): value for key, value in keys.items()}


def as_toml(keys: dict[str, Any]) -> bytes:
    """Writes a spec that `read_keys` reads back. TOML has no value for a day without a puzzle."""
    week = {"week": [day or "none" for day in keys["week"]]} if "week" in keys else {}
    named = {_IN_FILES.get(key, key): value for key, value in (keys | week).items()}
    return tomli_w.dumps(named, multiline_strings=True).encode()


def _read(file: Path) -> dict[str, Any]:
    keys = read_keys(file)
    if isinstance(theme := keys.get("theme"), str) and is_theme_file(theme):
        keys["theme"] = file.parent / Path(theme).expanduser()
    return with_files(keys, lambda _, path: file.parent / path.expanduser())
