"""Finds the fonts that are built in, and reads the widths, kerning and outlines of any font."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from font_source_sans_pro import font_files_ttf
from fontTools.pens.basePen import BasePen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont

from pipeline.errors import PressError
from pipeline.figures.elements import Point

FONTS = Path(__file__).with_name("fonts")
SHAPES_FONT = FONTS / "Shapes.ttf"

_PAIR_LOOKUP, _EXTENSION_LOOKUP = 2, 9  # These are OpenType's numbers.
_CURVE_STEP = 0.04  # A curve is cut into straight pieces of about so many ems.


@cache
def built_in_fonts() -> dict[str, Path]:
    weights = {"Regular": "", "Italic": "It", "BoldItalic": "BoldIt"}
    weights |= {name: name for name in ("Light", "Semibold", "Bold", "Black")}
    own = {file.stem: file for file in sorted(FONTS.glob("*-*.ttf"))}
    return own | {
        f"SourceSansPro-{name}": Path(font_files_ttf[f"SourceSansPro{key}"])
        for name, key in weights.items()
    }


class Glyph(NamedTuple):
    """Its lengths are in ems, and its heights are measured upward from the baseline."""

    contours: tuple[tuple[Point, ...], ...]
    bottom: float
    top: float


class Font:
    def __init__(self, file: Path) -> None:
        self.glyph, self.kerning = cache(self._glyph), cache(self._kerning)
        self.svg_path = cache(self._svg_path)
        try:
            self._font = TTFont(BytesIO(file.read_bytes()), lazy=True, fontNumber=0)
            if "glyf" not in self._font and "CFF " not in self._font:
                raise ValueError("it has no outlines that a PDF can hold")
            self.em, metrics = self._font["head"].unitsPerEm, self._font["hmtx"]
            self._names = {chr(code): name for code, name in self._font.getBestCmap().items()}
            self.advances: dict[str, float] = {
                character: metrics[name][0] / self.em for character, name in self._names.items()
            }
            # Many fonts lack the spaces that do not break, so they are drawn as plain ones.
            self.advances |= dict.fromkeys("\u00a0\u202f", self.advances[" "])
        except Exception as error:  # fontTools has no single error type for a damaged file.
            raise PressError(f"{file}: not a usable TrueType font ({error}).") from None

    def _glyph(self, character: str) -> Glyph:
        glyphs = self._font.getGlyphSet()
        pen = _StraightPen(glyphs, _CURVE_STEP * self.em)
        glyphs[self._names.get(character, self._names[" "])].draw(pen)
        scaled = tuple(
            tuple((at.real / self.em, at.imag / self.em) for at in each) for each in pen.contours
        )
        heights = [y for contour in scaled for _, y in contour] or [0]
        return Glyph(scaled, min(heights), max(heights))

    def _svg_path(self, character: str) -> str:
        """Gives a glyph's outline with its curves, in the font's own units."""
        glyphs = self._font.getGlyphSet()
        pen = SVGPathPen(glyphs, lambda number: f"{number:g}")
        glyphs[self._names[character]].draw(pen)
        return str(pen.getCommands())

    def _kerning(self, pair: str) -> float:
        """Gives the change in the distance between two characters, in ems."""
        first, second = (self._names.get(character) for character in pair)
        for table in self._pair_tables:
            if first not in table.Coverage.glyphs:
                continue
            if table.Format == 1:
                records = table.PairSet[table.Coverage.glyphs.index(first)].PairValueRecord
                record = next((each for each in records if each.SecondGlyph == second), None)
            else:
                row = table.Class1Record[table.ClassDef1.classDefs.get(first, 0)]
                record = row.Class2Record[table.ClassDef2.classDefs.get(second, 0)]
            if record:
                return float(getattr(record.Value1, "XAdvance", 0) / self.em)
        return 0

    @cached_property
    def _pair_tables(self) -> list[Any]:
        return list(_pair_tables(self._font["GPOS"].table)) if "GPOS" in self._font else []


class _StraightPen(BasePen):  # type: ignore[misc]
    """Draws a glyph with straight pieces in the place of its curves."""

    def __init__(self, glyphs: Any, step: float) -> None:
        super().__init__(glyphs)
        self.contours: list[list[complex]] = []
        self._step = step

    def _moveTo(self, point: Point) -> None:
        self.contours.append([complex(*point)])

    def _lineTo(self, point: Point) -> None:
        self.contours[-1].append(complex(*point))

    def _curveToOne(self, *points: Point) -> None:
        a, b, c, d = self.contours[-1][-1], *(complex(*point) for point in points)
        count = 2 + int(abs(d - a) / self._step)
        for t in ((n + 1) / count for n in range(count)):
            s = 1 - t
            self.contours[-1].append(s**3 * a + 3 * s * t * (s * b + t * c) + t**3 * d)


def _pair_tables(positioning: Any) -> Iterator[Any]:
    features = positioning.FeatureList.FeatureRecord if positioning.FeatureList else []
    kerning = (each.Feature for each in features if each.FeatureTag == "kern")
    for index in sorted({index for feature in kerning for index in feature.LookupListIndex}):
        for table in positioning.LookupList.Lookup[index].SubTable:
            inner = table.ExtSubTable if table.LookupType == _EXTENSION_LOOKUP else table
            if inner.LookupType == _PAIR_LOOKUP:
                yield inner


def font_in(file: Path) -> Font:
    return _font_in(file, file.stat().st_ctime_ns)


@lru_cache(32)
def _font_in(file: Path, _: int) -> Font:
    """The second argument tells a file from an earlier one of its name."""
    return Font(file)
