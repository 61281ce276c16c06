"""A theme is the design of a book's interior and cover, as data. `themes/` has those built in."""

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from pipeline.errors import PressError
from pipeline.publishing.font_files import built_in_fonts
from pipeline.publishing.own_files import is_font_file, with_files
from pipeline.publishing.sections import Line, Model
from pipeline.publishing.toml_files import cause_of, lower_keys, read_toml

THEMES = ("modern", "classic", "large-print", "children")
_FOLDER = Path(__file__).with_name("themes")
_TABLES = ("fonts", "pages", "cover")


def _hexadecimal(colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ValueError("must be like #1d4e89")
    return colour


def _font(name: object) -> Path:
    if is_font_file(name):
        if not Path(str(name)).is_file():
            raise ValueError(f"no such file: {name}")
        return Path(str(name))
    for known, file in built_in_fonts().items():
        if known.lower() == str(name).lower():
            return file
    raise ValueError(f"{name!r} is neither a font file nor one of: {', '.join(built_in_fonts())}")


def plain_name(name: object) -> object:
    """Lets the name of a choice be typed in any case, and with spaces for its hyphens."""
    return re.sub("[ _]", "-", name.strip().lower()) if isinstance(name, str) else name


def _names(value: object) -> object:
    names = value.split(",") if isinstance(value, str) else value
    return [plain_name(name) for name in names if name] if isinstance(names, list) else names


HexColour = Annotated[str, AfterValidator(_hexadecimal)]
FontFile = Annotated[Path, BeforeValidator(_font)]
Hidden = Annotated[list[Literal["ids", "par", "level-marks", "levels"]], BeforeValidator(_names)]
_named = BeforeValidator(plain_name)


class Fonts(Model):
    regular: FontFile
    bold: FontFile
    italic: FontFile
    bold_italic: FontFile
    heading: FontFile
    title: FontFile
    digit: FontFile
    clue: FontFile
    large_digit: FontFile
    large_clue: FontFile


class Pages(Model):
    running_head: Annotated[Literal["rule", "centred", "tab", "bubble"], _named]
    caption: Annotated[Literal["plain", "italic", "bar", "bubble"], _named]
    opener: Annotated[Literal["plain", "frame", "band", "stars"], _named]
    level_marks: Annotated[Literal["dots", "diamonds", "squares", "stars"], _named]
    headings: Annotated[Literal["left", "centre"], _named]
    text_size: float = Field(ge=0.8, le=1.3)
    cell: float = Field(ge=0, le=2)
    digit_size: float = Field(ge=0.4, le=0.5)
    box_lines: float = Field(ge=1, le=1.6)
    round_corners: bool
    bold_clues: bool


class Cover(Model):
    layout: Annotated[Literal["tiles", "frame", "bands", "animals"], _named]
    capitals: bool
    colours: list[tuple[HexColour, HexColour]] = Field(min_length=1, max_length=999)


class Theme(Model):
    about: Line
    large_print: bool
    simple_words: bool
    hide: Hidden
    fonts: Fonts
    pages: Pages
    cover: Cover


def is_theme_file(name: str) -> bool:
    return "." in name or "/" in name


def theme_file(name: object) -> Path:
    """Gives the file of a theme that is built in."""
    if plain_name(name) not in THEMES:
        choices = ", ".join(THEMES)
        raise PressError(f"{name!r} is unknown. Choose from {choices}, or name a .toml file.")
    return _FOLDER / f"{plain_name(name)}.toml"


def stored_form(given: object) -> str | dict[str, Any]:
    """Gives the name of a built-in theme or else its keys, so that a job needs no theme file."""
    if isinstance(given, dict):
        theme_of(keys := with_plain_keys(given))
        return _with_absolute_fonts(keys, Path())
    if not isinstance(given, Path) and not is_theme_file(str(given)):
        return theme_file(given).stem
    file = Path(str(given))
    keys = _with_absolute_fonts(with_plain_keys(read_toml(file, "theme")), file.parent)
    try:
        if not keys:
            raise PressError("it is empty.")
        theme_of(keys)
    except PressError as error:
        raise PressError(f"{file}: {error}") from None
    return keys


def theme_of(stored: str | dict[str, Any]) -> Theme:
    """The keys that a theme leaves out are those of the one that it is `based_on`."""
    return _built_in(stored) if isinstance(stored, str) else _own(json.dumps(stored, default=str))


@lru_cache(16)
def _own(text: str) -> Theme:
    stored = json.loads(text)
    base = _keys_of(theme_file(stored.get("based_on", THEMES[0])).stem)
    keys = base | {key: value for key, value in stored.items() if key != "based_on"}
    keys |= {key: base[key] | keys[key] for key in _TABLES if isinstance(keys[key], dict)}
    try:
        return Theme.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(part for part in first["loc"] if isinstance(part, str))
        raise PressError(f"{key}: {cause_of(first)}.") from None


def with_plain_keys(keys: dict[str, Any]) -> dict[str, Any]:
    return {
        key: lower_keys(value) if isinstance(value, dict) else value
        for key, value in lower_keys(keys).items()
    }


def _with_absolute_fonts(keys: dict[str, Any], folder: Path) -> dict[str, Any]:
    spec = with_files({"theme": keys}, lambda _, path: str((folder / path.expanduser()).absolute()))
    return dict(spec["theme"])


@cache
def _keys_of(name: str) -> dict[str, Any]:
    return read_toml(theme_file(name), "theme")


@cache
def _built_in(name: str) -> Theme:
    return Theme.model_validate(_keys_of(name))
