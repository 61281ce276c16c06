"""Checks a jigsaw's regions, which are text with a symbol from `1` to `9` for each of 81 cells."""

from collections import Counter
from collections.abc import Hashable, Sequence

from pipeline.model.layout import SYMBOLS

SIDE = 9
CELLS = SIDE * SIDE
_NAMES = SYMBOLS[:SIDE]

# With a spare column after each row, a shift by one cannot carry a cell into the next row.
_STRIDE = SIDE + 1
_ONLY = {name: str.maketrans(_NAMES, "".join("01"[n == name] for n in _NAMES)) for name in _NAMES}


def named_regions(labels: Sequence[Hashable]) -> str:
    """Writes nine labels of any sort as `1` to `9`. Labels that are those already are kept."""
    found = set(map(str, labels))
    names = dict(zip(sorted(found, key=lambda label: (len(label), label)), _NAMES, strict=False))
    return "".join([names[str(label)] for label in labels])


def fault_in_labels(labels: Sequence[Hashable]) -> str | None:
    """Says why labels of any sort do not make a jigsaw's regions, naming them as they are given."""
    sizes = Counter(map(str, labels))
    if len(labels) != CELLS:
        return f"expected the regions of {CELLS} cells, found {len(labels)}"
    if len(sizes) != SIDE:
        return f"expected {SIDE} regions, found {len(sizes)}"
    if wrong := [f"region {n[:9]} has {size} cells" for n, size in sizes.items() if size != SIDE]:
        return f"{', and '.join(wrong[:2])}, but each must have {SIDE}"
    regions = named_regions(labels)
    spaced = "0".join([regions[start : start + SIDE] for start in range(0, len(regions), SIDE)])
    for name in _NAMES:
        if apart := _cut_off(int(spaced.translate(_ONLY[name])[::-1], 2)):
            row, column = divmod((apart & -apart).bit_length() - 1, _STRIDE)
            label = str(labels[row * SIDE + column])[:9]
            return f"region {label} is not connected: r{row + 1}c{column + 1} lies apart"
    return None


def _cut_off(cells: int) -> int:
    """Gives those of the cells, a bit for each, that cannot be reached from the first."""
    reached, before = cells & -cells, 0
    while reached != before:
        before = reached
        reached |= (reached << 1 | reached >> 1 | reached << _STRIDE | reached >> _STRIDE) & cells
    return cells - reached
