"""Reads what a build has left in its folder."""

import json
from pathlib import Path

import pypdfium2

JAPANESE_FONT = Path("/usr/share/fonts/opentype/ipaexfont-gothic/ipaexg.ttf")


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")}


def records(folder):
    manifests = [*Path(folder).glob("manifest.json"), *sorted(Path(folder).glob("*/manifest.json"))]
    return [record for path in manifests for record in json.loads(path.read_text())["puzzles"]]


def ids(folder):
    return [record["id"] for record in records(folder)]


def stock(press):
    """Counts the puzzles that are stored, and those that are used."""
    return tuple(sum(getattr(row, name) for row in press.stats()) for name in ("total", "used"))


def text_of(pdf):
    """Gives the text of each page."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.get_textpage().get_text_bounded() for page in document]
