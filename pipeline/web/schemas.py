"""The models of requests. Pages and the API share them, and none takes a path."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from pipeline.errors import PressError
from pipeline.model import filters
from pipeline.model.filters import FILTER_FIELDS, Filter, FilterField
from pipeline.press.books import BookSpec, FeedSpec, with_python_names
from pipeline.web.limits import LARGEST_ORDER, LONGEST_PAGE, MOST_VOLUMES

Text = Annotated[str, Field(max_length=200)]
Texts = Annotated[list[Text], Field(max_length=100)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
EditionName = Annotated[str, Field(max_length=400)]
Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Extension = Literal[
    "csv", "xlsx", "jsonl", "txt", "sdm", "opensudoku", "fpuzzles", "ipuz", "svg", "png", "pdf"
]
BookFile = Literal[
    "interior.pdf", "cover.pdf", "cover-template.pdf", "screen.pdf", "listing.txt", "manifest.json"
]


class RequestModel(BaseModel):
    model_config = ConfigDict(extra="forbid")


_PARAMETER_TYPES: dict[object, tuple[object, object]] = {
    filters.Names: (Texts, []),
    filters.Span: (Text | None, None),
    filters.Text: (Text | None, None),
}


def about_filter(field: FilterField) -> str:
    example = {"rating": "2.6-3.2", "minutes": "20-", "clues": "-24"}.get(field.name)
    return f"{field.about[:-1]}, such as `{example}`." if example else field.about


def _parameter_for(field: FilterField) -> Any:
    annotation, default = _PARAMETER_TYPES.get(field.type, (field.type, None))
    return annotation, Field(default, description=about_filter(field))


_FilterParameters: Any = create_model(
    "FilterParameters",
    __base__=RequestModel,
    **{field.name: _parameter_for(field) for field in FILTER_FIELDS},
)


class Search(_FilterParameters):  # type: ignore[misc]
    """Says which puzzles are wanted, and in what order."""

    volume: Number | None = None
    edition: EditionName | None = None
    number: Number | None = None
    date: Text | None = None
    sort: Text | None = None

    @property
    def where(self) -> Filter:
        """A parameter that is left empty is no condition."""
        values = {field.name: getattr(self, field.name) for field in FILTER_FIELDS}
        return Filter(**{name: value for name, value in values.items() if value not in ("", [])})

    @property
    def given(self) -> dict[str, Any]:
        values = ((name, getattr(self, name)) for name in Search.model_fields)
        return {name: value for name, value in values if value not in ("", [], None)}


class Paging(Search):
    limit: int | None = Field(None, ge=1, le=LONGEST_PAGE)
    cursor: Annotated[str, Field(max_length=30_000)] | None = None


class Export(Search):
    format: Extension = "csv"
    limit: Number | None = None
    solved: bool = False
    numbers: bool = False


class Pasted(RequestModel):
    """A puzzle to check."""

    puzzle: str | list[list[int | str | None]] | dict[str, Any]
    kind: Text | None = None

    @field_validator("puzzle", mode="before")
    @classmethod
    def _as_text(cls, puzzle: object) -> object:
        """As text, an object is held to the limits of any other JSON."""
        return json.dumps(puzzle) if isinstance(puzzle, dict) else puzzle


class Ordered(RequestModel):
    """An order for new puzzles."""

    levels: dict[Text, Annotated[int, Field(ge=1)]]
    kind: Text = "9x9"
    symmetry: Text = "rotate180"
    seed: Seed | None = None
    clues: Text | None = None
    rating: Text | None = None
    minutes: Text | None = None
    needs: Texts = []
    avoids: Texts = []

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if sum(self.levels.values()) > LARGEST_ORDER:
            raise ValueError(f"an order may have {LARGEST_ORDER:,} puzzles")
        return self


class FileOrder(RequestModel):
    """What to do with an uploaded file of puzzles."""

    file: Text
    action: Literal["import", "solve", "rate"]
    kind: Text | None = None
    tag: Text | None = None
    published: Text | None = None

    @model_validator(mode="after")
    def _stores_if_labelled(self) -> Self:
        if self.action != "import" and (self.tag or self.published):
            key = "tag" if self.tag else "published"
            raise ValueError(f"{key}: only puzzles that are imported can have this")
        return self


class _WithUploads(BaseModel):
    """It is validated with the desk's uploads as its context, and finds its files only there."""

    @model_validator(mode="before")
    @classmethod
    def _with_paths(cls, keys: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        assert info.context
        try:
            return dict(info.context.with_paths(with_python_names(keys)))
        except PressError as error:
            raise ValueError(str(error)) from None


class BookOrder(BookSpec, _WithUploads):
    """The keys of a book's spec. A file is named by the id of its upload."""

    volumes: int = Field(1, ge=1, le=MOST_VOLUMES)
    replace: bool = Field(False, exclude=True)
    corrects: EditionName | None = Field(None, exclude=True)


class FeedOrder(FeedSpec, _WithUploads):
    """The keys of a feed's spec. A file is named by the id of its upload."""


class OfSeries(RequestModel):
    """A series, or one volume of it."""

    name: Text
    volume: Number | None = None


class OfEdition(OfSeries):
    edition: EditionName | None = None


class OfDays(RequestModel):
    name: Text
    start: Text | None = None
    end: Text | None = None
    edition: EditionName | None = None


class Release(OfSeries):
    """What to release."""

    start: Text | None = None
    force: bool = False


class Renaming(RequestModel):
    """A series and its new name."""

    name: Text
    new_name: Text
