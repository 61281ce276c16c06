"""Writes a volume's folder."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from pipeline.books.drawing import draw
from pipeline.books.layout import PAGE, lay_out
from pipeline.formats.files import written_whole
from pipeline.records import Puzzle


def write_volume(folder: Path, title: str, puzzles: Sequence[Puzzle]) -> None:
    pages, places = lay_out(title, puzzles)
    records = [place._asdict() | asdict(p) for place, p in zip(places, puzzles, strict=True)]
    manifest = {"title": title, "pages": len(pages), "puzzles": records}
    with written_whole(folder / "interior.pdf") as file:
        file.write(draw(pages, PAGE, title))
    with written_whole(folder / "manifest.json") as file:
        file.write(json.dumps(manifest, indent=2).encode())
