"""Checks a volume's PDFs against its printer's rules."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import pypdfium2

from pipeline.publishing.manifest import Manifest
from pipeline.publishing.printers import LARGE_TYPE, LEAST_TYPE, trim_size
from pipeline.publishing.proof.barcodes import bar_faults, barcode_area, is_in, isbn_words
from pipeline.publishing.proof.common import (
    INCH,
    TOLERANCE,
    has_size,
    print_quality_faults,
)
from pipeline.publishing.proof.ink import Ink, Stroke, Word
from pipeline.publishing.proof.pdfx import pdfx_faults


def file_faults(manifest: Manifest, pdf: bytes) -> Iterator[str]:
    """Checks what is asked of the interior or the cover as a whole file."""
    if not (manifest.rules.pdfx or (manifest.isbn and manifest.rules.wraps)):
        return
    with pypdfium2.PdfDocument(pdf) as document:
        is_cover = len(document) == 1  # An interior has an even number of pages.
        if is_cover and manifest.isbn:
            yield from bar_faults(manifest, document[0])
    if manifest.rules.pdfx:
        yield from pdfx_faults(pdf, manifest.rules, grey_only=not is_cover)


def _print_quality_faults(manifest: Manifest, ink: Ink) -> Iterator[str]:
    yield from print_quality_faults(ink, LARGE_TYPE if manifest.large_print else LEAST_TYPE)
    if ink.least_dpi < manifest.rules.least_dpi - 0.5:
        yield f"a picture of {ink.least_dpi:.0f} dots an inch, where printers ask for 300"


def page_faults(manifest: Manifest, ink: Ink, page: int) -> Iterator[str]:
    yield from _print_quality_faults(manifest, ink)
    rules, (width, height) = manifest.rules, trim_size(manifest.trim)
    if not has_size(ink, width, height, rules.interior_bleed):
        yield f"its size is not {manifest.trim}"
    if not (marks := [*ink.words, *map(_true_bounds, ink.lines), *ink.others]):
        return
    lefts, tops, rights, bottoms = islice(zip(*marks, strict=False), 4)
    left, right = min(lefts), ink.width - max(rights)
    top, bottom = min(tops), ink.height - max(bottoms)
    inside, outside = (left, right) if page % 2 else (right, left)
    if inside < rules.gutter(manifest.pages) * INCH - TOLERANCE:
        yield f"ink in the gutter, {inside / INCH:.3f} in from the fold"
    if min(outside, top, bottom) < rules.margin * INCH - TOLERANCE:
        yield f"ink in the margin, {min(outside, top, bottom) / INCH:.3f} in from the edge"


@lru_cache(1024)
def _true_bounds(stroke: Stroke) -> Stroke:
    """PDFium allows a line its whole weight on each side, which is twice what it takes."""
    left, top, right, bottom = stroke[:4]
    half = stroke.weight / 2
    return stroke._replace(
        left=left + half, top=top + half, right=right - half, bottom=bottom - half
    )


def length_faults(manifest: Manifest, pages: int, last_is_blank: bool) -> Iterator[str]:
    rules = manifest.rules
    if pages != manifest.pages:
        yield f"{pages} pages, where the manifest has {manifest.pages}"
    if pages % 2 or not rules.fewest_pages <= pages <= rules.most_pages(
        manifest.trim, manifest.paper
    ):
        yield f"{rules.name} does not take {pages} pages"
    if rules.last_page_blank and not last_is_blank:
        yield "the last page is not blank"


def cover_faults(manifest: Manifest, sheets: list[Ink]) -> Iterator[str]:
    if len(sheets) != 1:
        yield f"{len(sheets)} pages instead of one"
        return
    (ink,), rules = sheets, manifest.rules
    width, height = rules.cover_panel(manifest.trim)
    of_isbn = isbn_words(manifest, ink)
    words = [word for word in ink.words if word not in of_isbn]
    yield from _print_quality_faults(manifest, replace(ink, sizes={word.size for word in words}))
    if any(word.size < LEAST_TYPE - TOLERANCE for word in of_isbn):
        yield f"the barcode's type is below {LEAST_TYPE:g} pt"
    printed = "".join(filter(str.isdecimal, "".join(word.text for word in of_isbn)))
    if of_isbn and printed != 2 * "".join(filter(str.isdecimal, manifest.isbn or "")):
        yield "the digits at the barcode are not the ISBN"
    if not has_size(
        ink, 2 * width + manifest.spine if rules.wraps else width, height, rules.cover_bleed
    ):
        yield "its size does not match the trim, spine and bleed"
    least, most = rules.spine_limits(manifest.pages, manifest.paper)
    if not least - 1e-6 <= manifest.spine <= most + 1e-6:
        yield (
            f"a spine of {manifest.spine:g} in, where {manifest.pages} pages make "
            f"{'about ' * rules.spine_is_estimate}{rules.spine(manifest.pages, manifest.paper):.3f}"
        )
    for word in words:
        if fault := _misplaced(manifest, ink, word):
            yield f"{word.text!r} is {fault}"


def _misplaced(manifest: Manifest, ink: Ink, word: Word) -> str | None:
    rules = manifest.rules
    edge = min(word.left, word.top, ink.width - word.right, ink.height - word.bottom)
    if edge < rules.cover_safety * INCH - TOLERANCE:
        return f"too near the edge: {edge / INCH:.3f} in, and the least is {rules.cover_safety:g}"
    if not rules.wraps:
        return None

    def touches(start: float, end: float) -> bool:
        return word.left < end and word.right > start

    fold = rules.cover_panel(manifest.trim)[0] * INCH
    other_fold = fold + manifest.spine * INCH
    clear, hinge = rules.spine_clearance * INCH, rules.hinge * INCH
    if any(touches(x - clear, x + clear) for x in (fold, other_fold)):
        return "too near a fold"
    if hinge and (touches(fold - hinge, fold) or touches(other_fold, other_fold + hinge)):
        return "on a hinge"
    if touches(fold, other_fold) and manifest.pages < rules.spine_text_pages:
        return f"on the spine, which takes text from {rules.spine_text_pages} pages"
    if (manifest.isbn or rules.adds_barcode) and is_in(barcode_area(manifest), word):
        return "where the barcode goes"
    return None
