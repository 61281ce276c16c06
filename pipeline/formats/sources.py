"""Opens an input (a file, `-` or a puzzle itself), decodes it and splits it into lines."""

import gzip
import io
import os.path
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import charset_normalizer

from pipeline.errors import PressError

BLOCK = 1 << 18
LONGEST_LINE = 1 << 20

_SAMPLE = 1 << 16
_LITERAL = re.compile(
    r"\s*(?:\w+\s*=\s*)?[\[{].*|\dx\dx?:.*|.*bd=.*|(?:[^.0-9_*x/-]{0,3}[.0-9_*x-]){16}[^/]*",
    re.DOTALL,
)
_LARGE = re.compile(r"[0-9A-Ga-g._*x\s,-]{120,}")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def is_literal(name: str) -> bool:
    """Returns True if an input is a puzzle itself, and no file has that name."""
    looks_like_file = re.search(r"\.[a-wyz][a-z]{1,9}$", name, re.IGNORECASE)
    is_grid = _LARGE.fullmatch(name) or (not looks_like_file and _LITERAL.fullmatch(name))
    return bool(is_grid) and not os.path.lexists(name)


def source_name(name: str) -> str:
    return "<stdin>" if name == "-" else "<argument>" if is_literal(name) else name


def absolute_name(name: str) -> str:
    """Returns a name by which the input can be found from any folder."""
    return name if name == "-" or is_literal(name) else str(Path(name).absolute())


def require_readable(name: str) -> None:
    if name == "-" or is_literal(name):
        return
    if not os.access(name, os.R_OK) or Path(name).is_dir():
        cause = "not a readable file" if os.path.lexists(name) else "no such file"
        raise PressError(f"{name[:200]}: {cause}.")


@contextmanager
def open_bytes(name: str) -> "Iterator[io.BufferedReader[Any]]":
    """Opens an input as bytes, and decompresses it if it is gzipped."""
    raw: io.BytesIO | io.FileIO
    if is_literal(name):
        raw = io.BytesIO(name.encode(errors="replace"))
    else:
        raw = io.FileIO(sys.stdin.fileno() if name == "-" else name, closefd=name != "-")
    with io.BufferedReader(raw, _SAMPLE) as stream:
        try:
            is_packed = stream.peek(2).startswith(b"\x1f\x8b")
            yield io.BufferedReader(gzip.GzipFile(fileobj=stream), _SAMPLE) if is_packed else stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise PressError(f"{source_name(name)}: damaged gzip: {error}.") from None


def as_text(stream: "io.BufferedReader[Any]") -> TextIO:
    guess = charset_normalizer.from_bytes(
        stream.peek(_SAMPLE), threshold=1, cp_isolation=_ENCODINGS
    ).best()
    return io.TextIOWrapper(
        stream, guess.encoding if guess and guess.encoding != "ascii" else "utf_8", errors="replace"
    )


def blocks_of(text: TextIO, source: str) -> Iterator[str]:
    """Yields the text in blocks of whole lines."""
    line = 1
    while block := text.read(BLOCK):
        line += block.count("\n")
        rest = text.readline(LONGEST_LINE)
        if len(rest) + len(block) - block.rfind("\n") > LONGEST_LINE:
            raise PressError(f"{source}:{line}: a line may have {LONGEST_LINE:,} characters.")
        line += 1
        yield (block + rest).removeprefix("\ufeff").removesuffix("\n") + "\n"
