"""A puzzle's id is the same for all its disguises, on every machine and in every release."""

from collections.abc import Iterable
from hashlib import blake2b

from pipeline.engine import kernel
from pipeline.model.grid import Grids

_ID_BYTES = 10
ID_LENGTH = 16

# Crockford's base 32 has no I, L, O or U, so an id can be typed from a printed page.
_CROCKFORD = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ" * 8


def as_id(digest: bytes) -> str:
    """Writes each five bytes as eight symbols, for all at once, which `b32encode` does not."""
    number, size = int.from_bytes(digest), len(digest)
    symbols = bytearray(size // 5 * 8)
    for place in range(8):
        symbols[place::8] = (number >> 5 * (7 - place)).to_bytes(size)[4::5]
    return symbols.translate(_CROCKFORD).decode()


def puzzle_ids(puzzles: Grids) -> list[str]:
    return ids_of_forms(puzzles.layout.kind, kernel.canonical_forms(puzzles))


def ids_of_forms(kind: str, forms: Iterable[bytes]) -> list[str]:
    prefix = f"{kind}:".encode()
    text = as_id(
        b"".join([blake2b(prefix + form, digest_size=_ID_BYTES).digest() for form in forms])
    )
    return [text[start : start + ID_LENGTH] for start in range(0, len(text), ID_LENGTH)]
