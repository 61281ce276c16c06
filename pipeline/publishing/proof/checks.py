"""Checks a volume's PDFs against its manifest and its printer's rules."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pipeline.kinds import KINDS, layout_of
from pipeline.publishing.manifest import Entry, Manifest
from pipeline.publishing.printers import LARGE_TYPE, LEAST_LINE, LEAST_TYPE, PRINTERS, trim_size
from pipeline.publishing.proof.grids import PrintedGrid, read_grids
from pipeline.publishing.proof.ink import Ink, Stroke, Word, read_ink
from pipeline.publishing.proof.solver import solutions

_INCH = 72
_TOLERANCE = 0.02  # This is in points.
_MOST_BLANKS = 2
_COVER_SAFETY = 0.125


def faults_of(manifest: Manifest, interior: bytes, cover: bytes) -> list[str]:
    """Returns a description of every fault in a volume, or an empty list if it has none."""
    faults: list[str] = []
    printed: dict[tuple[int, int | None], list[PrintedGrid]] = defaultdict(list)
    blanks = pages = 0
    for pages, ink in enumerate(read_ink(interior), 1):
        blanks = 0 if ink.words or ink.strokes or ink.others else blanks + 1
        found = [*_print_quality_faults(manifest, ink), *_page_faults(manifest, ink, pages)]
        found += [f"more than {_MOST_BLANKS} blank pages in a row"] * (blanks > _MOST_BLANKS)
        faults += (f"page {pages}: {fault}" for fault in found)
        for grid in read_grids(ink):
            printed[pages, grid.number].append(grid)
    faults += _length_faults(manifest, pages, last_is_blank=blanks > 0)
    for entry in manifest.puzzles:
        puzzle, answer = (
            printed.pop((page, entry.number), []) for page in (entry.page, entry.answer_page)
        )
        faults += (
            f"puzzle {entry.number}: {fault}" for fault in _puzzle_faults(entry, puzzle, answer)
        )
    for (page, number), grids in printed.items():
        if number is not None or not all(map(_is_proper_example, grids)):
            faults.append(f"page {page}: a grid that the manifest does not list")
    return faults + [f"cover: {fault}" for fault in _cover_faults(manifest, list(read_ink(cover)))]


def _puzzle_faults(
    entry: Entry, puzzles: list[PrintedGrid], answers: list[PrintedGrid]
) -> Iterator[str]:
    if len(puzzles) != 1 or len(answers) != 1:
        yield f"not found once on page {entry.page} and once on page {entry.answer_page}"
        return
    (puzzle,), (answer,), layout = puzzles, answers, layout_of(entry)
    if not all(
        grid.has_boxes_of(layout) and grid.has_shading_of(layout) for grid in (puzzle, answer)
    ):
        yield f"its boxes or shading are not those of a {entry.kind} grid"
    if puzzle.cells != entry.puzzle:
        yield f"the grid on page {entry.page} is not the one in the manifest"
    if answer.cells != entry.solution:
        yield f"the answer on page {entry.answer_page} is not the one in the manifest"
    if len(puzzle.cells) == layout.cell_count and set(puzzle.cells) <= {".", *layout.symbols}:
        found = solutions(layout, puzzle.cells)
        if len(found) != 1:
            yield f"as printed, it has {'several solutions' if found else 'no solution'}"
        elif found != [answer.cells]:
            yield "the printed answer does not solve it"
    if entry.id not in puzzle.notes or entry.level.capitalize() not in puzzle.notes:
        yield "its id or level is not printed with it"
    if not re.search(rf"Answer \D+{entry.answer_page}\b", puzzle.notes):
        yield f"it does not point to its answer on page {entry.answer_page}"


def _is_proper_example(grid: PrintedGrid) -> bool:
    """Checks an example's grid, whose shading may show its kind or only point out some lines."""
    layouts = [kind.layout for kind in KINDS.values() if grid.has_boxes_of(kind.layout)]
    shown = [layout for layout in layouts if grid.has_shading_of(layout)]
    return any(
        set(grid.cells) <= {".", *layout.symbols} and len(solutions(layout, grid.cells)) == 1
        for layout in shown or [layout for layout in layouts if not layout.shaded]
    )


def _print_quality_faults(manifest: Manifest, ink: Ink) -> Iterator[str]:
    least = LARGE_TYPE if manifest.large_print else LEAST_TYPE
    if ink.loose_fonts:
        yield "a font is not embedded"
    if min(ink.sizes, default=least) < least - _TOLERANCE:
        yield f"type of {min(ink.sizes):.1f} pt, below {least:g}"
    if (thinnest := min((s.weight for s in ink.strokes), default=1)) < LEAST_LINE - _TOLERANCE:
        yield f"a line of {thinnest:.2f} pt, below {LEAST_LINE}"
    if ink.annotations:
        yield "annotations, which printers refuse"


def _page_faults(manifest: Manifest, ink: Ink, page: int) -> Iterator[str]:
    rules, (width, height) = PRINTERS[manifest.printer], trim_size(manifest.trim)
    if not _has_size(ink, width, height, rules.interior_bleed):
        yield f"its size is not {manifest.trim}"
    elements: list[Word | Stroke] = [*ink.words, *ink.strokes, *ink.others]
    if not elements:
        return
    left, right = min(m.left for m in elements), ink.width - max(m.right for m in elements)
    top, bottom = min(m.top for m in elements), ink.height - max(m.bottom for m in elements)
    inside, outside = (left, right) if page % 2 else (right, left)
    if inside < rules.gutter(manifest.pages) * _INCH - _TOLERANCE:
        yield f"ink in the gutter, {inside / _INCH:.3f} in from the fold"
    if min(outside, top, bottom) < rules.margin * _INCH - _TOLERANCE:
        yield f"ink in the margin, {min(outside, top, bottom) / _INCH:.3f} in from the edge"


def _length_faults(manifest: Manifest, pages: int, last_is_blank: bool) -> Iterator[str]:
    rules = PRINTERS[manifest.printer]
    if pages != manifest.pages:
        yield f"{pages} pages, where the manifest has {manifest.pages}"
    if pages % 2 or not rules.fewest_pages <= pages <= rules.most_pages(
        manifest.trim, manifest.paper
    ):
        yield f"{rules.name} does not take {pages} pages"
    if rules.last_page_blank and not last_is_blank:
        yield "the last page is not blank"


def _cover_faults(manifest: Manifest, sheets: list[Ink]) -> Iterator[str]:
    if len(sheets) != 1:
        yield f"{len(sheets)} pages instead of one"
        return
    (ink,), rules, (width, height) = sheets, PRINTERS[manifest.printer], trim_size(manifest.trim)
    yield from _print_quality_faults(manifest, ink)
    if not _has_size(
        ink, 2 * width + manifest.spine if rules.wraps else width, height, rules.cover_bleed
    ):
        yield "its size does not match the trim, spine and bleed"
    safe, fold = _COVER_SAFETY * _INCH, width * _INCH
    clear, other_fold = rules.spine_clearance * _INCH, fold + manifest.spine * _INCH
    barcode_left, barcode_top = (
        fold - (0.25 + rules.barcode[0]) * _INCH,
        ink.height - (0.25 + rules.barcode[1]) * _INCH,
    )
    for word in ink.words:
        if min(word.left, word.top, ink.width - word.right, ink.height - word.bottom) < safe:
            yield f"{word.text!r} is too near the edge"
        elif rules.wraps and any(
            word.left < x + clear and word.right > x - clear for x in (fold, other_fold)
        ):
            yield f"{word.text!r} is too near a fold"
        elif rules.wraps and barcode_left < word.right < fold and word.bottom > barcode_top:
            yield f"{word.text!r} is where the barcode goes"
    first = manifest.puzzles[0].puzzle
    if any(grid.cells != first for grid in read_grids(ink)):
        yield "its grid is not the book's first puzzle"


def _has_size(ink: Ink, width: float, height: float, bleed: float) -> bool:
    pairs = zip((ink.width, ink.height, ink.bleed), (width, height, bleed), strict=True)
    return all(abs(points - inches * _INCH) < 0.1 for points, inches in pairs)
