"""Renders a cover, and measures its text against what lies behind it."""

from itertools import combinations

import pypdfium2

from pipeline.figures.elements import Box, Page, Text
from pipeline.publishing.covers import Cover
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.pdf import Sheet, draw, written


class Drawn:
    def __init__(self, manuscript):
        self.plan = plan_book(manuscript.spec, manuscript)
        self.fonts, self._date = self.plan.frame.fonts, manuscript.date
        cover = Cover(self.plan, manuscript)
        self.panels, self.elements = cover.panels, cover.page().elements
        self.warnings = cover.warnings
        self.texts = [each for each in self.elements if isinstance(each, Text)]
        # The rest are the digits of grids and of the barcode.
        self.words = [
            t for t in self.texts if t.face not in ("digit", "given", "plain", "plain-bold")
        ]

    def pdf(self, elements=None):
        sheet = Sheet(*self.panels.trimmed[2:])
        page = Page(elements or self.elements)
        return written(draw([page], sheet, self.fonts, "", "", self._date))

    def image(self, elements=None, scale=1):
        return (
            pypdfium2.PdfDocument(self.pdf(elements))[0].render(scale=scale).to_pil().convert("RGB")
        )

    def ink_of(self, text):
        bottom, top = (text.size * ems for ems in self.fonts.ink(text.text, text.face))
        width = self.fonts.width(text.text, text.size, text.face)
        if text.downward:
            return Box(text.x + bottom, text.baseline, top - bottom, width)
        return Box(self.fonts.start_of(text), text.baseline - top, width, top - bottom)

    def on(self, panel):
        return [text for text in self.words if panel.x <= self.ink_of(text).centre <= panel.right]

    def contrasts(self):
        """Gives each word's WCAG contrast with the worst of the usual colours behind it."""
        ground, found = self.image([e for e in self.elements if not isinstance(e, Text)]), {}
        for text in self.words:
            box = self.ink_of(text)
            behind = ground.crop((box.x, box.y, box.right + 1, box.bottom + 1))
            area = behind.width * behind.height
            common = [colour for count, colour in behind.getcolors(area) if count > area / 25]
            found[text] = min(contrast(text.colour, colour) for colour in common)
        return found

    def collisions(self):
        """Lists the words that overlap by more than a descender may."""
        inks = {text: self.ink_of(text).inset(0.1 * text.size) for text in self.words}
        return [(a.text, b.text) for a, b in combinations(inks, 2) if inks[a].within(inks[b])]


def contrast(one, other):
    def luminance(colour):
        parts = [part / 255 for part in colour] if isinstance(colour, tuple) else [colour] * 3
        red, green, blue = (
            v / 12.92 if v < 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in parts
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)
