"""Cuts a font down to the glyphs of one PDF, because fpdf2 is slow to load a whole one."""

import string
import tempfile
from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from pipeline.model.layout import SYMBOLS

# A subset has all of one of these, so that it serves for many PDFs.
_OF_GRIDS = frozenset(f"0{SYMBOLS}")
_COMMON = frozenset(f"{string.ascii_letters}{string.digits}{string.punctuation} ©")


@contextmanager
def subset_of(font: Path, characters: Set[str]) -> Iterator[Path]:
    wanted = _OF_GRIDS if characters <= _OF_GRIDS else _COMMON.union(characters)
    with tempfile.NamedTemporaryFile(suffix=".ttf") as file:
        file.write(_cut(font, font.stat().st_ctime_ns, wanted))
        file.flush()
        yield Path(file.name)


@lru_cache(64)
def _cut(file: Path, _: int, characters: frozenset[str]) -> bytes:
    """The second argument tells a file from an earlier one of its name."""
    options = subset.Options(layout_features=[], hinting=False, notdef_outline=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "vhea", "vmtx"]
    cutter, smaller = subset.Subsetter(options), BytesIO()
    cutter.populate(text="".join(characters))
    with TTFont(file, fontNumber=0, lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        cutter.subset(font)
        font.save(smaller)
    return smaller.getvalue()
