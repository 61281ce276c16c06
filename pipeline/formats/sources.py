"""Turns an INPUT (a file, `-` or a puzzle itself) into text."""

import io
import os.path
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from pipeline.errors import PressError

BLOCK = 1 << 18
LONGEST_LINE = 1 << 20

_LITERAL = re.compile(r"\s*\[.*|(?:[^.0-9_*x-]{0,3}[.0-9_*x-]){16}[^/]*", re.DOTALL)


def is_literal(name: str) -> bool:
    """Whether an INPUT is a puzzle itself. A file of that name comes first."""
    looks_like_file = re.search(r"\.[a-z]{2,10}$", name, re.IGNORECASE)
    return not os.path.lexists(name) and not looks_like_file and bool(_LITERAL.fullmatch(name))


def source_name(name: str) -> str:
    return "<stdin>" if name == "-" else "<argument>" if is_literal(name) else name


def whereabouts(name: str) -> str:
    """The INPUT as it can be found from any folder."""
    return name if name == "-" or is_literal(name) else str(Path(name).absolute())


def require_readable(name: str) -> None:
    if name == "-" or is_literal(name):
        return
    if os.path.isdir(name) or not os.access(name, os.R_OK):  # noqa: PTH112
        cause = "not a readable file" if os.path.lexists(name) else "no such file"
        raise PressError(f"{name}: {cause}.")


@contextmanager
def open_text(name: str) -> Iterator[TextIO]:
    if is_literal(name):
        yield io.StringIO(name, newline=None)
        return
    path = sys.stdin.fileno() if name == "-" else Path(name)
    with io.BufferedReader(io.FileIO(path, closefd=name != "-"), 1 << 16) as binary:
        guess = charset_normalizer.from_bytes(binary.peek(1 << 16)).best()
        encoding = guess.encoding if guess else "utf_8"
        encoding = "utf_8_sig" if encoding in ("ascii", "utf_8") else encoding
        yield io.TextIOWrapper(binary, encoding, errors="replace")


def blocks_of(text: TextIO, source: str) -> Iterator[str]:
    """The text in blocks of whole lines."""
    line = 1
    while block := text.read(BLOCK):
        line += block.count("\n")
        rest = text.readline(LONGEST_LINE)
        if len(rest) == LONGEST_LINE:
            raise PressError(f"{source}:{line}: a line may have {LONGEST_LINE:,} characters.")
        line += 1
        yield (block + rest).removesuffix("\n") + "\n"
