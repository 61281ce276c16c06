"""Loads a book's fonts, checks that they have the glyphs it needs, and measures and wraps text."""

import unicodedata
from functools import lru_cache
from pathlib import Path

from font_source_sans_pro import font_files_ttf
from fontTools.ttLib import TTFont

from pipeline.errors import PressError
from pipeline.figures.elements import Face
from pipeline.kinds import kind_of
from pipeline.publishing.printers import LARGE_TYPE, LEAST_TYPE
from pipeline.publishing.spec import BookSpec

# This is the height of the built-in font's digits, in ems. Grids always use that font, because its
# digits all have the same height and width.
DIGIT_HEIGHT = 0.64

_BUILT_IN_CHARACTERS = (
    "".join(map(chr, range(32, 127))).translate(dict.fromkeys(map(ord, "\\^`{|}~<>@#$%*_[]"))) + "©"
)


class Typography:
    def __init__(self, spec: BookSpec) -> None:
        def built_in(weight: str) -> Path:
            return Path(font_files_ttf[f"SourceSansPro{weight}"])

        own_bold = spec.bold_font or spec.font
        self.files: dict[Face, Path] = {
            "regular": spec.font or built_in(""),
            "bold": own_bold or built_in("Bold"),
            "heavy": own_bold or built_in("Black"),
            "digit": built_in(""),
            "given": built_in("Bold"),
        }
        self._advances = {face: _advances(file) for face, file in self.files.items()}
        self._least = LARGE_TYPE if spec.large_print else LEAST_TYPE
        for key in ("title", "subtitle", "author", "copyright", "introduction", "blurb"):
            self._require_glyphs(key, getattr(spec, key))
        for number, section in enumerate(spec.sections, 1):
            self._require_glyphs(f"sections[{number}].title", section.title)
            self._require_glyphs("font", kind_of(section.layout).caption)
        self._require_glyphs("font", _BUILT_IN_CHARACTERS)

    def size(self, wanted: float) -> float:
        return max(wanted, self._least)

    def width(self, text: str, size: float, face: Face = "regular") -> float:
        return size * sum(map(self._advances[face].__getitem__, text))

    def wrap(self, text: str, width: float, size: float, face: Face = "regular") -> list[str]:
        """Breaks text into lines at spaces, and within a word only if it is wider than a line."""
        lines = [""]
        for word in text.split():
            if lines[-1] and self.width(f"{lines[-1]} {word}", size, face) <= width:
                lines[-1] += f" {word}"
                continue
            if lines[-1]:
                lines.append("")
            for character in word:
                if self.width(lines[-1] + character, size, face) > width:
                    lines.append("")
                lines[-1] += character
        return lines if text else []

    def fit(
        self, text: str, width: float, height: float, most: float, face: Face
    ) -> tuple[list[str], float]:
        """Returns the text in lines of even length at the largest size that fits, and that size."""
        size = self.size(most)
        longest = max((self.width(word, 1, face) for word in text.split()), default=1)
        while size > self._least and (
            longest * size > width or len(self.wrap(text, width, size, face)) * size * 1.12 > height
        ):
            size = self.size(size * 0.96)
        count = len(self.wrap(text, width, size, face))
        while (
            count > 1
            and longest * size < width * 0.97
            and len(self.wrap(text, width * 0.97, size, face)) == count
        ):
            width *= 0.97
        return self.wrap(text, width, size, face), size

    def shortened(self, text: str, width: float, size: float, face: Face = "regular") -> str:
        if self.width(text, size, face) <= width:
            return text
        while text and self.width(f"{text}...", size, face) > width:
            text = text[:-1].rstrip()
        return f"{text}..."

    def _require_glyphs(self, key: str, text: str) -> None:
        for character in sorted(set(text) - {"\n"}):
            name = (
                f"{character!r} (U+{ord(character):04X} {unicodedata.name(character, 'unnamed')})"
            )
            for face in ("regular", "bold", "heavy"):
                if character not in self._advances[face]:
                    raise PressError(
                        f"{key}: {self.files[face].name} has no glyph for {name}. "
                        "Remove it, or choose a font that has it."
                    )
            if (
                unicodedata.bidirectional(character) in ("R", "AL")
                or unicodedata.category(character) == "Mc"
            ):
                raise PressError(
                    f"{key}: {name} is of a script that needs shaping, which is not done."
                )


@lru_cache(16)
def _advances(file: Path) -> dict[str, float]:
    try:
        with TTFont(file, lazy=True, fontNumber=0) as font:
            em, metrics = font["head"].unitsPerEm, font["hmtx"]
            return {chr(code): metrics[name][0] / em for code, name in font.getBestCmap().items()}
    except Exception as error:  # fontTools has no single error type for a damaged file.
        raise PressError(f"{file}: not a usable TrueType font ({error}).") from None
