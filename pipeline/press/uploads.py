"""Keeps the files that are uploaded to a desk. A request names one by its id, never by a path.

An id is the file's name with a digest of its bytes in it, such as `logo.0123456789abcdef.png`.
"""

import hashlib
import re
import shutil
import tempfile
import unicodedata
from pathlib import Path, PureWindowsPath
from typing import IO, Any

import tomli_w
from PIL import Image

from pipeline.errors import NotFound, PressError, file_errors
from pipeline.formats.binary import binary_format
from pipeline.formats.reading import read_chunks
from pipeline.formats.sources import GZIP
from pipeline.publishing.own_files import with_files
from pipeline.publishing.spec_files import read_keys
from pipeline.publishing.theme import is_theme_file, with_plain_keys
from pipeline.publishing.toml_files import read_toml

MOST_PIXELS = 60_000_000

_SMALL_FILE = 1 << 20
_ID = re.compile(r"([\w-]{1,50})\.([0-9a-f]{16})(\.[a-z0-9]{1,10})")
_PICTURE_KEYS = ("logo", "cover_image", "cover_front", "cover_wrap")
# Pillow knows many more, and hands some of them to other programs.
_PICTURE_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")


def plain_name(upload: str) -> str:
    """Gives the name that an upload came with. Any other text is left as it is."""
    return f"{found[1]}{found[3]}" if (found := _ID.fullmatch(upload)) else upload


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, name: str, stream: IO[bytes]) -> str:
        """Keeps a file, and gives its id. The same file always gets the same one."""
        given = PureWindowsPath(plain_name(unicodedata.normalize("NFC", name)))
        stem = re.sub(r"[^\w-]+", "-", given.stem).strip("-")[:50] or "file"
        suffix = given.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", given.suffix) else ""
        with file_errors():
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as staging:
                with Path(staging, "file").open("w+b") as copy:
                    shutil.copyfileobj(stream, copy)
                    if not copy.tell():
                        raise PressError(f"{stem}{suffix} is empty.")
                    copy.seek(0)
                    digest = hashlib.file_digest(copy, "sha256").hexdigest()[:16]
                path = self._folder / digest / f"{stem}{suffix or '.txt'}"
                if not path.exists():
                    path.parent.mkdir(exist_ok=True)
                    Path(staging, "file").replace(path)
        return self._id_of(path)

    def path(self, upload: str) -> Path:
        found = _ID.fullmatch(upload)
        if not found or not (path := self._folder / found[2] / plain_name(upload)).is_file():
            raise NotFound(
                f"{plain_name(upload)[:80]} is not on the desk. Upload it, or leave it out."
            )
        return path

    def with_puzzles(self, upload: str, kind: str | None) -> Path:
        """Refuses at once what plainly holds no puzzles. Only its job reads a large file."""
        with (path := self.path(upload)).open("rb") as file:
            start = file.read(16)
        is_small = path.stat().st_size <= _SMALL_FILE and not start.startswith(GZIP)
        if is_small or binary_format(start):
            any(map(len, read_chunks([str(path)], kind, 1, [path.name])))
        return path

    def spec_in(self, upload: str) -> dict[str, Any]:
        """Reads an uploaded spec. A path in it is cut down to a name, which leads to no file."""
        keys = read_keys(self.path(upload))
        if isinstance(theme := keys.get("theme"), str):
            keys["theme"] = PureWindowsPath(theme).name
        return with_files(keys, lambda _, path: PureWindowsPath(path).name)

    def with_paths(self, keys: dict[str, Any]) -> dict[str, Any]:
        """Puts each upload's path in the place of its id. An error begins with the key at fault."""

        def path_of(name: str, upload: Path) -> Path:
            key = name.partition("-")[0]
            try:
                path = self.path(str(upload))
                if key in _PICTURE_KEYS and path.suffix != ".pdf":
                    _require_picture(path)
            except PressError as error:
                raise PressError(f"{key}: {error}") from None
            return path

        if isinstance(theme := keys.get("theme"), str) and is_theme_file(theme):
            theme = read_toml(path_of("theme", Path(theme)), "theme")
        own = {"theme": with_plain_keys(theme)} if isinstance(theme, dict) else {}
        return with_files(keys | own, path_of)

    def with_ids(self, keys: dict[str, Any]) -> dict[str, Any]:
        """Undoes `with_paths`. Of a file that was never uploaded, only the name is left."""

        def id_of(_: str, path: Path) -> str:
            return self._id_of(path) if path.parent.parent == self._folder else path.name

        return with_files(keys, id_of)

    def add_theme(self, keys: dict[str, Any]) -> str:
        """Keeps a theme that a spec has within it as a file, which a form can name."""
        with tempfile.SpooledTemporaryFile() as file:
            tomli_w.dump(keys or {"based_on": "modern"}, file)
            file.seek(0)
            return self.add("theme.toml", file)

    def _id_of(self, path: Path) -> str:
        return f"{path.stem}.{path.parent.name}{path.suffix}"


def _require_picture(path: Path) -> None:
    try:
        with Image.open(path, formats=_PICTURE_FORMATS) as image:
            pixels = image.width * image.height
    except Image.DecompressionBombError:
        pixels = MOST_PIXELS + 1
    except (OSError, ValueError):
        raise PressError(
            f"{path.name} is not a picture. Save it as PNG, JPEG, TIFF, WebP or PDF."
        ) from None
    if pixels > MOST_PIXELS:
        raise PressError(f"{path.name} is too large. A picture may have {MOST_PIXELS:,} pixels.")
