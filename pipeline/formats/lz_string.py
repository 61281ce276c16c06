"""Packs and unpacks text in the base 64 form of lz-string, which f-puzzles uses in its links.

The format is a stream of codes, each written from its lowest bit. Code 0 or 1 comes before a new
character of 8 or 16 bits, and 2 ends the stream. Every other code names an earlier phrase. Each new
character is such a phrase, and so is each phrase with the character that followed it.
"""

import string
from collections.abc import Iterator

_ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_BITS = {letter: f"{value:06b}" for value, letter in enumerate(_ALPHABET)}
_END, _FIRST_PHRASE = 2, 3


def pack(text: str) -> str:
    """The text must be ASCII."""
    bits = "".join(f"{value:0{width}b}"[::-1] for value, width in _codes(text))
    bits += "0" * (6 - len(bits) % 6)
    letters = "".join(_ALPHABET[int(bits[at : at + 6], 2)] for at in range(0, len(bits), 6))
    return letters + "=" * (-len(letters) % 4)


def _codes(text: str) -> Iterator[tuple[int, int]]:
    """Yields each code with its width, which is just enough for the phrases known so far."""
    known: dict[str, int] = {}
    start, previous, count = 0, "", 0
    while start < len(text):
        first, end = text[start], start + 1
        is_new, width = first not in known, (count + _END).bit_length()
        for phrase in (first, previous + first):
            known.setdefault(phrase, _FIRST_PHRASE + len(known))
        while end < len(text) and text[start : end + 1] in known and not is_new:
            end += 1
        previous, start = text[start:end], end
        yield from [(0, width), (ord(first), 8)] if is_new else [(known[previous], width)]
        count += 1 + is_new
    yield _END, (count + _END).bit_length()


def unpack(letters: str, longest: int) -> str:
    """Raises a ValueError if the letters are damaged, or stand for a text beyond `longest`."""
    bits, at = "".join(_BITS.get(letter, "?") for letter in letters.rstrip("=")), 0

    def take(width: int) -> int:
        nonlocal at
        at += width
        if at > len(bits):
            raise ValueError("it is cut short")
        return int(bits[at - width : at][::-1], 2)

    if "?" in bits:
        raise ValueError("it has a stray character")
    known, parts, length = [""] * _FIRST_PHRASE, list[str](), 0
    while (code := take((len(known) - (not parts)).bit_length())) != _END:
        if code < _END:
            known.append(chr(take(8 << code)))
            code = len(known) - 1
        if code > len(known) - (not parts):
            raise ValueError("it is damaged")
        if parts:
            # A phrase may be the very one that is being defined.
            known.append(parts[-1] + (known[code] if code < len(known) else parts[-1])[0])
        parts.append(known[code])
        if (length := length + len(parts[-1])) > longest:
            raise ValueError(f"it may unpack to {longest:,} characters")
    return "".join(parts)
