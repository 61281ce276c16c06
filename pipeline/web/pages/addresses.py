"""Reads and writes the addresses of pages. A parameter that a page does not know does no harm."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Depends, Request
from pydantic import BaseModel


def address(path: str, /, **query: Any) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True)}".removesuffix("?")


def number_in(text: str | None) -> int | None:
    """Reads a number that only says where a page is, and gives None for any other text."""
    return int(text) if text and text.isascii() and text.isdecimal() and len(text) < 10 else None


def lenient(model: type[BaseModel]) -> Any:
    """Gives a dependency that reads a model from the parameters that it has fields for."""

    async def read(request: Request) -> BaseModel:
        query = request.query_params
        return model.model_validate(
            {key: query[key] for key in model.model_fields if query.get(key)}
        )

    return Depends(read)
