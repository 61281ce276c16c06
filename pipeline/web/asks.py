"""What requests may say. Pages and the API share these, and none has a field for a path."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema
from starlette.datastructures import ImmutableMultiDict

from pipeline.model.filters import Filter
from pipeline.publishing.spec import BookSpec
from pipeline.web.limits import LARGEST_ORDER, LONGEST_PAGE, MOST_VOLUMES

Text = Annotated[str, Field(max_length=200)]
Texts = Annotated[list[Text], Field(max_length=100)]
Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Extension = Literal["csv", "xlsx", "jsonl", "txt", "sdm", "opensudoku", "ipuz", "svg", "png"]
BookFile = Literal["interior.pdf", "cover.pdf", "screen.pdf", "manifest.json"]


class Ask(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choice(Ask):
    """The filters of `sudoku-press query`."""

    id: Texts = []
    kind: Text | None = None
    level: Texts = []
    rating: Text | None = None
    minutes: Text | None = None
    clues: Text | None = None
    symmetry: Text | None = None
    needs: Texts = []
    avoids: Texts = []
    job: int | None = None
    tag: Text | None = None
    imported: bool | None = None
    used: bool | None = None
    book: Text | None = None
    sort: Text | None = None

    @property
    def where(self) -> Filter:
        return Filter(**{field.name: getattr(self, field.name) for field in fields(Filter)})


class Paging(Choice):
    limit: int = Field(100, ge=1, le=LONGEST_PAGE)
    cursor: Text | None = Field(None, description="The `next` of the page before.")


class Export(Choice):
    format: Extension = "csv"
    limit: int | None = Field(None, ge=1, lt=2**31)
    solved: bool = False
    numbers: bool = False


class Pasted(Ask):
    puzzle: str | list[list[int | str | None]]
    kind: Text | None = None


class Ordered(Ask):
    """The options of `sudoku-press generate`."""

    levels: dict[Text, Annotated[int, Field(ge=1)]] = Field(examples=[{"hard": 100}])
    kind: Text = "9x9"
    symmetry: Text = "rotate180"
    seed: Seed | None = None
    clues: Text | None = None
    rating: Text | None = None
    minutes: Text | None = None
    needs: Texts = []

    @model_validator(mode="after")
    def _modest(self) -> Self:
        if sum(self.levels.values()) > LARGEST_ORDER:
            raise ValueError(f"an order may have {LARGEST_ORDER:,} puzzles")
        return self


class BookOrder(BookSpec):
    """The keys of a book's spec, without those that name files."""

    font: SkipJsonSchema[None] = None
    bold_font: SkipJsonSchema[None] = None
    cover_image: SkipJsonSchema[None] = None
    volumes: int = Field(1, ge=1, le=MOST_VOLUMES)
    replace: bool = Field(False, exclude=True)


def typed_into(model: type[BaseModel], form: ImmutableMultiDict[str, Any]) -> dict[str, Any]:
    """The fields of a form that were filled in."""
    values: dict[str, Any] = {}
    for name in form:
        field = model.model_fields.get(name)
        if filled := [text for value in form.getlist(name) if (text := str(value).strip())]:
            values[name] = filled if field and get_origin(field.annotation) is list else filled[-1]
    return values


def complaint(errors: Iterable[Mapping[str, Any]]) -> str:
    """The first of pydantic's errors, as a sentence."""
    first = next(iter(errors))
    path = [
        str(part + 1) if isinstance(part, int) else part
        for part in first["loc"]
        if part not in ("body", "query", "path")
    ]
    cause = {
        "extra_forbidden": "not a known field",
        "none_required": "files on the server cannot be named",
    }.get(first["type"], first["msg"].removeprefix("Value error, ").rstrip("."))
    return ": ".join(filter(None, [" ".join(path[:3]), cause])) + "."
