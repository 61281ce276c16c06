"""Writes records to a stream, to one file, or to a folder of parts."""

import gzip
import os.path
import posixpath
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING, Any, BinaryIO, Self, cast

from pipeline.errors import PressError
from pipeline.formats.sources import absolute_name
from pipeline.formats.streams import WholeWrites
from pipeline.formats.tabular import Format, View, parquet_writing
from pipeline.storage import is_url, storage_of
from pipeline.storage.files import output_name

if TYPE_CHECKING:
    from pipeline.storage.base import Storage

PART_BYTES = 64 << 20  # A part that is written in order ends once it has had so many.
SUCCESS, PROBLEMS, UNFINISHED = "_SUCCESS", "_PROBLEMS", "_UNFINISHED-"

_BY_EXTENSION = {".csv": Format.CSV, ".jsonl": Format.JSONL, ".parquet": Format.PARQUET}
# A file with one of these names would be taken for a format that answers are not written in.
_MISLEADING = (".xlsx", ".json", ".tsv", ".xml", ".ipuz", ".opensudoku", ".svg", ".png", ".pdf")
_OURS = re.compile(
    rf"part-(\d{{6,}})\.(txt|csv|jsonl|parquet)|{SUCCESS}|{PROBLEMS}|{UNFINISHED}\w+"
)


@dataclass(frozen=True)
class Output:
    """Where answers go. `name` is None for a stream, and ends with a slash for a folder."""

    name: str | None
    form: Format

    @classmethod
    def named(cls, name: str, form: Format | None, inputs: Sequence[str]) -> Self:
        """Takes the format from the extension unless one is given, and refuses a bad name."""
        is_folder = output_name(name).endswith("/")
        extension = "" if is_folder else PurePosixPath(name.lower().removesuffix(".gz")).suffix
        implied = _BY_EXTENSION.get(extension)
        if extension in _MISLEADING and not form:
            raise PressError(f"{name}: answers go to .txt, {', '.join(_BY_EXTENSION)}.")
        if implied and form and implied is not form:
            raise PressError(f"{name}: that name does not suit the format {form}.")
        output = cls(
            absolute_name(name).rstrip("/") + "/" * is_folder, form or implied or Format.LINE
        )
        if output.form is Format.PARQUET:
            parquet_writing()
        output._require_free(name, inputs)
        return output

    @property
    def is_folder(self) -> bool:
        return bool(self.name and self.name.endswith("/"))

    def _require_free(self, name: str, inputs: Sequence[str]) -> None:
        storage, place = storage_of(name)
        for held in filter(None, map(storage.place_of, inputs)):
            folder, file = posixpath.split(held)
            if held == place or (self.is_folder and folder == place and _OURS.fullmatch(file)):
                raise PressError(f"{name}: the output would overwrite an input.")
        if not name or (is_url(name) and not place and not self.is_folder):
            raise PressError("The output needs the name of a file, or of a folder with a slash.")
        if is_url(name) or not os.path.lexists(path := storage.name_of(place)):
            return
        if os.path.isdir(path) and not self.is_folder:  # noqa: PTH112
            raise PressError(f"{name} is a folder. To write parts in it, name it as {name}/.")
        if os.path.isdir(path) != self.is_folder or not (self.is_folder or storage.info(place)):  # noqa: PTH112
            raise PressError(f"{name}: not a {'folder' if self.is_folder else 'regular file'}.")


def write_output(
    output: Output, stream: BinaryIO | None, view: View[Any], bodies: Iterable[bytes]
) -> None:
    """Writes what `view.body` gave. If there is an error before the first, nothing is touched."""
    rest = iter(bodies)
    bodies = chain([next(rest, b"")], rest)
    if output.name is None:
        assert stream
        with encoding(cast(BinaryIO, WholeWrites(stream)), view, output.form) as write:
            for body in bodies:
                write(body)
                stream.flush()
        stream.flush()
    elif output.is_folder:
        _write_parts(
            Parts(*storage_of(output.name), output.form, secrets.token_hex(8)), view, bodies
        )
    else:
        write_file(*storage_of(output.name), view, output.form, bodies)


def write_file(
    storage: "Storage", place: str, view: View[Any], form: Format, bodies: Iterable[bytes]
) -> None:
    """Writes one file, whole or not at all. A name that ends in `.gz` is compressed."""
    with storage.writing(place) as file:
        is_packed = place.lower().endswith(".gz")
        packing = gzip.GzipFile("", "wb", 4, file, mtime=0) if is_packed else nullcontext(file)
        with packing as out, encoding(cast(BinaryIO, out), view, form) as write:
            for body in bodies:
                write(body)


@contextmanager
def encoding(file: IO[bytes], view: View[Any], form: Format) -> Iterator[Callable[[bytes], object]]:
    """Gives a function that takes bodies, and makes of them a whole file of the format."""
    if form is Format.PARQUET:
        with parquet_writing().writing(file, view.types) as write:
            yield write
    else:
        file.write(view.header(form))
        yield file.write


def bodies_in(file: IO[bytes], form: Format) -> Iterator[bytes]:
    """Takes apart bodies that were written end to end, without cutting a record."""
    if form is Format.PARQUET:
        yield from parquet_writing().messages_in(file)
    else:
        yield from iter(lambda: file.read(1 << 20) + file.readline(), b"")


@dataclass(frozen=True)
class Parts:
    """A folder of parts. While a run writes it, an empty file there has that run's token."""

    storage: "Storage"
    folder: str
    form: Format
    token: str

    def place(self, name: str) -> str:
        return posixpath.join(self.folder, name)

    def part(self, number: int) -> str:
        extension = self.form if self.form in _BY_EXTENSION.values() else "txt"
        return self.place(f"part-{number:06}.{extension}")

    def begin(self) -> None:
        """Removes what an earlier run wrote, its `_SUCCESS` first, and leaves any other file."""
        for name in filter(_OURS.fullmatch, self.storage.names_in(self.folder)):
            self.storage.remove(self.place(name))
        self.storage.write(self._marker, b"")

    def require_ours(self) -> None:
        if not self.storage.info(self._marker):
            name = self.storage.name_of(self.folder)
            raise PressError(f"{name}/ was removed, or another run has begun to write there.")

    def remove_from(self, count: int) -> None:
        """Removes the parts beyond the first so many."""
        for found in map(_OURS.fullmatch, self.storage.names_in(self.folder)):
            if found and found[1] and int(found[1]) >= count:
                self.storage.remove(self.place(found[0]))

    def finish(self) -> None:
        """Does nothing if the folder is finished already, or is no longer this run's."""
        if self.storage.info(self._marker):
            self.storage.move(self._marker, self.place(SUCCESS))

    @property
    def _marker(self) -> str:
        return self.place(UNFINISHED + self.token)


def _write_parts(parts: Parts, view: View[Any], bodies: Iterator[bytes]) -> None:
    def one_part(first: bytes) -> Iterator[bytes]:
        size = 0
        for body in chain([first], bodies):
            yield body
            if (size := size + len(body)) >= PART_BYTES:
                break
        parts.require_ours()

    parts.begin()
    for number, first in enumerate(bodies):
        write_file(parts.storage, parts.part(number), view, parts.form, one_part(first))
    parts.finish()
