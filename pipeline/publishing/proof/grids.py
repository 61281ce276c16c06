"""Reads a printed grid: its borders from its lines, and its digits by where they stand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise, product

from pipeline.model.cages import Cage
from pipeline.model.layout import SYMBOLS, Layout, Role
from pipeline.publishing.proof.cages import CageReader, Cell
from pipeline.publishing.proof.frames import NEAR, Ruling, lies_in, rulings_of
from pipeline.publishing.proof.ink import Ink, Stroke, Word

_SYMBOLS = {text: symbol for n, symbol in enumerate(SYMBOLS, 1) for text in (symbol, str(n))}
_RULER = ["1", "2", "3", "4"]
_SYMBOLS |= dict(zip("●▲■★♥☾◆✚✿", SYMBOLS, strict=False))


@dataclass(frozen=True)
class PrintedGrid:
    cells: str  # It has `.` for a blank, and `?` where a cell holds anything but one symbol.
    places: tuple[Cell, ...]  # These are where the cells are, and any digit that is outside them.
    borders: frozenset[tuple[Cell, Cell]]  # These neighbours have a heavy line between them.
    shaded: frozenset[Cell]
    cages: set[Cage] | None  # It is None if the dashes and the sums do not make whole cages.
    number: int | None  # It is read from the caption above the left corner.
    caption: list[str]  # These are the words just above the grid, from the left.
    notes: list[str]  # These are the words below it.
    pointer: str  # These words stand below its right corner.
    ink: Ink = field(compare=False, repr=False)  # This is all of its page.
    frame: Stroke

    @property
    def is_diagram(self) -> bool:
        """A lesson's diagram has its columns numbered."""
        return self.caption[:4] == _RULER

    def has_boxes_of(self, layout: Layout) -> bool:
        return self.places == layout.positions and self.borders == _borders_of(layout)

    def regions(self) -> str:
        """Labels each cell with the area within heavy lines that it lies in."""
        areas: dict[Cell, int] = {}
        for start in self.places:
            number, waiting = len(set(areas.values())), [start]
            for row, column in waiting:
                if (row, column) in areas or (row, column) not in self.places:
                    continue
                areas[row, column] = number
                near = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
                waiting += [
                    n for n in near if tuple(sorted([(row, column), n])) not in self.borders
                ]
        return "".join(chr(ord("1") + areas[place]) for place in self.places)

    def has_shading_of(self, layout: Layout) -> bool:
        return self.shaded == {layout.positions[cell] for cell in layout.shaded}


@lru_cache(64)
def _borders_of(layout: Layout) -> set[tuple[Cell, Cell]]:
    """Returns the pairs of neighbouring cells that are in different boxes."""
    boxes = [{layout.positions[c] for c in u.cells} for u in layout.units if u.role is Role.BOX]
    return {
        ((row, column), neighbour)
        for row, column in layout.positions
        for neighbour in ((row, column + 1), (row + 1, column))
        if neighbour in layout.cell_at
        and not any((row, column) in box and neighbour in box for box in boxes)
    }


def read_grids(ink: Ink) -> list[PrintedGrid]:
    """Reads the grids of a page, from the left."""
    middles = [((w[0] + w[2]) / 2, (w[1] + w[3]) / 2, w) for w in ink.words]
    return [_read(ink, ruling, middles) for ruling in rulings_of(ink)]


def _edges(frame: Stroke, lines: Iterable[Stroke], side: float) -> Iterator[tuple[Cell, Cell]]:
    """Yields the two places on either side of each piece of a line."""
    for line in lines:
        x1, x2 = (round((x - frame.left) / side) for x in (line.left, line.right))
        y1, y2 = (round((y - frame.top) / side) for y in (line.top, line.bottom))
        yield from (((y1 - 1, column), (y1, column)) for column in range(x1, x2))
        yield from (((row, x1 - 1), (row, x1)) for row in range(y1, y2))


def _places(ruling: Ruling, size: int, side: float) -> list[Cell]:
    """Lists the cells. In a figure with gaps, a cell is a place with a line on all four sides."""
    square = list(product(range(size), range(size)))
    if ruling.is_framed:
        return square
    sides = Counter(chain.from_iterable(set(_edges(ruling.frame, ruling.lines, side))))
    return [place for place in square if sides[place] == 4]


def _shaded(ink: Ink, frame: Stroke, side: float, is_example: bool) -> Iterator[Cell]:
    """A fill of several cells in an example points something out, and shows no rule."""
    for fill in ink.others:
        if is_example and max(fill.right - fill.left, fill.bottom - fill.top) > 1.5 * side:
            continue
        if frame.left <= fill.left < frame.right and frame.top <= fill.top < frame.bottom:
            yield round((fill.top - frame.top) / side), round((fill.left - frame.left) / side)


def _top_of_caption(ink: Ink, frame: Stroke) -> float:
    """A caption stands just above its grid, or in a bar or a bubble that does."""
    near = frame.top - 2 * NEAR - 2
    badges = (
        fill.top
        for fill in ink.others
        if near < fill.bottom < frame.top + NEAR and abs(fill.left - frame.left) < 2 * NEAR
    )
    return min([near, *badges])


@lru_cache(256)
def _ruled(ruling: Ruling) -> tuple[int, tuple[Cell, ...], frozenset[tuple[Cell, Cell]]]:
    """Gives the number of rows, the cells and the borders. Many pages have the very same lines."""
    frame, lines, _ = ruling
    across = [line for line in lines if line.right - line.left > line.bottom - line.top]
    edges = frame.top + frame.weight, frame.bottom - frame.weight  # The bounds lie so far outside.
    heights = sorted([*edges, *((line.top + line.bottom) / 2 for line in across)])
    size = sum(lower - upper > NEAR for upper, lower in pairwise(heights))
    side = (frame.right - frame.left) / size
    places = _places(ruling, size, side)
    heavy = _edges(frame, (line for line in lines if line.weight == frame.weight), side)
    return size, tuple(places), frozenset(filter(set(places).issuperset, heavy))


def _read(ink: Ink, ruling: Ruling, middles: list[tuple[float, float, Word]]) -> PrintedGrid:
    frame, (size, places, borders) = ruling.frame, _ruled(ruling)
    left, top, right, bottom = frame[:4]
    scale, reach = size / (right - left), 3 * max(7, min(ink.sizes, default=0))
    cells = dict.fromkeys(places, ".")
    dashes = [stroke for stroke in ink.dashes if lies_in(stroke, frame)]
    inner = left + frame.weight, top + frame.weight, (right - left - 2 * frame.weight) / size
    reader = CageReader(*inner)
    ceiling = _top_of_caption(ink, frame)
    labels: list[Word] = []
    above: list[Word] = []
    below: list[Word] = []
    for x, y, word in [each for each in middles if left < each[0] < right]:
        if not top < y < bottom:
            if ceiling < word.bottom < top + NEAR:
                above.append(word)
            elif bottom - NEAR < word.top < bottom + reach:
                below.append(word)
        elif dashes and reader.is_label(word):
            labels.append(word)
        else:
            cell = int((y - top) * scale), int((x - left) * scale)
            cells[cell] = _SYMBOLS.get(word.text, "?") if cells.get(cell) == "." else "?"
    at_right = [word for word in below if word.right > right - reach / 2]
    caption = [word.text for word in sorted(above)]
    first = min(above, default=None) if caption[:4] != _RULER else None
    number = int(first.text) if first and re.fullmatch("[0-9]{1,9}", first.text) else None
    return PrintedGrid(
        "".join(cells.values()),
        tuple(cells),
        borders,
        frozenset(_shaded(ink, frame, 1 / scale, number is None)),
        reader.cages(dashes, labels),
        number,
        caption,
        [word.text for word in below],
        min(at_right, key=lambda word: word.top).text if at_right else "",
        ink,
        frame,
    )
