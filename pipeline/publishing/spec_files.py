"""Reads a spec from a TOML file, from flags or from Python, and says where any fault lies."""

import os
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from pipeline.errors import PressError
from pipeline.formats.sources import as_text, open_bytes, require_readable
from pipeline.publishing.spec import FILE_KEYS, BookSpec, Spec

Wanted = TypeVar("Wanted", bound=Spec)

_LARGEST_FILE = 1 << 20
_IN_PYTHON = {"from": "start", "to": "end"}  # `from` cannot be a keyword argument.


def load_spec(file: str | os.PathLike[str] | None, settings: dict[str, Any]) -> BookSpec:
    return load(BookSpec, file, settings)


def load(
    model: type[Wanted], file: str | os.PathLike[str] | None, settings: dict[str, Any]
) -> Wanted:
    """Reads a spec, with `settings` overriding the file. Its paths are relative to its folder."""
    keys, settings = (
        {_IN_PYTHON.get(key, key): value for key, value in given.items()}
        for given in (_read(Path(file)) if file else {}, settings)
    )
    try:
        return model.model_validate(keys | settings)
    except ValidationError as error:
        first = error.errors()[0]
        in_file = {python: key for key, python in _IN_PYTHON.items()}
        key = "".join(
            f"[{part + 1}]" if isinstance(part, int) else f".{in_file.get(part, part)}"
            for part in first["loc"][: 2 if first["loc"][:1] == ("phrases",) else 3]
        )
        cause = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
        where = [file if not (first["loc"] and first["loc"][0] in settings) else None, key[1:]]
        parts = [*filter(None, where), cause.removeprefix("Value error, ").rstrip(".")]
        raise PressError(": ".join(map(str, parts)) + ".") from None


def _read(file: Path) -> dict[str, Any]:
    require_readable(str(file.absolute()))
    with open_bytes(str(file.absolute())) as stream:
        text = as_text(stream).read(_LARGEST_FILE).removeprefix("\ufeff")
    if len(text) == _LARGEST_FILE:
        raise PressError(f"{file}: a spec may have {_LARGEST_FILE:,} characters.")
    try:
        keys = _lower_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise PressError(f"{file}: not valid TOML: {error}.") from None
    for key in ("sections", "week"):
        if isinstance(keys.get(key), list):
            keys[key] = [
                _lower_keys(each) if isinstance(each, dict) else each for each in keys[key]
            ]
    for key in FILE_KEYS:
        if isinstance(keys.get(key), str):
            keys[key] = file.parent / Path(keys[key]).expanduser()
    return keys


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}
