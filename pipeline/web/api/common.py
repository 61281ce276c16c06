"""What the API's routes have in common."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Header

Item = TypeVar("Item")

Token = Annotated[str | None, Header(alias="Idempotency-Key", max_length=200)]


@dataclass(frozen=True)
class Items(Generic[Item]):
    """A list."""

    items: list[Item]


@dataclass(frozen=True)
class Refusal:
    """The answer to a request that is refused."""

    error: str


def router_for(subject: str) -> APIRouter:
    refused = {"model": Refusal, "description": "The request is refused."}
    return APIRouter(prefix="/api", tags=[subject], responses={"4XX": refused})


def fields_of(record_type: Any, *, without: str) -> list[tuple[str, Any]]:
    return [(each.name, each.type) for each in fields(record_type) if each.name != without]
