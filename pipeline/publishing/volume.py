"""Makes one volume's files, in memory. It needs no database, so other processes can do it."""

import gc
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pypdf import PdfWriter

from pipeline.errors import FailedProof, PressError
from pipeline.figures.elements import INCH, Page
from pipeline.model.records import values_of
from pipeline.publishing import manifest as manifests
from pipeline.publishing.covers import Cover
from pipeline.publishing.covers.template import template_of
from pipeline.publishing.finishing import for_printer
from pipeline.publishing.listing import listing_of
from pipeline.publishing.manifest import Entry, Manifest
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.matter.inserts import put_in_inserted
from pipeline.publishing.pages.interior import typeset
from pipeline.publishing.pages.plan import Plan, plan_book
from pipeline.publishing.pdf import Sheet, draw, written
from pipeline.publishing.proof.checks import faults_of
from pipeline.publishing.recipes import digest_of_spec, recipe_of
from pipeline.publishing.screen import for_screen

# A volume counts as written once it has its manifest, so that comes last.
FILES = (
    "interior.pdf",
    "cover.pdf",
    "cover-template.pdf",
    "screen.pdf",
    "listing.txt",
    manifests.FILE,
)

log = logging.getLogger(__name__)


class Made(NamedTuple):
    manifest: Manifest
    files: dict[str, bytes]  # There are none if the volume's folder is up to date.


def make_volume(manuscript: Manuscript, folder: Path) -> Made:
    """Typesets and proofs a volume, unless the folder already holds just what that would give."""
    digest = _digest_of_inputs(manuscript)
    if found := _up_to_date(folder, digest):
        return Made(found, {})
    plan = plan_book(manuscript.spec, manuscript)
    with _collector_paused():
        files, inserted = _render(plan, manuscript)
        manifest = _describe(plan, manuscript, inserted, digest, files)
        faults = faults_of(manifest, files["interior.pdf"], files["cover.pdf"])
    if faults:
        raise FailedProof(f"{manuscript.full_title} failed its proof: {'; '.join(faults[:5])}.")
    return Made(manifest, files | {manifests.FILE: manifest.as_bytes()})


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pauses garbage collection, which would otherwise scan the many elements over and over."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def draw_interior(
    plan: Plan, manuscript: Manuscript, pages: Sequence[Page], first_page: int = 1
) -> PdfWriter:
    """Draws some pages that follow one another, with those of the user's own PDF files."""
    drawn = _draw(plan, manuscript, pages, _interior_sheet(plan, manuscript))
    put_in_inserted(drawn, pages, first_page, plan.frame, manuscript.spec)
    return drawn


def cover_pdf(plan: Plan, manuscript: Manuscript, cover: Cover) -> bytes:
    rules = manuscript.spec.rules
    sheet = Sheet(*cover.panels.trimmed[2:], cover.panels.bleed, rules.cmyk_cover)
    return for_printer(_draw(plan, manuscript, [cover.page()], sheet), sheet, rules)


def _render(plan: Plan, manuscript: Manuscript) -> tuple[dict[str, bytes], list[int]]:
    """Also lists the pages that come from the user's own PDF files."""
    pages, cover = typeset(plan, manuscript), Cover(plan, manuscript)
    drawn, sheet = draw_interior(plan, manuscript, pages), _interior_sheet(plan, manuscript)
    spec, blank = manuscript.spec, Sheet(*cover.panels.trimmed[2:], cover.panels.bleed)
    template = template_of(spec, cover.panels, plan.pages)
    files = {
        "interior.pdf": for_printer(drawn, sheet, spec.rules),
        "cover.pdf": cover_pdf(plan, manuscript, cover),
        "cover-template.pdf": written(_draw(plan, manuscript, [template], blank)),
        "screen.pdf": for_screen(drawn, pages, sheet, manuscript.full_title, spec.author),
        "listing.txt": listing_of(manuscript, plan.pages),
    }
    for warning in cover.warnings:
        log.warning("%s", warning)
    return files, [number for number, page in enumerate(pages, 1) if page.inserted]


def _interior_sheet(plan: Plan, manuscript: Manuscript) -> Sheet:
    return Sheet(plan.frame.width, plan.frame.height, manuscript.spec.rules.interior_bleed * INCH)


def _draw(plan: Plan, manuscript: Manuscript, pages: Sequence[Page], sheet: Sheet) -> PdfWriter:
    title, author = manuscript.full_title, manuscript.spec.author
    return draw(pages, sheet, plan.frame.fonts, title, author, manuscript.date)


def _describe(
    plan: Plan, manuscript: Manuscript, inserted: list[int], digest: str, files: dict[str, bytes]
) -> Manifest:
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
        spine=round(spec.spine_for(plan.pages), 6),
        print_cost=spec.print_cost(plan.pages),
        theme=spec.theme if isinstance(spec.theme, str) else "own",
        show_ids=spec.shows("ids"),
        show_levels=spec.shows("levels"),
        inserted_pages=inserted,
        markets=spec.pricing(plan.pages),
        spine_is_estimate=spec.spine_is_estimate,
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
    return recipe_of(digest_of_spec(spec, but={"volumes", "isbn"}), own, manuscript.siblings)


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
