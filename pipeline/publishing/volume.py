"""Makes one volume's files, in memory. It needs no database, so other processes can do it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import FailedProof, PressError
from pipeline.figures.elements import INCH
from pipeline.model.records import values_of
from pipeline.publishing import manifest as manifests
from pipeline.publishing.covers import Cover, spine_width
from pipeline.publishing.manifest import Entry, Manifest
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.interior import typeset
from pipeline.publishing.pages.plan import Plan, plan_book
from pipeline.publishing.pdf import Sheet, draw
from pipeline.publishing.proof.checks import faults_of
from pipeline.publishing.screen import for_screen
from pipeline.publishing.spec import FILE_KEYS

# A volume counts as written once it has its manifest, so that comes last.
FILES = ("interior.pdf", "cover.pdf", "screen.pdf", manifests.FILE)


class Made(NamedTuple):
    manifest: Manifest
    files: dict[str, bytes]  # There are none if the volume's folder is up to date.


def make_volume(manuscript: Manuscript, folder: Path) -> Made:
    """Typesets and proofs a volume, unless the folder already holds just what that would give."""
    digest = _digest_of_inputs(manuscript)
    if found := _up_to_date(folder, digest):
        return Made(found, {})
    plan = plan_book(manuscript.spec)
    with _collector_paused():
        files = _render(plan, manuscript)
        manifest = _describe(plan, manuscript, digest, files)
        faults = faults_of(manifest, files["interior.pdf"], files["cover.pdf"])
    if faults:
        raise FailedProof(f"{manuscript.full_title} failed its proof: {'; '.join(faults[:5])}.")
    return Made(manifest, files | {manifests.FILE: manifest.model_dump_json(indent=1).encode()})


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pauses garbage collection, which would otherwise scan the many elements over and over.

    One collection at the end keeps memory from growing with each volume.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
            gc.collect()


def _render(plan: Plan, manuscript: Manuscript) -> dict[str, bytes]:
    frame, rules = plan.frame, manuscript.spec.rules
    about = frame.fonts, manuscript.full_title, manuscript.spec.author, manuscript.date
    pages, sheet = (
        typeset(plan, manuscript),
        Sheet(frame.width, frame.height, rules.interior_bleed * INCH, trim_box=rules.trim_box),
    )
    interior, cover = draw(pages, sheet, *about), Cover(plan, manuscript)
    return {
        "interior.pdf": interior,
        "cover.pdf": draw(
            [cover.page()], Sheet(cover.width, cover.height, cover.bleed, rules.cmyk_cover), *about
        ),
        "screen.pdf": for_screen(interior, pages, sheet),
    }


def _describe(plan: Plan, manuscript: Manuscript, digest: str, files: dict[str, bytes]) -> Manifest:
    spec, places = (
        manuscript.spec,
        zip(manuscript.puzzles, plan.puzzle_slots, plan.answer_slots, strict=True),
    )
    return Manifest(
        title=spec.title,
        volume=manuscript.volume,
        pages=plan.pages,
        printer=spec.printer,
        trim=spec.trim_name,
        paper=spec.paper,
        large_print=spec.large_print,
        spine=round(spine_width(plan, manuscript), 6),
        print_cost=spec.print_cost(plan.pages),
        recipe=digest,
        files={name: sha256(data).hexdigest() for name, data in files.items()},
        puzzles=[
            Entry(number=number, page=slot.page, answer_page=answer.page, **values_of(puzzle))
            for number, (puzzle, slot, answer) in enumerate(places, 1)
        ],
    )


def _digest_of_inputs(manuscript: Manuscript) -> str:
    """Hashes everything that the files depend on, which does not include the number of volumes."""
    spec, files = manuscript.spec, FILE_KEYS
    keys = spec.model_dump_json(exclude={"volumes", "isbn", "seed", *files})
    isbn = spec.isbn[manuscript.volume - 1 : manuscript.volume]
    digest = sha256(
        _typesetting_code()
        + repr((keys, isbn, manuscript.label, manuscript.date, manuscript.puzzles)).encode()
    )
    for key in sorted(files):
        digest.update(key.encode() + (path.read_bytes() if (path := getattr(spec, key)) else b""))
    return digest.hexdigest()


@cache
def _typesetting_code() -> bytes:
    """Returns the typesetting code. It is hashed so that a release that changes it rebuilds."""
    return b"".join(
        path.read_bytes()
        for path in sorted(
            path
            for folder in ("figures", "kinds", "publishing")
            for path in (Path(__file__).parents[1] / folder).rglob("*.py")
        )
    )


def _up_to_date(folder: Path, digest: str) -> Manifest | None:
    with suppress(OSError, PressError):
        found = Manifest.read(folder)
        hashes = (
            (sha256((folder / name).read_bytes()).hexdigest(), old)
            for name, old in found.files.items()
        )
        if found.recipe == digest and all(now == old for now, old in hashes):
            return found
    return None
