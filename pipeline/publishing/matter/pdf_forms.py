"""Copies a page of a user's PDF as a form, which is a drawing that another page can show.

Only the drawing is copied, so annotations, actions and bookmarks stay behind. On the way, thin
lines are thickened and colours may turn grey. White paper and marks outside the trim are left out,
since they would count as ink in the margins.
"""

import math
import zlib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pypdf import PageObject, PdfWriter
from pypdf.generic import (
    ArrayObject,
    ContentStream,
    FloatObject,
    IndirectObject,
    NameObject,
    NullObject,
    StreamObject,
)
from pypdfium2 import PdfMatrix

from pipeline.errors import PressError
from pipeline.publishing.pdf_objects import added, dictionary_of, stream_of

LARGEST_DRAWING = 4 << 20  # This is in bytes of a page's instructions, once they are unpacked.
DEEPEST_FORM = 12

TRANSPARENCY = "it has transparency"
LAYERS = "it has layers"
PATTERN = "it has a tiled pattern"
NOT_GREY = "it has a picture or a fill that is not in the plain grey of PDF/X-1a"

_LEAST_COST = 200  # Even an empty form takes as long to copy as this many bytes.
_CHUNK = 1 << 14
_LARGEST_STREAM = 1 << 30
_SEGMENTS = {b"m", b"l", b"c", b"v", b"y", b"h", b"re", b"W", b"W*"}
_STROKES, _FILLS = {b"S", b"s", b"B", b"B*", b"b", b"b*"}, {b"f", b"F", b"f*"}
_COLOURS = {b"g", b"rg", b"k", b"cs", b"sc", b"scn"}
_TAGS = {b"BMC", b"BDC", b"EMC", b"MP", b"DP"}
_DEVICES = {"/DeviceGray", "/DeviceRGB", "/DeviceCMYK"}
_PLAIN_SPACES = {*_DEVICES, "/ICCBased", "/CalGray", "/CalRGB"}
_PEN_KEYS = {"/LW", "/LC", "/LJ", "/ML", "/D", "/FL", "/SA", "/Font"}
_LEFT_BEHIND = ("/Metadata", "/OC", "/Alternates", "/OPI", "/StructParent", "/PieceInfo")

Operation = tuple[Any, bytes]


class View(NamedTuple):
    """The part of a page that is printed, and how it is turned upright."""

    box: tuple[float, float, float, float]  # It is in the page's own units.
    matrix: PdfMatrix  # It gives points from the lower left corner.
    width: float
    height: float


def view_of(page: PageObject) -> View:
    boxes = [list(map(float, box)) for box in (page.mediabox, page.cropbox, page.trimbox)]
    left, bottom = (max(min(box[axis::2]) for box in boxes) for axis in (0, 1))
    right, top = (min(max(box[axis::2]) for box in boxes) for axis in (0, 1))
    box, unit = (left, bottom, right, top), float(page.user_unit)
    if not 3 <= min(right - left, top - bottom) * unit < math.inf:
        raise PressError("its trim, crop and media boxes leave nothing to print.")
    matrix = PdfMatrix().scale(unit, unit).rotate(page.rotation // 90 * 90)
    x, y, end, head = matrix.on_rect(*box)
    return View(box, matrix.translate(-x, -y), end - x, head - y)


@dataclass
class _State:
    matrix: PdfMatrix
    weight: float = 1
    fills_white: bool = False
    is_plain: tuple[bool, bool] = (True, True)  # These tell of the fill's and the stroke's space.


class FormCopy:
    """The copy of one page, and what was found while it was made."""

    def __init__(self, page: PageObject, writer: PdfWriter, least_line: float, grey: bool) -> None:
        self.view = view_of(page)
        self.obstacles: set[str] = set()  # Each is a reason why the form cannot be printed.
        self.thinnest, self.had_colour = math.inf, False
        self._writer, self._least_line, self._grey = writer, least_line, grey
        self._has_ink, self._budget = False, LARGEST_DRAWING
        self._whole: set[int] = set()  # These streams have been checked for damage.
        contents = _get(page, "/Contents")
        if contents is None and isinstance(page.get("/Contents"), IndirectObject):
            raise ValueError("its drawing is missing")
        streams: Any = [contents] if isinstance(contents, dict) else contents or []
        data = b"\n".join(self._unpacked(each.get_object()) for each in streams)
        state = _State(self.view.matrix)
        self.form = self._form(data, _get(page, "/Resources", {}), state, self.view.box, 0)

    def _unpacked(self, stream: StreamObject) -> bytes:
        size = _unpacked_size(stream, self._budget) or len(stream.get_data())
        self._budget -= size + _LEAST_COST
        if self._budget < 0:
            raise PressError(f"a page's drawing may have {LARGEST_DRAWING >> 20} MB.")
        return stream.get_data()

    def _form(self, data: bytes, given: Any, state: _State, box: Any, depth: int) -> IndirectObject:
        content = ContentStream(stream_of(data), None, "bytes")
        used, saved = dict[str, dict[str, Any]](), list[_State]()
        done: list[Operation] = []
        path: list[Operation] = []
        for operands, operator in content.operations:
            if operator in _SEGMENTS:
                path.append((operands, operator))
            elif operator in _STROKES or operator in _FILLS or operator == b"n":
                done += self._painted(path, operator, state)
                path = []
            elif operator.lower() in _COLOURS:
                done.append(self._coloured(operands, operator, state, given, used))
            elif operator in _TAGS:
                self._note(LAYERS, operands[:1] == ["/OC"])
            elif operator == b"Do":
                name = NameObject(f"/X{len(used.setdefault('/XObject', {}))}")
                item = given["/XObject"][operands[0]]
                used["/XObject"][name] = self._object(item, given, state, depth)
                done.append(([name], operator))
            elif operator != b"Q" or saved:
                if operator == b"q":
                    saved.append(replace(state))
                elif operator == b"Q":
                    state = saved.pop()
                else:
                    self._follow(operands, operator, state, given, used)
                done.append((operands, operator))
        content.operations = [*done, *[([], b"Q")] * len(saved)]
        resources = dictionary_of({kind: dictionary_of(named) for kind, named in used.items()})
        keys = {"/Type": NameObject("/XObject"), "/Subtype": NameObject("/Form")}
        entries = keys | {"/BBox": ArrayObject(map(FloatObject, box)), "/Resources": resources}
        return added(self._writer, content.get_data(), entries)

    def _follow(self, operands: Any, operator: bytes, state: _State, given: Any, used: Any) -> None:
        """Takes note of an instruction that is copied as it is."""
        match operator:
            case b"cm":
                state.matrix = PdfMatrix(*map(float, operands)).multiply(state.matrix)
            case b"w":
                state.weight = float(operands[0])
            case b"gs":
                pen = given["/ExtGState"][operands[0]]
                state.weight = float(_get(pen, "/LW", state.weight))
                self._note(TRANSPARENCY, _is_transparent(pen))
                kept = {
                    key: pen.raw_get(key).clone(self._writer) for key in pen if key in _PEN_KEYS
                }
                used.setdefault("/ExtGState", {})[operands[0]] = dictionary_of(kept)
            case b"Tf":
                self._font(self._use("/Font", operands[0], given, used))
            case b"sh":
                self._use("/Shading", operands[0], given, used)
                self._note(NOT_GREY, self._grey)
            case b"INLINE IMAGE":
                values = operands["settings"].values()
                is_grey = any(each in ("/G", "/DeviceGray") for each in values)
                is_mask = "/IM" in operands["settings"] or "/ImageMask" in operands["settings"]
                self._note(NOT_GREY, self._grey and not (is_grey or is_mask))
        self._has_ink |= operator in (b"Tj", b"TJ", b"'", b'"', b"sh", b"INLINE IMAGE")

    def _painted(self, path: list[Operation], operator: bytes, state: _State) -> list[Operation]:
        a, b, c, d, _, _ = state.matrix.get()
        scale = min(math.hypot(a, b), math.hypot(c, d))
        is_paper = operator in _FILLS and state.fills_white and not self._has_ink
        if operator == b"n" or is_paper or not scale or not self._is_in_view(path, state):
            return [*path, ([], b"n")] if path else []
        self._has_ink = True
        if operator in _STROKES:
            self.thinnest = min(self.thinnest, state.weight * scale)
            if state.weight * scale < self._least_line:
                wider, own = (
                    FloatObject(1.001 * self._least_line / scale),
                    FloatObject(state.weight),
                )
                return [([wider], b"w"), *path, ([], operator), ([own], b"w")]
        return [*path, ([], operator)]

    def _is_in_view(self, path: list[Operation], state: _State) -> bool:
        numbers: list[float] = []
        for operands, operator in path:
            numbers += map(float, operands)
            if operator == b"re":
                numbers[-2:] = numbers[-4] + numbers[-2], numbers[-3] + numbers[-1]
        if not numbers:
            return False
        xs, ys, reach = numbers[::2], numbers[1::2], state.weight / 2
        left, bottom, right, top = state.matrix.on_rect(
            min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach
        )
        return bool(right > 0 and top > 0 and left < self.view.width and bottom < self.view.height)

    def _coloured(
        self, operands: Any, operator: bytes, state: _State, given: Any, used: Any
    ) -> Operation:
        is_stroke, kind, is_plain = operator.isupper(), operator.lower(), True
        parts = [0.0]  # Choosing a space also chooses black.
        if kind == b"cs":
            space = operands[0]
            if space not in (*_DEVICES, "/Pattern"):
                space = _get(given["/ColorSpace"], space)
            is_plain = (space[0] if isinstance(space, list) else space) in _PLAIN_SPACES
            if operands[0] not in (*_DEVICES, "/Pattern") and not (self._grey and is_plain):
                self._use("/ColorSpace", operands[0], given, used)
        elif isinstance(operands[-1], NameObject):
            is_plain = False
            self._note(
                PATTERN, self._use("/Pattern", operands[-1], given, used)["/PatternType"] == 1
            )
        else:
            is_plain = state.is_plain[is_stroke] or not kind.startswith(b"sc")
            parts = list(map(float, operands))
        fill, stroke = state.is_plain
        state.is_plain = (fill, is_plain) if is_stroke else (is_plain, stroke)
        if not is_stroke:
            state.fills_white = is_plain and _grey_of(parts) > 0.999
        self._note(NOT_GREY, self._grey and not is_plain)
        if not (self._grey and is_plain):
            return operands, operator
        self.had_colour |= max(parts[:3]) - min(parts[:3]) > 0.02
        return [FloatObject(round(_grey_of(parts), 4))], b"G" if is_stroke else b"g"

    def _object(self, item: Any, given: Any, state: _State, depth: int) -> Any:
        self._note(LAYERS, "/OC" in item)
        if item["/Subtype"] == "/Image":
            self._has_ink = True
            self._require_whole(item)
            self._note(TRANSPARENCY, "/SMask" in item or bool(_get(item, "/SMaskInData")))
            self._note(NOT_GREY, self._grey and not _is_plain_picture(item))
            return item.indirect_reference.clone(self._writer, ignore_fields=_LEFT_BEHIND)
        if depth == DEEPEST_FORM:
            raise PressError(f"drawings may be nested {DEEPEST_FORM} deep.")
        own = [float(each.get_object()) for each in _get(item, "/Matrix", [])] or PdfMatrix().get()
        inner = replace(state, matrix=PdfMatrix(*own).multiply(state.matrix))
        box = [each.get_object() for each in item["/BBox"]]
        form = self._form(
            self._unpacked(item), _get(item, "/Resources", given), inner, box, depth + 1
        )
        copied: Any = form.get_object()
        copied[NameObject("/Matrix")] = ArrayObject(map(FloatObject, own))
        return form

    def _font(self, font: Any) -> None:
        """No other font can stand in for a composite one, whose text is only numbers of glyphs."""
        parts = [each.get_object() for each in _get(font, "/DescendantFonts", [])]
        about = _get(parts[0] if parts else font, "/FontDescriptor", {})
        files = [about[key] for key in about if key.startswith("/FontFile")]
        for file in files:
            self._require_whole(file)
        if parts and not files:
            name = str(_get(font, "/BaseFont", "/"))[1:60]
            raise PressError(f"the font {name} is not embedded. Save the PDF with its fonts.")
        is_open_type = _get(_get(about, "/FontFile3", {}), "/Subtype") == "/OpenType"
        self._note(
            "it has an OpenType font, which PDF/X-1a cannot hold", self._grey and is_open_type
        )

    def _require_whole(self, stream: StreamObject) -> None:
        if id(stream) not in self._whole:
            self._whole.add(id(stream))
            _unpacked_size(stream, _LARGEST_STREAM)

    def _use(self, kind: str, name: str, given: Any, used: Any) -> Any:
        if name not in used.setdefault(kind, {}):
            used[kind][name] = given[kind].raw_get(name).clone(self._writer)
        return given[kind][name]

    def _note(self, obstacle: str, is_met: bool) -> None:
        if is_met:
            self.obstacles.add(obstacle)


def _get(table: Any, key: str, otherwise: Any = None) -> Any:
    """Unlike `get`, this follows a reference, and takes a null for a missing value."""
    value = table[key] if key in table else None  # noqa: SIM401
    return otherwise if value is None or isinstance(value, NullObject) else value


def _is_transparent(pen: Any) -> bool:
    is_opaque = all(float(_get(pen, key, 1)) >= 1 for key in ("/ca", "/CA"))
    is_normal = _get(pen, "/BM", "/Normal") in ("/Normal", "/Compatible", ["/Normal"])
    return not (is_opaque and is_normal and _get(pen, "/SMask", "/None") == "/None")


def _filters_of(stream: Any) -> list[Any]:
    filters = _get(stream, "/Filter", [])
    return filters if isinstance(filters, list) else [filters]


def _unpacked_size(stream: StreamObject, most: int) -> int:
    """Counts a deflated stream's bytes until they pass `most`, and gives 0 for any other stream.

    It raises an error at damage, from which pypdf and PDFium would silently save what they can.
    """
    if _filters_of(stream) != ["/FlateDecode"] or not (packed := StreamObject.get_data(stream)):
        return 0
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(packed), _CHUNK):
        size += len(unpacker.decompress(packed[start : start + _CHUNK]))
        if unpacker.eof or size > most:
            return size
    raise ValueError("a stream is cut short")


def _is_plain_picture(image: Any) -> bool:
    """Tells whether it is in plain grey, and stored in a way that PDF/X-1a allows."""
    is_barred = {"/JPXDecode", "/JBIG2Decode", "/LZWDecode"}.intersection(_filters_of(image))
    is_grey = _get(image, "/ColorSpace", "/DeviceGray") == "/DeviceGray"
    return is_grey and not is_barred and _get(image, "/BitsPerComponent", 1) <= 8


def _grey_of(parts: list[float]) -> float:
    """The parts are a grey; or red, green and blue; or cyan, magenta, yellow and black."""
    if len(parts) < 3:
        return parts[0]
    mixed = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2]
    return mixed if len(parts) == 3 else max(0, 1 - mixed - parts[3])
