"""The sorts of field. Each turns typed text into the value of a key, and a value back into text.

Text that is no such value is passed on as it is, for the request's model to refuse.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import tomli_w
from pydantic import TypeAdapter

from pipeline.errors import PressError


@dataclass(frozen=True)
class Field:
    label: str
    example: str = ""
    hint: str = ""

    widget: ClassVar[str] = "text"  # `templates/fields.html` draws it.

    def read(self, texts: list[str]) -> Any:
        """Gives None if the field is empty."""
        text = texts[-1].strip() if texts else ""
        return self.parse(text) if text else None

    def parse(self, text: str) -> Any:
        return text

    def write(self, value: Any) -> list[str]:
        return [str(value)]


class Whole(Field):
    widget = "whole"

    def parse(self, text: str) -> int | str:
        """People group the thousands of a count."""
        digits = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", text)
        return int(digits) if re.fullmatch(r"-?\d{1,19}", digits) else text


class Decimal(Field):
    widget = "decimal"

    def parse(self, text: str) -> str:
        return text.replace(",", ".")


class Date(Field):
    widget = "date"


class Range(Field):
    def write(self, value: Any) -> list[str]:
        ends = value if isinstance(value, list) else [value]
        return ["-".join(map(str, ends)).removesuffix("inf").removesuffix("Infinity")]


class Names(Field):
    """Several names on a line, with commas between them."""

    def read(self, texts: list[str]) -> list[str] | None:
        names = (name.strip() for text in texts for name in re.split("[,;\n]", text))
        return list(filter(None, names)) or None

    def write(self, value: Any) -> list[str]:
        return [", ".join(map(str, value)) if isinstance(value, list) else str(value)]


class Prose(Field):
    widget = "prose"

    def read(self, texts: list[str]) -> Any:
        """An indent at its start may mean something."""
        text = texts[-1].replace("\r\n", "\n") if texts else ""
        return self.parse(text) if text.strip() else None


class Lines(Prose):
    widget = "lines"

    def parse(self, text: str) -> list[str]:
        return list(filter(None, map(str.strip, text.splitlines())))

    def write(self, value: Any) -> list[str]:
        return ["\n".join(map(str, value)) if isinstance(value, list) else str(value)]


class Table(Prose):
    """Lines of TOML."""

    def parse(self, text: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            line = re.search(r"line \d+", str(error))
            raise PressError(
                f"Write {line[0] if line else 'each line'} as {self.example}"
            ) from None

    def write(self, value: Any) -> list[str]:
        return [tomli_w.dumps(TypeAdapter(dict[str, Any]).validate_python(value))]


@dataclass(frozen=True)
class Tick(Field):
    ticked: bool = True  # This is the key's value if the box is ticked.

    widget = "tick"

    def parse(self, text: str) -> bool | None:
        return None if text.lower() in ("false", "0", "off", "no") else self.ticked

    def write(self, value: Any) -> list[str]:
        return ["true"] * (TypeAdapter(bool).validate_python(value) == self.ticked)


@dataclass(frozen=True)
class Choice(Field):
    choices: Mapping[str, str] = field(default_factory=dict)

    widget = "select"

    def write(self, value: Any) -> list[str]:
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        return [text.lower() if text.lower() in self.choices else text]


class WholeChoice(Choice):
    def parse(self, text: str) -> int | str:
        return Whole(self.label).parse(text)


class NamesChoice(Choice):
    """A shared address may have several of its values."""

    def read(self, texts: list[str]) -> list[str] | None:
        return Names(self.label).read(texts)


class Radios(Choice):
    widget = "radios"


class Ticks(NamesChoice):
    widget = "ticks"

    def write(self, value: Any) -> list[str]:
        return self.read(Names(self.label).write(value)) or []


@dataclass(frozen=True)
class File(Field):
    """It holds the id of an upload. A new file comes under its name with `upload_` before it."""

    accept: str = ""

    widget = "file"
    takes_several: ClassVar[bool] = False


class Files(File):
    takes_several = True

    def read(self, texts: list[str]) -> list[str] | None:
        return list(filter(None, texts)) or None

    def write(self, value: Any) -> list[str]:
        return list(map(str, value)) if isinstance(value, list) else [str(value)]
