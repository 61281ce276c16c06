"""A form keeps what was typed exactly as it came, with a message for each field that is wrong."""

import re
import secrets
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from fastapi import Depends, Request
from pydantic import ValidationError
from starlette.datastructures import ImmutableMultiDict, UploadFile

from pipeline.errors import PressError
from pipeline.press.uploads import plain_name
from pipeline.web.desk import Desk
from pipeline.web.forms.fields import Field, File, Files
from pipeline.web.limits import MOST_FILES
from pipeline.web.refusals import cause_of, refusal_of
from pipeline.web.wording import for_page

Sent = ImmutableMultiDict[str, Any]
Location = tuple[int | str, ...]

WHOLE_FORM = "form"  # A message that no field is to blame for stands beside the button.

_MOST_FIELDS = 4000
_CAUSES = {
    "missing": "This is needed",
    "int_parsing": "Type a whole number",
    "int_type": "Type a whole number",
    "int_parsing_size": "That number is too large",
    "float_parsing": "Type a number, such as 0.45",
    "greater_than_equal": "It must be at least {ge:,}",
    "greater_than": "It must be more than {gt:g}",
    "less_than_equal": "It may be {le:,} at most",
    "less_than": "That number is too large",
    "string_too_long": "It may have {max_length:,} characters",
    "too_long": "There may be {max_length:,} at most",
    "string_type": "Put its words in quotation marks",
    "literal_error": "Choose one from the list",
    "bool_parsing": "Choose one from the list",
}


async def _sent(request: Request) -> AsyncIterator[Sent]:
    async with request.form(max_files=MOST_FILES, max_fields=_MOST_FIELDS) as form:
        yield form


# A route lists this before any turn, so that a slow upload keeps nobody waiting.
posted = Depends(_sent)
Posted = Annotated[Sent, posted]


@dataclass(frozen=True)
class Control:
    """A field as a page shows it."""

    id: str
    name: str
    field: Field
    texts: list[str]
    mistake: str | None
    has_focus: bool

    @property
    def text(self) -> str:
        return self.texts[-1] if self.texts else ""


class Form:
    FIELDS: ClassVar[Mapping[str, Field]] = {}
    # A message that matches one of these patterns stands beside that field.
    BLAMED: ClassVar[Mapping[str, str]] = {}

    def __init__(self, desk: Desk, sent: Sent | None = None) -> None:
        self.desk, self.typed = desk, dict[str, list[str]]()
        self._files: list[tuple[str, UploadFile]] = []
        for name, value in sent.multi_items() if sent else []:
            if isinstance(value, str):
                self.typed.setdefault(name, []).append(value)
            elif value.filename:
                self._files.append((name.removeprefix("upload_"), value))
        self.mistakes: dict[str, str] = {}
        self.status = 200
        self.sent_token = self.text("token") or None
        self.token = self.sent_token or secrets.token_hex(8)  # It makes a second click harmless.

    def text(self, name: str) -> str:
        return texts[-1].strip() if (texts := self.typed.get(name)) else ""

    def control(self, name: str, field: Field | None = None) -> Control:
        return self._control(name, name, field or self.FIELDS[name], self.typed.get(name, []))

    def values(self) -> dict[str, Any]:
        """Reads the fields that are filled in. A parameter that is no field is ignored."""
        values = {}
        for name, field in self.FIELDS.items():
            try:
                values[name] = field.read(self.typed.get(name, []))
            except PressError as error:
                raise PressError(f"{name}: {error}") from None
        return {name: value for name, value in values.items() if value is not None}

    def keep_uploads(self) -> None:
        """Hands the files to the desk, so that they outlast a mistake in another field."""
        for name, file in self._files:
            if isinstance(field := self.FIELDS.get(name), File):
                with self.noting(name):
                    upload = self.desk.uploads.add(file.filename or "", file.file)
                    kept = self.typed.get(name, []) if isinstance(field, Files) else []
                    self.typed[name] = _with_upload(kept, upload)

    @contextmanager
    def noting(self, field_id: str | None = None) -> Iterator[None]:
        """Notes a refusal as a mistake, beside the given field or else the one that it is about."""
        try:
            yield
        except ValidationError as error:
            for each in error.errors():
                is_text = each["type"] == "too_long" and isinstance(each["input"], str)
                known = _CAUSES.get("string_too_long" if is_text else each["type"], "")
                known = known.format(**each.get("ctx", {}))
                self._note(each["loc"], known or cause_of(each), 422, field_id)
        except PressError as error:
            status, cause = refusal_of(error)
            self._note((), cause, status, field_id)

    def refuse(self, field_id: str, message: str, status: int = 422) -> None:
        self.mistakes.setdefault(field_id, message)
        self.status = status

    def place(self, location: Location, message: str) -> tuple[str, str]:
        """Gives the id of the field that a message is about, and the message without its name."""
        key, colon, rest = message.partition(": ")
        if colon and key in self.FIELDS:
            return key, rest
        if location and location[0] in self.FIELDS:
            return str(location[0]), message
        blamed = (name for pattern, name in self.BLAMED.items() if re.search(pattern, message))
        return next(blamed, WHOLE_FORM), message

    def _note(self, location: Location, cause: str, status: int, field_id: str | None) -> None:
        placed, message = self.place(location, self.desk.words(cause))
        self.refuse(field_id or placed, for_page(message), status)

    def _control(self, id_: str, name: str, field: Field, texts: list[str]) -> Control:
        is_first = next(iter(self.mistakes), None) == id_
        return Control(id_, name, field, texts, self.mistakes.get(id_), is_first)


def _with_upload(kept: list[str], upload: str) -> list[str]:
    """It takes the place of a file of its name, such as one that a spec named."""
    names = [re.sub(r"\W+", "-", plain_name(each)).lower() for each in (*kept, upload)]
    at = names.index(names[-1])
    return [*kept[:at], upload, *kept[at + 1 :]]
