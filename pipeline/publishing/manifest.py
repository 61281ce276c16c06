"""Defines a volume's `manifest.json`. Later releases may add keys, but must still read these."""

import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from pipeline.errors import PressError
from pipeline.model.records import Puzzle
from pipeline.publishing.printers import PRINTERS
from pipeline.storage.files import read_file

FILE = "manifest.json"


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry(Puzzle):
    """A stored puzzle's record, and where it is printed. Pages are counted in the PDF, from 1."""

    number: int
    page: int
    answer_page: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    title: str
    volume: int
    pages: int
    printer: str
    trim: str
    paper: Literal["white", "cream"]
    large_print: bool
    spine: float  # This is the width in inches.
    print_cost: float | None  # This is KDP's price for one copy, in US dollars.
    recipe: str  # This is a digest of everything that the files were made from.
    files: dict[str, str]  # This gives the SHA-256 of each file by its name.
    puzzles: list[Entry] = Field(min_length=1)

    @model_validator(mode="after")
    def _known_printer(self) -> Self:
        if self.printer not in PRINTERS or self.trim not in PRINTERS[self.printer].trims:
            raise ValueError("unknown printer or trim")
        return self

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        name = posixpath.join(folder, FILE)
        try:
            return cls.model_validate_json(read_file(name))
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            raise PressError(f"{name}: {key and f'{key}: '}{first['msg']}.") from None
