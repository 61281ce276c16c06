"""Puts pictures, and fonts cut down to the glyphs that are needed, into a PDF."""

import re
import string
from collections.abc import Set
from functools import lru_cache
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from fontTools import subset
from fontTools.ttLib import TTFont
from PIL.Image import Image
from pypdf import PdfWriter
from pypdf.generic import IndirectObject, TextStringObject

from pipeline.model.layout import SYMBOLS
from pipeline.publishing.pdf_objects import added, shared

# A subset has all of one of these, so that it serves for many PDFs.
_OF_GRIDS = frozenset(f"0{SYMBOLS}")
_COMMON = frozenset(f"{string.ascii_letters}{string.digits}{string.punctuation} ©")
_KEPT_TABLES = {"GlyphOrder", "head", "hhea", "hmtx", "maxp", "cmap", "name", "post", "OS/2"}
_KEPT_TABLES |= {"glyf", "loca", "CFF "}
_SPACES = {"L": "/DeviceGray", "RGB": "/DeviceRGB", "CMYK": "/DeviceCMYK"}
_SYMBOLIC, _ITALIC = 4, 64  # These are the flags of a font's descriptor.
_MOST_IN_A_LIST = 100  # A character map may not list more at once.


class Subset(NamedTuple):
    program: bytes
    is_true_type: bool  # If it is not, the program is a font's table `CFF`.
    codes: dict[str, int]  # A page names a character's glyph by this number.
    widths: dict[str, float]  # These are in thousandths of an em.
    descriptor: dict[str, Any]


def subset_of(font: Path, characters: Set[str]) -> Subset:
    wanted = _OF_GRIDS if characters <= _OF_GRIDS else _COMMON.union(characters)
    return _cut(font, font.stat().st_ctime_ns, wanted)


def embed_font(writer: PdfWriter, font: Subset, characters: Set[str]) -> IndirectObject:
    by_code = {font.codes[character]: character for character in sorted(characters, reverse=True)}
    if font.is_true_type:
        file = {"/FontFile2": added(writer, font.program, {"/Length1": len(font.program)})}
        kind = {"/Subtype": "/CIDFontType2", "/CIDToGIDMap": "/Identity"}
    else:
        file = {"/FontFile3": added(writer, font.program, {"/Subtype": "/CIDFontType0C"})}
        kind = {"/Subtype": "/CIDFontType0"}
    named = {"/Type": "/Font", "/BaseFont": font.descriptor["/FontName"]}
    system = {"/Registry": TextStringObject("Adobe"), "/Ordering": TextStringObject("Identity")}
    glyphs = {
        "/CIDSystemInfo": system | {"/Supplement": 0},
        "/FontDescriptor": shared(writer, font.descriptor | file),
        "/W": [each for code in sorted(by_code) for each in (code, [font.widths[by_code[code]]])],
    }
    whole = {
        "/Subtype": "/Type0",
        "/Encoding": "/Identity-H",
        "/DescendantFonts": [shared(writer, named | kind | glyphs)],
        "/ToUnicode": added(writer, _character_map(by_code), {}),
    }
    return shared(writer, named | whole)


def embed_picture(writer: PdfWriter, image: Image) -> IndirectObject:
    kind = {"/Type": "/XObject", "/Subtype": "/Image", "/ColorSpace": _SPACES[image.mode]}
    size = {"/Width": image.width, "/Height": image.height, "/BitsPerComponent": 8}
    return added(writer, image.tobytes(), kind | size)


@lru_cache(64)
def _cut(file: Path, _: int, characters: frozenset[str]) -> Subset:
    """The second argument tells a file from an earlier one of its name."""
    options = subset.Options(layout_features=[], hinting=False, notdef_outline=True)
    cutter, smaller = subset.Subsetter(options), BytesIO()
    cutter.populate(text="".join(characters))
    with TTFont(file, fontNumber=0, lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        options.drop_tables = sorted(set(font.keys()) - _KEPT_TABLES)
        names, descriptor = font.getBestCmap(), _descriptor(font, characters)
        glyphs = {each: names[ord(each)] for each in characters if ord(each) in names}
        cutter.subset(font)
        codes = {each: font.getGlyphID(name) for each, name in glyphs.items()}
        scale = 1000 / font["head"].unitsPerEm
        widths = {each: round(scale * font["hmtx"][name][0], 2) for each, name in glyphs.items()}
        if "glyf" in font:
            font.flavor = None
            font.save(smaller)
            return Subset(smaller.getvalue(), True, codes, widths, descriptor)
        if hasattr(font["CFF "].cff[0], "ROS"):  # Its glyphs have numbers of their own.
            codes = {each: int(name.removeprefix("cid")) for each, name in glyphs.items()}
        return Subset(font["CFF "].compile(font), False, codes, widths, descriptor)


def _descriptor(font: TTFont, characters: Set[str]) -> dict[str, Any]:
    """Six capitals before a font's name say that it is a subset, and tell it from others."""
    digest = blake2b("".join(sorted(characters)).encode(), digest_size=6).digest()
    tag = "".join(string.ascii_uppercase[byte % 26] for byte in digest)
    name = re.sub("[^A-Za-z0-9-]", "", font["name"].getDebugName(6) or "") or "Font"
    head, lines, slant = font["head"], font["hhea"], float(font["post"].italicAngle)
    measures = font.get("OS/2")

    def scaled(length: float) -> int:
        return round(1000 * length / float(head.unitsPerEm))

    return {
        "/Type": "/FontDescriptor",
        "/FontName": f"/{tag}+{name}",
        "/Flags": _SYMBOLIC | _ITALIC * bool(slant),
        "/FontBBox": [scaled(side) for side in (head.xMin, head.yMin, head.xMax, head.yMax)],
        "/ItalicAngle": slant,
        "/Ascent": scaled(lines.ascent),
        "/Descent": scaled(lines.descent),
        "/CapHeight": scaled(getattr(measures, "sCapHeight", lines.ascent)),
        # No table has the stems' width. A reader needs it only to imitate a missing font.
        "/StemV": getattr(measures, "usWeightClass", 400) // 5,
    }


def _character_map(by_code: dict[int, str]) -> bytes:
    """Tells a reader which character each glyph is, so that text can be found and copied."""
    pairs = [
        f"<{code:04x}> <{by_code[code].encode('utf-16-be').hex()}>" for code in sorted(by_code)
    ]
    lists = (pairs[at : at + _MOST_IN_A_LIST] for at in range(0, len(pairs), _MOST_IN_A_LIST))
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
        *("\n".join([f"{len(some)} beginbfchar", *some, "endbfchar"]) for some in lists),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    return "\n".join(lines).encode()
