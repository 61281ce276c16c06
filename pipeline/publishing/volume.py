"""Makes one volume's files, in memory. It needs no database, so other processes can do it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
from pipeline.publishing.recipes import digest_of_spec, recipe_of
from pipeline.publishing.screen import for_screen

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
    return Made(manifest, files | {manifests.FILE: manifest.as_bytes()})


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pauses garbage collection, which would otherwise scan the many elements over and over.

    One collection of the new objects at the end keeps memory from growing with each volume.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
            gc.collect(0)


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
        zip(
            manuscript.puzzles, manuscript.dates, plan.puzzle_slots, plan.answer_slots, strict=True
        ),
    )
    return Manifest(
        title=spec.title,
        series=spec.series_name,
        language=spec.language,
        level_names={level: plan.frame.words.level(level) for level in manuscript.levels},
        volume=manuscript.volume,
        pages=plan.pages,
        printer=spec.printer,
        trim=spec.trim_name,
        binding=spec.binding,
        isbn=spec.isbn_of(manuscript.volume),
        paper=spec.paper,
        large_print=spec.large_print,
        spine=round(spine_width(plan, manuscript), 6),
        print_cost=spec.print_cost(plan.pages),
        recipe=digest,
        files={name: sha256(data).hexdigest() for name, data in files.items()},
        puzzles=[
            Entry(
                number=n,
                page=slot.page,
                answer_page=answer.page,
                date=day.isoformat() if day else None,
                **values_of(puzzle),
            )
            for n, (puzzle, day, slot, answer) in enumerate(places, 1)
        ],
    )


def _digest_of_inputs(manuscript: Manuscript) -> str:
    """The files do not depend on the number of volumes."""
    spec, volume = manuscript.spec, manuscript.volume
    own = spec.isbn_of(volume), manuscript.label, manuscript.date, manuscript.puzzles
    return recipe_of(digest_of_spec(spec, but={"volumes", "isbn"}), own)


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
