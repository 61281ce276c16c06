"""States each printer's rules as data. Lengths are in inches.

The rules were gathered in December 2026 from the printers' help pages and from publishers' notes
that cite them.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

PAPERS = ("white", "cream")
_MM = 1 / 25.4

_NAMED_TRIMS = {
    "a4": (210 / 25.4, 297 / 25.4),
    "a5": (148 / 25.4, 210 / 25.4),
    "letter": (8.5, 11.0),
}

# Each trim has a greatest number of pages on white paper, and another on cream.
_KDP_TRIMS = {
    **dict.fromkeys(["5x8", "5.06x7.81", "5.25x8", "5.5x8.5", "6x9", "6.14x9.21"], (828, 776)),
    **dict.fromkeys(["6.69x9.61", "7x10", "7.44x9.69", "7.5x9.25", "8x10"], (828, 776)),
    **dict.fromkeys(["8.25x6", "8.25x8.25"], (800, 750)),
    **dict.fromkeys(["8.5x8.5", "8.5x11", "letter"], (590, 550)),
    **dict.fromkeys(["8.27x11.69", "a4"], (780, 730)),
}
_COMMON_TRIMS = ["5x8", "5.5x8.5", "6x9", "6.14x9.21", "7x10", "8.5x8.5", "8.5x11", *_NAMED_TRIMS]

LEAST_TYPE = 7.0  # These three sizes are in points.
LARGE_TYPE = 18.0
LEAST_LINE = 0.75


class Prices(NamedTuple):
    """The cost of a copy in US dollars. Each pair is for a regular trim and for a large one."""

    flat_up_to: int  # A book of up to so many pages has a flat price.
    flat: tuple[float, float]
    fixed: float
    a_page: tuple[float, float] = (0.012, 0.017)


@dataclass(frozen=True, kw_only=True)
class Printer:
    name: str
    trims: Mapping[str, tuple[float, float]]
    default_trim: str = "6x9"
    fewest_pages: int
    margin: float  # This is the least margin at the top, bottom and outside.
    # Each key is a page count, and its value is the least inside margin for books up to that
    # length.
    gutters: Mapping[float, float]
    interior_bleed: float = 0
    trim_box: bool = False
    last_page_blank: bool = False
    wraps: bool = True  # It is true if the cover has a back and a spine.
    cover_bleed: float = 0.125
    cmyk_cover: bool = False
    # This gives the thickness for each paper, and is empty if the printer does not publish it.
    page_thickness: Mapping[str, float] = field(default_factory=dict)
    spine_extra: float = 0
    spine_text_pages: int = 0
    spine_clearance: float = 0.0625
    barcode: tuple[float, float] = (2, 1.2)
    barcode_foot: float = 0.25  # The barcode stands this far above the foot of the cover.
    # A hardcover's boards are this much wider and taller than its pages.
    overhang: tuple[float, float] = (0, 0)
    hinge: float = 0  # No text may stand this near the spine.
    prices: Prices | None = None

    def most_pages(self, trim: str, paper: str) -> float:
        return self.trims[trim][PAPERS.index(paper)]

    def gutter(self, pages: int) -> float:
        return next(width for most, width in self.gutters.items() if pages <= most)

    def spine(self, pages: int, paper: str) -> float | None:
        if not self.wraps:
            return 0
        return (
            pages * self.page_thickness[paper] + self.spine_extra if self.page_thickness else None
        )

    def cover_panel(self, trim: str) -> tuple[float, float]:
        """Gives the width and the height of the front cover."""
        width, height = trim_size(trim)
        return width + self.overhang[0], height + self.overhang[1]

    def cost(self, pages: int, trim: str) -> float | None:
        """Gives the price of one copy in black ink, if the printer publishes a formula."""
        if not (prices := self.prices):
            return None
        width, height = trim_size(trim)
        is_large = width > 6.12 or height > 9
        if pages <= prices.flat_up_to:
            return prices.flat[is_large]
        return round(prices.fixed + prices.a_page[is_large] * pages, 2)


KDP = Printer(
    name="kdp",
    trims=_KDP_TRIMS,
    fewest_pages=24,
    margin=0.25,
    gutters={150: 0.375, 300: 0.5, 500: 0.625, 700: 0.75, math.inf: 0.875},
    page_thickness={"white": 0.002252, "cream": 0.0025},
    spine_text_pages=80,
    prices=Prices(110, (2.30, 2.84), 1),
)
# KDP publishes no formula for this cover, so these lengths are those of its templates.
KDP_HARDCOVER = replace(
    KDP,
    name="kdp in hardcover",
    trims=dict.fromkeys(["5.5x8.5", "6x9", "6.14x9.21", "7x10", "8.25x11"], (550, 550)),
    fewest_pages=76,
    cover_bleed=15 * _MM,  # This much wraps round the boards.
    spine_extra=4.8 * _MM,
    spine_text_pages=76,
    barcode_foot=0.375,
    overhang=(5 * _MM, 6 * _MM),
    hinge=10 * _MM,
    prices=Prices(108, (6.80, 7.49), 5.65),
)
INGRAM = Printer(
    name="ingram",
    trims=dict.fromkeys(_COMMON_TRIMS, (1200, 1200)),
    fewest_pages=18,
    margin=0.5,
    gutters={math.inf: 0.5},
    trim_box=True,
    last_page_blank=True,
    cmyk_cover=True,
    spine_text_pages=48,
    barcode=(1.75, 1),
)
LULU = Printer(
    name="lulu",
    trims=dict.fromkeys(_COMMON_TRIMS, (800, 800)),
    fewest_pages=32,
    margin=0.5,
    gutters={59: 0.5, 150: 0.625, 400: 1.0, 600: 1.125, math.inf: 1.25},
    interior_bleed=0.125,
    page_thickness=dict.fromkeys(PAPERS, 1 / 444),
    spine_extra=0.06,
    spine_text_pages=81,
    spine_clearance=0.125,
)
HOME = Printer(
    name="home",
    trims=dict.fromkeys([*_NAMED_TRIMS, *_KDP_TRIMS], (math.inf, math.inf)),
    default_trim="a4",
    fewest_pages=0,
    margin=0.25,
    gutters={math.inf: 0.375},
    wraps=False,
    cover_bleed=0,
)
PRINTERS = {printer.name: printer for printer in (KDP, INGRAM, LULU, HOME)}
BINDINGS = {(name, "paperback"): rules for name, rules in PRINTERS.items()}
BINDINGS["kdp", "hardcover"] = KDP_HARDCOVER


def printer_for(name: str, binding: str) -> Printer:
    return BINDINGS[name, binding]


def trim_size(trim: str) -> tuple[float, float]:
    width, _, height = trim.partition("x")
    return _NAMED_TRIMS.get(trim) or (float(width), float(height))
